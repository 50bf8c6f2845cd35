"""neighbours.py MODULE...: imported in that order, each one's OpenMP works, also after a fork."""

import importlib
import os
import random
import sys

for name in sys.argv[1:]:
    importlib.import_module(name)


def main():
    import pannier
    import torch
    from sklearn.cluster import KMeans

    rng = random.Random(1)
    weights = [rng.randrange(1, 2**55) for _ in range(38)]
    problem = weights, weights, sum(weights) // 2
    expected = pannier.solve(*problem, threads=1).items
    torch.set_num_threads(2)
    for _ in range(2):
        assert torch.ones(10**6).sum() == 10**6
        assert KMeans(2).fit([[0.0], [1.0]] * 5000).inertia_ < 1e-9
        assert pannier.solve(*problem, threads=3).items == expected
    assert torch.get_num_threads() == 2
    if os.fork() == 0:
        os._exit(pannier.solve(*problem, threads=2).items != expected)
    assert os.wait()[1] == 0


main()
