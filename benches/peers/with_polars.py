"""The workloads in polars and numpy. Each imports only what it needs, and prints the numbers that are compared."""

import sys
from collections.abc import Callable
from typing import Any

Numbers = Any
FIVE = ["x1", "x2", "x3", "x4", "x5"]


def centred_products(path: str) -> tuple[int, Numbers, Numbers]:
    import polars as pl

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
    import polars as pl

    data = pl.read_csv(path).to_numpy(writable=True)
    gaps = np.isnan(data)
    data[gaps] = 0
    present = (~gaps).astype(float)
    n, sums, squares = present.T @ present, data.T @ present, (data * data).T @ present
    spread = squares - sums**2 / n
    r = (data.T @ data - sums * sums.T / n) / np.sqrt(spread * spread.T)
    return r[np.triu_indices(len(r), 1)]


def kendall(path: str) -> Numbers:
    import polars as pl
    from scipy.stats import kendalltau

    data = pl.read_csv(path, columns=["y", "x1"])
    return [kendalltau(data["y"].to_numpy(), data["x1"].to_numpy()).statistic]


def bootstrap(path: str) -> Numbers:
    import numpy as np

    data = np.loadtxt(path, delimiter=",", skiprows=1)
    n = len(data)
    both = np.column_stack([np.ones(n), data[:, 1:], data[:, 0]])
    random = np.random.default_rng(1)
    draws = np.empty((10_000, data.shape[1]))
    for rep in range(len(draws)):
        sample = both.take(random.integers(0, n, n), axis=0)
        products = sample.T @ sample
        draws[rep] = np.linalg.solve(products[:-1, :-1], products[:-1, -1])
    return draws.std(axis=0, ddof=1)


def logistic(path: str) -> Numbers:
    import numpy as np
    import polars as pl

    data = pl.read_csv(path, columns=[*FIVE, "event"])
    x, y = data.select(pl.lit(1.0), *FIVE).to_numpy(), data["event"].to_numpy()
    b, step = np.zeros(6), np.ones(6)
    while abs(step).max() > 1e-8:
        p = 1 / (1 + np.exp(-(x @ b)))
        step = np.linalg.solve((x.T * (p * (1 - p))) @ x, x.T @ (y - p))
        b += step
    return b


def summarize(path: str) -> Numbers:
    import polars as pl

    rows = pl.scan_csv(path).with_columns(v=pl.col("x1") * pl.col("x2") + pl.col("x3")).filter(pl.col("x4") > 0)
    return rows.group_by("g").agg(m=pl.col("v").mean(), s=pl.col("y").std(), n=pl.len()).sort("g").collect()["m"]


JOBS: list[Callable[[str], Numbers]] = [regress, forward, pairwise, kendall, bootstrap, logistic, summarize]

if __name__ == "__main__":
    print(*next(job for job in JOBS if job.__name__ == sys.argv[1])(sys.argv[2]))
