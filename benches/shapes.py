"""Times every command and format on data of many shapes, at two sizes, to show how each grows."""

import argparse
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from compare import TARGET
from workloads import gappy, linear


def survey(rows: float) -> pl.DataFrame:
    """Numbers, text groups, a 0/1 outcome, an identifier and a date."""
    data = linear(rows, 5, 5)
    random = np.random.default_rng(3)
    n = data.height
    return data.with_columns(
        id=random.permutation(n),
        two=pl.Series(random.choice(["a", "b"], n)),
        five=pl.Series(random.choice(list("vwxyz"), n)),
        many=pl.Series(random.integers(0, max(n // 100, 2), n)),
        event=(data["y"].to_numpy() + 3 * random.logistic(size=n) > 3).astype(int),
        day=pl.Series(random.integers(0, 20_000, n)).cast(pl.Date),
    )


def wordy(rows: float) -> pl.DataFrame:
    random = np.random.default_rng(4)
    number = pl.Series(random.integers(0, 10**9, int(rows))).cast(pl.String)
    return pl.DataFrame({"name": "Person " + number, "remark": 'said "yes",\nthen ' + number.str.reverse(), "y": 1.5})


FILES: dict[str, Callable[[float], pl.DataFrame]] = {
    "survey": lambda scale: survey(1e6 * scale),
    "tall": lambda scale: linear(1e7 * scale, 4, 4),
    "wide": lambda scale: linear(5000, int(2000 * scale), 10),
    "wordy": lambda scale: wordy(2e6 * scale),
    "digits": lambda scale: pl.DataFrame(np.random.default_rng(5).normal(size=(int(1e6 * scale), 10))),
    "gappy": lambda scale: gappy(scale).select(pl.when(pl.all() > pl.all().median()).then(pl.all())),
    "small": lambda scale: survey(2e5 * scale),
}
FIT = "quietly regress y ~ x1 * x2 + x3 + five as m; "
# A file, then statements with "; " between them, then any flags after " | ". Later cases load what earlier ones save.
CASES = [
    *(f"{name}: columns" for name in FILES),
    *(f'survey: save "out.{end}" replace=true' for end in ["csv", "sav", "parquet"]),
    *(f'survey: load "out.{end}"; columns' for end in ["sav", "parquet"]),
    'small: save "out.xlsx" replace=true',
    'small: load "out.xlsx"; columns',
    'small: load "survey.dta"; columns',
    'wordy: sort name; save "out.tsv" replace=true',
    *(f"tall: {script}" for script in ["regress y ~ .", "describe", "correlate method=spearman", "sort y; show"]),
    *(f"wide: {script}" for script in ["correlate", "correlate | --format json", "describe", "regress y ~ ."]),
    *(f"wide: regress y ~ . method={method}" for method in ["stepwise", "backward"]),
    *(f"gappy: {script}" for script in ["correlate", "correlate y..x40 method=spearman"]),
    *(
        f"survey: {script}"
        for script in [
            "compute v = when(x1 > 5, log(abs(x2) + 1), 0), w = z(y) by many",
            "compute v = row_mean(x1..x5), t = upper(five), k = year(day), c = recode(five, ['v'], ['u'])",
            "filter x1 > 5 and two == 'a'; sample n=1000; show",
            "sort five x1; show",
            "summarize m = median(y), s = sd(x1) by many",
            "select id y as other; rename y2 = y; use survey; join other by id",
            "append survey; split train test fraction=.8",
            "select id x1..x3; reshape long x1..x3; show",
            "describe y by many",
            "regress y ~ x1 + x2 by many",
            "regress y ~ x1 + x2 by many | --format json",
            "correlate y..x5 control=[five]",
            "normality y",
            "explore y",
            "regress y ~ x1..x5 se=hc3 weights=abs(x1)",
            "regress y ~ x1..x5 cluster=many",
            "regress y ~ x1..x5 + five method=subsets",
            "logistic event ~ x1..x5 method=stepwise",
            "mediate y ~ x1 through=x2 reps=200",
            "ttest y ~ two",
            "ttest y ~ two method=rank",
            "anova y ~ two * five posthoc=tukey",
            "anova y ~ five method=rank",
            "frequencies id",
            "crosstab many five",
            "reliability x1..x5",
            'plot y ~ x1 by five line=true file="out.png"',
            'plot matrix y..x3 file="out.svg"',
            "plot box y by five; plot qq y; plot histogram y",
            *(FIT + then for then in ["predict", "predict | --format json", "residuals", "assumptions", "importance"]),
            *(FIT + then for then in ["crossvalidate", "evaluate; explain", "slopes x1 at=x2; plot interaction"]),
            *(f"{FIT}report; assumptions | -o out.{end}" for end in ["html", "docx", "tex", "md"]),
        ]
    ),
    'small: run "long.stat"',
]


def prepare(folder: Path, scale: float) -> None:
    folder.mkdir(parents=True)
    for name, make in FILES.items():
        make(scale).write_csv(folder / f"{name}.csv")
    survey(1e6 * scale).drop("day").to_pandas().to_stata(folder / "survey.dta", version=118)
    lines = (f"let v{line} = {line} * 2 + 1\nassert v{line} > 0\n" for line in range(int(50_000 * scale)))
    (folder / "long.stat").write_text("".join(lines))


def measure(binary: Path, folder: Path, case: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    name, rest = case.split(": ", 1)
    script, _, flags = rest.partition(" | ")
    opening = "" if script.startswith(("load", "run")) else f'load "{name}.csv"\n'
    command = ["time", "-f", "%M", str(binary), "-e", opening + script.replace("; ", "\n"), *flags.split()]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{case}\n{done.stderr.decode()}")
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases that hold one of these")
    parser.add_argument("--binary", type=Path, default=TARGET / "release" / "statscript")
    arguments = parser.parse_args()
    folders = {scale: TARGET / "bench-data" / f"shapes-{scale}" for scale in (0.1, 1)}
    for scale, folder in folders.items():
        if not folder.exists():
            prepare(folder, scale)
    print("| Seconds | × a tenth | MB | Case |\n|--:|--:|--:|:--|")
    for case in CASES:
        if not arguments.words or any(word in case for word in arguments.words):
            (tenth, _), (full, memory) = (measure(arguments.binary.resolve(), at, case) for at in folders.values())
            print(f"| {full:.2f} | {full / tenth:.0f} | {memory:.0f} | {case} |", flush=True)


if __name__ == "__main__":
    main()
