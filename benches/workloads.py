"""The benchmark's workloads: how each one's data is made, and who runs what on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

Result = dict[str, Any]


@dataclass(frozen=True)
class Workload:
    name: str
    file: str
    make: Callable[[float], pl.DataFrame]
    script: str
    # The numbers to compare with the peer's, from statscript's last line of JSON.
    answer: Callable[[Result], list[float]]
    # A file in peers/, with its arguments. The data file's path is added.
    peers: tuple[str, ...]
    tolerance: float = 1e-7


def column(table: str, key: str, rows: slice = slice(None)) -> Callable[[Result], list[float]]:
    return lambda result: [row[key] for row in result["tables"][table][rows]]


def linear(rows: float, predictors: int, active: int) -> pl.DataFrame:
    """Correlated predictors on different scales, of which some matter."""
    random = np.random.default_rng(predictors)
    n = max(int(rows), 12)
    x = random.normal(size=(n, predictors)) + 0.5 * random.normal(size=(n, 1))
    slopes = np.zeros(predictors)
    slopes[random.choice(predictors, active, replace=False)] = random.uniform(0.1, 1, active)
    y = 3 + x @ slopes + 2 * random.normal(size=n)
    x = x * random.uniform(0.5, 9, predictors) + random.uniform(-5, 20, predictors)
    columns = {f"x{at + 1}": x[:, at].round(5) for at in range(predictors)}
    return pl.DataFrame({"y": y.round(5), **columns})


def gappy(scale: float) -> pl.DataFrame:
    data = linear(55_000 * scale, 249, 10)
    gaps = np.random.default_rng(1).random(data.shape) < 0.05
    return pl.DataFrame(np.where(gaps, np.nan, data.to_numpy()), schema=data.columns).fill_nan(None)


def grouped(scale: float) -> pl.DataFrame:
    data = linear(1_500_000 * scale, 5, 5)
    random = np.random.default_rng(2)
    group = random.integers(0, 1000, data.height)
    y = data["y"].to_numpy() + random.normal(size=1000)[group]
    return data.with_columns(
        y=y.round(5),
        g=pl.Series(group).cast(pl.String).str.zfill(4).str.pad_start(5, "g"),
        event=(y + 3 * random.logistic(size=data.height) > 3).astype(int),
    )


FIVE = "x1 + x2 + x3 + x4 + x5"
COEFFICIENTS = column("coefficients", "b")

WORKLOADS = [
    Workload(
        "start", "tiny.csv", lambda _: linear(12, 2, 2), "regress y ~ x1 + x2", COEFFICIENTS, ("start.sps",), 1e-6
    ),
    Workload(
        "csv",
        "tall.csv",
        lambda scale: linear(1_500_000 * scale, 19, 19),
        "regress y ~ .",
        COEFFICIENTS,
        ("with_polars.py regress",),
    ),
    Workload(
        "forward",
        "wide.csv",
        lambda scale: linear(90_000 * scale, 200, 25),
        "regress y ~ . method=forward",
        column("steps", "r2"),
        ("with_polars.py forward",),
    ),
    Workload("pairwise", "gappy.csv", gappy, "correlate", column("correlations", "r"), ("with_polars.py pairwise",)),
    Workload(
        "kendall",
        "grouped.csv",
        grouped,
        "correlate y x1 method=kendall",
        column("correlations", "r"),
        ("with_polars.py kendall",),
    ),
    Workload(
        "category",
        "grouped.csv",
        grouped,
        f"regress y ~ {FIVE} + g",
        column("coefficients", "b", slice(1, 6)),
        ("with_fixest.R category",),
    ),
    Workload(
        "parquet",
        "tall.parquet",
        lambda scale: linear(1_500_000 * scale, 19, 19),
        "regress y ~ .",
        COEFFICIENTS,
        ("with_polars.py regress",),
    ),
    # The two draw different samples, so their standard errors agree only roughly.
    Workload(
        "bootstrap",
        "small.csv",
        lambda scale: linear(2500 * scale, 5, 4),
        "regress y ~ . se=bootstrap reps=10000",
        column("coefficients", "se"),
        ("with_polars.py bootstrap",),
        0.05,
    ),
    Workload(
        "cluster",
        "grouped.csv",
        grouped,
        f"regress y ~ {FIVE} cluster=g",
        column("coefficients", "se"),
        ("with_fixest.R cluster",),
    ),
    Workload(
        "logistic", "grouped.csv", grouped, f"logistic event ~ {FIVE}", COEFFICIENTS, ("with_polars.py logistic",)
    ),
    Workload(
        "summarize",
        "grouped.csv",
        grouped,
        "compute v = x1 * x2 + x3\nfilter x4 > 0\nsummarize m = mean(v), s = sd(y), n = count() by g",
        column("rows", "m"),
        ("with_polars.py summarize",),
    ),
]
