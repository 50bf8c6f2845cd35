"""Threads, signals, child processes and clusters."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pannier
import pytest


def easy_problems(count):
    rng = random.Random(3)
    return [
        ([rng.randrange(99) for _ in range(50)], [rng.randrange(99) for _ in range(50)], 999)
        for _ in range(count)
    ]


def answers(results):
    return [(result.status, result.value, result.items) for result in results]


def test_batch_and_executors_agree_with_solve():
    problems = easy_problems(300)
    expected = answers(pannier.solve(*problem) for problem in problems)
    assert answers(pannier.solve_many(iter(problems), threads=3)) == expected
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(2) as executor:
            assert answers(pannier.solve_many(problems, executor=executor)) == expected


@pytest.mark.parametrize(("weight", "error"), [(-1, ValueError), ("x", TypeError)])
def test_batch_names_the_bad_problem(weight, error):
    problems = [([1], [1], 1), ([1], [weight], 1)]
    with ThreadPoolExecutor(1) as pool:
        for executor in (None, pool):
            with pytest.raises(error, match="problem 1: item 0"):
                pannier.solve_many(problems, executor=executor)


@pytest.mark.parametrize("call", ["solve", "solve_many", "frontier"])
def test_ctrl_c_stops_a_solve_and_other_threads_run(hard, call, monkeypatch):
    """The timer only fires if the GIL is free, and only the signal ends the solve.

    It starts once the problems are packed. Packing many of them runs the garbage collector, and
    Python discards a KeyboardInterrupt that is raised in a finalizer.
    """
    problem = hard(100)
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    run = getattr(pannier._core, call)

    def run_with_timer(packed, *arguments):
        packed = tuple(packed)
        timer.start()
        return run(packed, *arguments)

    monkeypatch.setattr(pannier._core, call, run_with_timer)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            getattr(pannier, call)(*([[problem] * 5000] if call == "solve_many" else problem))
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_children_after_a_parallel_solve(hard, method):
    problem = hard(38)
    expected = pannier.solve(*problem, threads=2)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert (
            pool.apply_async(pannier.solve, problem, {"threads": 2}).get(120).items
            == expected.items
        )


@pytest.mark.large
@pytest.mark.parametrize("order", ["pannier torch sklearn", "sklearn torch pannier"])
def test_beside_other_openmp_runtimes(root, order):
    program = root / "tests" / "packaging" / "neighbours.py"
    subprocess.run([sys.executable, program, *order.split()], check=True, timeout=300)


@pytest.mark.large
def test_dask_cluster_survives_a_killed_worker(hard):
    from distributed import Client, LocalCluster

    problems = [hard(39, seed) for seed in range(40)]
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        pids = client.run(os.getpid)
        address, victim = next(iter(pids.items()))
        work = background.submit(
            pannier.solve_many, problems, executor=client.get_executor(), threads=1
        )
        while not client.processing()[address] and not work.done():
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert not work.done()
        results = work.result(300)
        assert address not in client.scheduler_info()["workers"]
    assert answers(results) == answers(pannier.solve_many(problems))
