"""Usage: targets.py BUILD [SECTION...]. Prints the table of docs/performance.md."""

import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from measure import Bench, interleave, run

SOUP_CELLS = 512 * 256 * 256


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def row(workload: str, engine: str, target: str, measured: str, met: bool | None) -> None:
    verdict = "" if met is None else "met" if met else "**missed**"
    print(f"| `{workload}` | {engine} | {target} | {measured} | {verdict} |", flush=True)


def faster(workload: str, engine: str, target: str, least: float, ours: float,
           theirs: float) -> None:
    measured = f"{theirs / ours:,.{0 if theirs > 30 * ours else 1}f}x"
    row(workload, engine, target, f"{measured} ({duration(ours)} against {duration(theirs)})",
        theirs / ours >= least)


def at_most(workload: str, engine: str, what: str, most: float, ratio: float) -> None:
    row(workload, engine, f"at most {most:g}x {what}", f"{ratio:.1f}x", ratio <= most)


def memory(workload: str, engine: str, most: int, peak: float) -> None:
    row(workload, engine, f"peak memory {most} MB", f"{peak:.0f} MB", peak <= most)


def soup(bench: Bench) -> None:
    flags = Path("/proc/cpuinfo").read_text().split()
    kernels = {name: least for name, flag, least in
               (("avx512", "avx512f", 1500), ("avx2", "avx2", 900)) if flag in flags}
    times = interleave({
        "baseline": bench.baseline,
        "compute": bench.a_generation("soup", "compute", 100),
        "vertex": bench.a_generation("soup", "vertex", 100),
        **{kernel: bench.a_generation("soup", "simd", 1000, kernel) for kernel in kernels},
        "simd": bench.a_generation("soup", "simd", 1000),
        "idle compute": bench.a_generation("idle", "compute", 2000),
        "idle simd": bench.a_generation("idle", "simd", 100_000),
        "sparse": bench.whole("sparse", "auto", 100_000),
    })
    for engine, least in {"compute": 70, "vertex": 25, **kernels}.items():
        faster("soup", f"`simd`, {engine}" if engine in kernels else f"`{engine}`",
               f"{least:,}x the baseline", least, times[engine], times["baseline"])
    memory("soup", "`simd`", 150, bench.peaks["soup", "simd"])
    for engine in ("compute", "simd"):
        faster("idle", f"`{engine}`", "25x itself on `soup`", 25, times[f"idle {engine}"],
               times[engine])
    faster("sparse", "`auto`", "100,000 generations before the baseline does 3", 1,
           times["sparse"], 3 * times["baseline"])
    memory("sparse", "`auto`", 200, bench.peaks["sparse", "auto"])
    memory("sparse", "`info`", 100,
           run([bench.wwsim, "info", bench.circuit("sparse")]).peak_megabytes)


def against_golly(bench: Bench, name: str, generations: int, repeats: int) -> dict[str, float]:
    bench.verify(name, "auto", generations)
    return interleave({"ours": bench.whole(name, "auto", generations),
                       "golly": lambda: bench.golly(name, generations, generations).seconds},
                      repeats)


def golly(bench: Bench) -> None:
    times = interleave({
        "ours": bench.a_generation("primes", "auto", 100_000),
        # The difference of two runs leaves out Golly's start and the warming of its hash table.
        "golly": lambda: (bench.golly("primes", 3000, 1).seconds
                          - bench.golly("primes", 1000, 1).seconds) / 2000,
    })
    faster("primes", "`auto`", "50x `bgolly -i 1` a generation", 50, times["ours"], times["golly"])
    for name, generations, repeats in (("primes", 1000, 5), ("primes", 10_000, 5),
                                       ("primes", 100_000, 5), ("gate", 1000, 51)):
        times = against_golly(bench, name, generations, repeats)
        faster(name, "`auto`", f"{generations:,} generations before `bgolly`", 1, times["ours"],
               times["golly"])
    times = against_golly(bench, "primes", 2**20, 3)
    row("primes", "`auto`", "2^20 generations; no target",
        f"{duration(times['ours'])} against `bgolly`'s {duration(times['golly'])}", None)


def slices(bench: Bench) -> None:
    frames = bench.folder / "frames"

    def ours() -> float:
        shutil.rmtree(frames, ignore_errors=True)
        seconds = bench.simulate("primes", "auto", 199, "--every", 1, "--slices", frames).seconds
        run([bench.wwsim, "diff", frames / "z0000-g00000199.png",
             bench.truth("primes", 199, "auto")[0]])
        return seconds

    times = interleave({
        "ours": ours,
        "stock": lambda: float(run([bench.folder / "stock_png", bench.circuit("primes"), 200,
                                    bench.folder / "stock.png"]).output),
    }, 3)
    faster("primes", "slices", "200 frames, 6x stock stb_image_write", 6, times["ours"],
           times["stock"])


def auto(bench: Bench) -> None:
    # An engine is left out where it refuses the workload, or needs over 5 s for it.
    for name, generations, engines in (
            ("soup", 100, ("compute", "vertex", "simd")),
            ("idle", 2000, ("compute", "simd", "graph")),
            ("sparse", 1000, ("simd", "graph")),
            ("primes", 10_000, ("simd", "graph")),
            ("gate", 1000, ("compute", "vertex", "fragment", "simd", "graph"))):
        times = interleave({engine: bench.whole(name, engine, generations)
                            for engine in ("auto", *engines)})
        best = min(engines, key=lambda engine: times[engine])
        row(name, "`auto`", f"{generations:,} generations within 1.25x + 5 ms of the best engine",
            f"{duration(times['auto'])} against `{best}`'s {duration(times[best])}",
            times["auto"] <= 1.25 * times[best] + 0.005)


def scaling(bench: Bench) -> None:
    for name, engine, generations, most in (("soup", "compute", 20, 12), ("soup", "simd", 200, 12),
                                            ("sparse", "graph", 20_000, 2)):
        times = interleave({size: bench.a_generation(name + size, engine, generations)
                            for size in ("", "10")}, 3)
        at_most(f"{name}10", f"`{engine}`", f"the time a generation of `{name}`", most,
                times["10"] / times[""])
        at_most(f"{name}10", f"`{engine}`", f"the memory of `{name}`", 12,
                bench.peaks[f"{name}10", engine] / bench.peaks[name, engine])
        if engine != "simd":
            continue
        for size, scale in (("", 1), ("10", 10)):
            # A generation reads three planes of a bit a cell, and writes one.
            ours = 4 * scale * SOUP_CELLS / 8 / times[size]
            plain = float(run([bench.folder / "bandwidth", 12 * scale]).output)
            row(name + size, "`simd`", "memory bandwidth; no target",
                f"{ours / 1e9:.0f} GB/s against {plain / 1e9:.0f} GB/s for a bare sweep", None)


def tests(bench: Bench) -> None:
    times = interleave({
        "ours": lambda: run([bench.wwsim, "test", "patterns/adder4.wwtest"]).seconds,
        "golly": lambda: sum(bench.golly("gate", 1000, 1000).seconds for _ in range(10)),
    }, 11)
    faster("adder4", "`wwsim test`", "512 rows before 10 runs of `bgolly` on `gate`", 1,
           times["ours"], times["golly"])


def render(bench: Bench) -> None:
    text = run([bench.wwsim, "patterns/adder4.vox", "-o", "-"]).output
    sides = run([bench.wwsim, "info", "patterns/adder4.vox", "--json"]).summary["size"]

    def a_frame(scale: int) -> Callable[[], float]:
        # Rows hang from the top of the box, so the ports would be left behind.
        lines = [line for line in text.splitlines() if not line.startswith(("size", "port"))]
        lines.insert(1, "size " + " ".join(str(scale * side) for side in sides))
        circuit = bench.folder / f"box{scale}.ww"
        circuit.write_text("\n".join(lines))
        command = [bench.wwsim, "render", circuit, "-o", circuit.with_suffix(".png")]
        run(command)
        return lambda: float(re.findall(r"drawn in (\S+) s", run(command).output)[0])

    times = interleave({"tight": a_frame(1), "roomy": a_frame(4)}, 3)
    row("adder4", "`render`", "at most 2x the time in a box of 64x the volume",
        f"{times['roomy'] / times['tight']:.1f}x ({duration(times['roomy'])} a frame)",
        times["roomy"] <= 2 * times["tight"])


SECTIONS: list[Callable[[Bench], None]] = [soup, golly, slices, auto, scaling, tests, render]


def main() -> None:
    bench, wanted = Bench(Path(sys.argv[1])), sys.argv[2:]
    names = [section.__name__ for section in SECTIONS]
    if set(wanted) - set(names):
        raise SystemExit(f"the sections are: {' '.join(names)}")
    print("| workload | engine | target | measured | |\n| --- | --- | --- | --- | --- |")
    for section in SECTIONS:
        if not wanted or section.__name__ in wanted:
            section(bench)
    for engine, device in sorted(bench.devices.items()):
        print(f"{engine} ran on {device}")


if __name__ == "__main__":
    main()
