import copy
import itertools
import json
import math
import random
import runpy
import subprocess
import sys
from fractions import Fraction

import pannier
import pytest
import torch
from pannier.torch import Solver, knapsack
from torch._functorch import config, partitioners
from torch._functorch._activation_checkpointing.knapsack import dp_knapsack, greedy_knapsack


def test_tensors():
    values = torch.tensor([6.0, 10, 12], requires_grad=True)
    assert pannier.solve(values, torch.tensor([1, 2, 3]), torch.tensor(5)).items == [1, 2]
    assert pannier.solve(list(values), values.bfloat16(), 16).items == [0, 1]


@pytest.mark.parametrize(
    ("weights", "values", "capacity", "optimum"),
    [
        ((1, 1, 1), (1, 1, 1), 1, 1),
        ((25, 5, 22, 26), (25, 2, 27, 28), 72, 57),
        ((2, 19, 25, 2, 14, 3, 9, 7), (47, 21, 12, 8, 12, 45, 24, 2), 29, 128),
    ],
)
def test_cases_that_the_sliding_solver_overruns(weights, values, capacity, optimum):
    total, saved, rest = knapsack([w / 10_000 for w in weights], values, capacity / 10_000)
    assert total == optimum == sum(values[i] for i in saved)
    assert sum(weights[i] for i in saved) <= capacity
    assert sorted(saved + rest) == list(range(len(weights)))


def test_edges():
    assert knapsack([], [], 0.5) == (0, [], [])
    assert knapsack([0.5, 0.0], [1.0, 2.0], 0) == (2, [1], [0])
    assert knapsack([0.5, 0.5], [1.0, 2.0], 1) == (3, [0, 1], [])
    assert knapsack([0.5, 0.0], [0.0, 0.0], 1) == (0, [], [0, 1])


def test_real_instances(shared_data):
    files = sorted((shared_data / "torch").glob("*.json"))
    assert files
    for file in files:
        case = json.loads(file.read_text())
        memory, runtime = case["memory"], case["runtime"]
        for budget in (0.05, 0.3, 0.55):
            total, saved, _ = knapsack(memory, runtime, budget)
            assert sum(Fraction(memory[i]) for i in saved) <= budget
            for rival in (greedy_knapsack, dp_knapsack):
                theirs = rival(memory, runtime, budget)[1]
                if sum(Fraction(memory[i]) for i in theirs) <= budget:
                    assert total >= sum(runtime[i] for i in theirs)


def test_an_unproven_plan_is_logged(caplog):
    rng = random.Random(1)
    memory = [rng.random() for _ in range(100)]
    _, saved, _ = knapsack(memory, memory, 20, time_limit=0)
    assert math.fsum(memory[i] for i in saved) <= 20
    assert "not proven optimal (time_limit); its gap is" in caplog.text


def test_other_versions_and_callers_are_refused(monkeypatch):
    with pytest.raises(RuntimeError, match="run times"):
        Solver()([0.5], None, 0.5, None, [None])
    monkeypatch.setattr(torch, "__version__", "2.1.0")
    with pytest.raises(RuntimeError, match=r"supports PyTorch 2\.10 to .* this is 2\.1\.0"):
        Solver()


def test_a_newer_version_is_tried_if_it_has_the_hook(monkeypatch):
    monkeypatch.setattr(torch, "__version__", "3.0.0a0+git1")
    with pytest.warns(RuntimeWarning, match=r"not been tested with PyTorch 3\.0"):
        Solver()
    monkeypatch.setattr(partitioners, "_optimize_runtime_with_given_memory", lambda memory: None)
    with pytest.raises(RuntimeError, match="lacks the hook"):
        Solver()


def test_uuid_follows_the_estimator():
    flops = Solver().uuid()
    assert flops == Solver().uuid()
    with config.patch(activation_memory_budget_runtime_estimator="profile"):
        assert Solver().uuid() not in (flops, None)


def transformer():
    layer = torch.nn.TransformerEncoderLayer(64, 4, 256, dropout=0.0, batch_first=True)
    return torch.nn.TransformerEncoder(layer, 3), torch.randn(4, 32, 64)


def convolutional():
    widths = [3, 16, 24, 16, 32, 16, 24, 8]
    layers = [
        layer
        for before, after in itertools.pairwise(widths)
        for layer in (torch.nn.Conv2d(before, after, 3, padding=1), torch.nn.GELU())
    ]
    return torch.nn.Sequential(*layers), torch.randn(2, 3, 16, 16)


def train(model, batch, forward):
    """Two steps. Returns the last gradients, and the bytes of activations that were saved."""
    given = {t.untyped_storage().data_ptr() for t in (*model.parameters(), batch)}
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    storages = {}

    def note(tensor):
        storages[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    for _ in range(2):
        optimiser.zero_grad()
        storages.clear()
        with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
            output = forward(batch)
        output.sin().mean().backward()
        optimiser.step()
    saved = sum(size for address, size in storages.items() if address not in given)
    return [p.grad for p in model.parameters()], saved


def train_compiled(model, batch, budget, solver):
    model = copy.deepcopy(model)
    torch._dynamo.reset()
    with config.patch(activation_memory_budget=budget, activation_memory_budget_solver=solver):
        return train(model, batch, torch.compile(model, backend="aot_eager", fullgraph=True))


@pytest.mark.parametrize("build", [transformer, convolutional])
def test_training(build):
    torch.manual_seed(0)
    model, batch = build()
    eager = copy.deepcopy(model)
    expected, _ = train(eager, batch, eager)
    _, full = train_compiled(model, batch, 1.0, Solver())
    torch.testing.assert_close(train_compiled(model, batch, 0.0, Solver())[0], expected)
    for budget in (0.1, 0.25, 0.4):
        solver = Solver()
        gradients, saved = train_compiled(model, batch, budget, solver)
        torch.testing.assert_close(gradients, expected)
        plan = solver.last_plan
        assert plan is not None and plan.saved
        assert sum(plan.sizes[i] for i in plan.saved) <= Fraction(budget) * plan.full_bytes
        assert saved <= 1.05 * budget * full


def test_it_sees_what_dp_is_given(monkeypatch):
    given = []

    def spy(memory, runtimes, budget):
        given.append((memory, runtimes))
        return dp_knapsack(memory, runtimes, budget)

    monkeypatch.setattr(partitioners, "dp_knapsack", spy)
    model, batch = transformer()
    solver = Solver()
    train_compiled(model, batch, 0.2, "dp")
    train_compiled(model, batch, 0.2, solver)
    [(memory, runtimes)] = given
    plan = solver.last_plan
    assert plan.runtimes == runtimes
    assert len(set(runtimes)) > 2
    assert [size / plan.full_bytes for size in plan.sizes] == pytest.approx(memory, rel=1e-12)


def test_inductor_caches_the_plan(tmp_path, monkeypatch):
    program = """
import torch, pannier.torch
torch._functorch.config.activation_memory_budget = 0.3
torch._functorch.config.activation_memory_budget_solver = solver = pannier.torch.Solver()
torch.manual_seed(0)
layers = [m for _ in range(4) for m in (torch.nn.Linear(32, 32), torch.nn.GELU())]
model, batch = torch.nn.Sequential(*layers), torch.randn(64, 32)
gradients = lambda forward: torch.autograd.grad(forward(batch).sum(), model.parameters())
torch.testing.assert_close(gradients(torch.compile(model)), gradients(model))
hits = torch._dynamo.utils.counters["aot_autograd"]["autograd_cache_hit"]
print(solver.last_plan is not None, hits)
"""
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert runs == ["True 0\n", "False 1\n"]


def test_the_example_draws(root, tmp_path, monkeypatch):
    torch._dynamo.reset()
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path / "plot.png")])
    runpy.run_path(str(root / "examples" / "activation_frontier.py"), run_name="__main__")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_shares_of_memory_keep_their_binary_values():
    assert pannier.torch.knapsack([0.1, 0.2], [1, 2], 0.3) == (2, [1], [0])
    assert pannier.solve([1, 2], torch.tensor([0.1, 0.2]), 0.3).items == [0, 1]
