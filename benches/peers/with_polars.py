"""The workloads in polars and numpy. Each prints the numbers that are compared."""

import sys
from collections.abc import Callable
from typing import Any

import polars as pl

Numbers = Any
FIVE = ["x1", "x2", "x3", "x4", "x5"]


def centred_products(path: str) -> tuple[int, Numbers, Numbers]:
    data = (pl.read_parquet(path) if path.endswith(".parquet") else pl.read_csv(path)).to_numpy(writable=True)
    means = data.mean(axis=0)
    data -= means
    return len(data), means, data.T @ data


def regress(path: str) -> Numbers:
    import numpy as np

    n, means, products = centred_products(path)
    inverse = np.linalg.inv(products[1:, 1:])
    b = inverse @ products[1:, 0]
    errors = np.sqrt(np.diag(inverse) * (products[0, 0] - b @ products[1:, 0]) / (n - len(means)))
    print(errors, file=sys.stderr)
    return [means[0] - means[1:] @ b, *b]


def forward(path: str) -> Numbers:
    from statistics import NormalDist

    import numpy as np

    n, _, swept = centred_products(path)
    total, free = swept[0, 0], list(range(1, len(swept)))
    steps: list[float] = []
    # Importing scipy for an F quantile would cost more than the selection, and n is large.
    threshold = NormalDist().inv_cdf(0.975) ** 2
    while free:
        gains = swept[0, free] ** 2 / swept[free, free]
        best = int(gains.argmax())
        if gains[best] * (n - len(steps) - 2) / (swept[0, 0] - gains[best]) < threshold:
            break
        pivot = free.pop(best)
        swept -= np.outer(swept[pivot], swept[pivot] / swept[pivot, pivot])
        steps.append(1 - swept[0, 0] / total)
    return steps


def pairwise(path: str) -> Numbers:
    import numpy as np

    data = pl.read_csv(path).to_numpy(writable=True)
    gaps = np.isnan(data)
    data[gaps] = 0
    present = (~gaps).astype(float)
    n, sums, squares = present.T @ present, data.T @ present, (data * data).T @ present
    spread = squares - sums**2 / n
    r = (data.T @ data - sums * sums.T / n) / np.sqrt(spread * spread.T)
    return r[np.triu_indices(len(r), 1)]


def kendall(path: str) -> Numbers:
    from scipy.stats import kendalltau

    data = pl.read_csv(path, columns=["y", "x1"])
    return [kendalltau(data["y"].to_numpy(), data["x1"].to_numpy()).statistic]


JOBS: dict[str, Callable[[str], Numbers]] = {job.__name__: job for job in [regress, forward, pairwise, kendall]}

if __name__ == "__main__":
    print(*JOBS[sys.argv[1]](sys.argv[2]))
