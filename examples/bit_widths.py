"""Chooses a bit width for each layer of a network, for the least loss at 3 bits a weight.

The network is a small convolutional one, trained here to tell how many bars a noisy image has.
Each layer is rounded alone to each width, and the change in the output is that option's loss.
"""

import pannier
import torch
from torch import nn

WIDTHS = [2, 3, 4, 5, 6, 8]
MEAN_BITS = 3


def images(count: int) -> tuple[torch.Tensor, torch.Tensor]:
    bars = torch.rand(count, 1, 12, 1) < 0.2
    return bars + 0.4 * torch.randn(count, 1, 12, 12), bars.sum((1, 2, 3))


def rounded(weight: torch.Tensor, bits: int) -> torch.Tensor:
    step = (weight.max() - weight.min()) / (2**bits - 1)
    return torch.mul(torch.round(weight / step), step)


torch.manual_seed(0)
net = nn.Sequential(
    *(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 16, 3, 2, 1), nn.ReLU(), nn.Flatten()),
    *(nn.Linear(576, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 13)),
)
optimizer = torch.optim.Adam(net.parameters(), 3e-3)
for _ in range(400):
    inputs, labels = images(64)
    optimizer.zero_grad()
    torch.autograd.backward(nn.functional.cross_entropy(net(inputs), labels))
    optimizer.step()

layers = {name: p.detach() for name, p in net.named_parameters() if p.dim() > 1}
inputs, labels = images(2000)


def output(widths: dict[str, int]) -> torch.Tensor:
    weights = {name: rounded(layers[name], bits) for name, bits in widths.items()}
    logits: torch.Tensor = torch.func.functional_call(net, weights, inputs)
    return logits.detach()


options = [(name, bits) for name in layers for bits in WIDTHS]
exact = output({})
result = pannier.solve(
    [float((output({name: bits}) - exact).square().mean()) for name, bits in options],
    [layers[name].numel() * bits for name, bits in options],
    MEAN_BITS * sum(weight.numel() for weight in layers.values()),
    groups=[name for name, _ in options],
    one_per_group=True,
    minimize=True,
)
chosen = dict(options[i] for i in result.items)
print(chosen)
for title, widths in {
    "full": {},
    "chosen": chosen,
    "uniform": dict.fromkeys(layers, MEAN_BITS),
}.items():
    print(f"{title:8} accuracy {(output(widths).argmax(1) == labels).float().mean():.1%}")
