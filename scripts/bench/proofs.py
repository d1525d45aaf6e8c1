"""The sections on proofs and on faults, for circuits that are built on the spot."""

from pathlib import Path

from built import FIBONACCI
from measure import Bench, interleave, run
from report import duration, row


def arithmetic(bench: Bench, name: str, width: int, operator: str, result_width: int) -> Path:
    source = bench.folder / f"{name}.v"
    source.write_text(f"module {name}(input [{width - 1}:0] a, b, output [{result_width - 1}:0] y);"
                      f"\n  assign y = a {operator} b;\nendmodule\n")
    return source


def beside_build(bench: Bench, name: str, sources: list[Path], job: list[object],
                 most: int) -> None:
    build = [bench.wwsim, "build", *sources, "--top", name, "-o", bench.folder / f"{name}.vox"]
    times = interleave({"build": lambda: run(build).seconds,
                        "job": lambda: run([bench.wwsim, *job]).seconds}, 3)
    row(name, "`prove`" if job[0] == "prove" else "`for all`", f"at most {most}x its build",
        f"{duration(times['job'])} against {duration(times['build'])}",
        times["job"] <= most * times["build"])


def proofs(bench: Bench) -> None:
    product = arithmetic(bench, "product16", 16, "*", 32)
    designs = [[arithmetic(bench, "sum32", 32, "+", 33)], [product]]
    for sources in designs + [FIBONACCI] * FIBONACCI[0].exists():
        name = sources[0].stem
        beside_build(bench, name, sources,
                     ["prove", bench.folder / f"{name}.vox", *sources, "--top", name], 1)
    for source, operator, most in ((arithmetic(bench, "sum64", 64, "+", 64), "+", 1),
                                   (product, "*", 20)):
        test = bench.folder / f"{source.stem}-all.wwtest"
        test.write_text(f"circuit {source.stem}.vox\ntable all\na b -> y\nfor all a {operator} b\n")
        beside_build(bench, source.stem, [source], ["test", test], most)


def faults(bench: Bench) -> None:
    tests = {}
    for width in (8, 24):
        source = arithmetic(bench, f"product{width}", width, "*", 2 * width)
        tests[width] = source.with_suffix(".wwtest")
        run([bench.wwsim, "build", source, "-o", source.with_suffix(".vox"), "--test",
             tests[width]])
    times = interleave({"small": lambda: run([bench.wwsim, "faults", tests[8]]).seconds,
                        "large": lambda: run([bench.wwsim, "faults", tests[24]]).seconds}, 3)
    row("product24", "`faults`", "at most 30x `product8`",
        f"{times['large'] / times['small']:.0f}x ({duration(times['large'])} against "
        f"{duration(times['small'])})", times["large"] <= 30 * times["small"])
