"""Usage: targets.py BUILD [SECTION...]. Measures wwsim against its targets."""

import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from built import built
from gpu import gpu
from growth import growth
from horizons import capped, cycles, golly, horizons
from machine import machine
from measure import SOUP_CELLS, Bench, interleave, peak_megabytes, run
from memories import memories
from page import page
from proofs import faults, proofs
from report import at_most, count, duration, faster, memory, row


def loading(bench: Bench) -> float:
    seconds = bench.simulate("soup", "simd", 1).summary["seconds"]
    return float(seconds["load"] + seconds["setup"])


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
        "sparse far": bench.whole("sparse", "auto", 10**9, "--no-skip"),
        "loading": lambda: loading(bench),
    })
    for engine, least in {"compute": 120, "vertex": 60, **kernels}.items():
        faster("soup", f"`simd`, {engine}" if engine in kernels else f"`{engine}`",
               f"{least:,}x the baseline", least, times[engine], times["baseline"])
    memory("soup", "`simd`", 150, peak_megabytes(bench.commands["soup", "simd"]))
    for engine in ("compute", "simd"):
        faster("idle", f"`{engine}`", "25x itself on `soup`", 25, times[f"idle {engine}"],
               times[engine])
    faster("sparse", "`auto`", "100,000 generations before the baseline does 3", 1,
           times["sparse"], 3 * times["baseline"])
    faster("sparse", "`auto`", "10^9 generations, `--no-skip`, before the baseline does 3", 1,
           times["sparse far"], 3 * times["baseline"])
    faster("soup", "`simd`", "loading, set-up and read-back before 250 generations", 1,
           times["loading"], 250 * times["simd"])
    memory("sparse", "`auto`", 200, peak_megabytes(bench.commands["sparse", "auto"]))
    memory("sparse", "`info`", 100,
           peak_megabytes([bench.wwsim, "info", bench.circuit("sparse")]))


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
    cpu = ("simd", "graph", "hashlife")
    for name, generations, engines in (
            ("soup", 100, ("compute", "vertex", "simd")),
            ("idle", 2000, ("compute", *cpu)),
            ("sparse", 1000, ("simd", "graph")),
            ("gate", 1000, ("compute", "vertex", "fragment", *cpu)),
            ("primes", 2**10, cpu), ("primes", 10_000, cpu), ("primes", 2**14, cpu),
            ("primes", 2**17, ("simd", "hashlife")), ("primes", 2**20, ("hashlife",)),
            ("primes", 2**24, ("hashlife",)), ("upright", 2**20, ("hashlife",)),
            ("ant", 2**8, cpu), ("ant", 2**19, ("hashlife",)), ("noise", 2**20, cpu),
            ("corner", 10_000, ("simd", "hashlife")), ("counter32", 10**7, ("graph", "hashlife")),
            ("rings", 10**15, cpu)):
        times = interleave({engine: bench.whole(name, engine, generations)
                            for engine in ("auto", *engines)}, 3 if generations == 2**24 else 7)
        best = min(engines, key=lambda engine: times[engine])
        short = generations <= 10_000 and name != "corner"
        factor, slack = (1.25, 5) if short else (1.3, 10)
        row(name, "`auto`",
            f"{count(generations)} generations within {factor}x + {slack} ms of the best engine",
            f"{duration(times['auto'])} against `{best}`'s {duration(times[best])}",
            times["auto"] <= factor * times[best] + slack / 1000)


def noise(bench: Bench) -> None:
    """Golly cannot go so far, so the engines are held to each other."""
    def job(engine: str) -> Callable[[], float]:
        return lambda: run([bench.wwsim, bench.circuit("noise"), "-n", 2**26, "--engine", engine,
                            "-o", bench.folder / f"noise-{engine}.vox"]).seconds

    times = interleave({engine: job(engine) for engine in ("auto", "graph", "simd")}, 3)
    run([bench.wwsim, "diff", bench.folder / "noise-auto.vox", bench.folder / "noise-simd.vox"])
    faster("noise", "`auto`", "2^26 generations, 10x `graph` and `simd`", 10, times["auto"],
           min(times["graph"], times["simd"]))


def scaling(bench: Bench) -> None:
    for name, engine, generations, most in (("soup", "compute", 20, 12), ("soup", "simd", 200, 12),
                                            ("sparse", "graph", 20_000, 2)):
        times = interleave({size: bench.a_generation(name + size, engine, generations)
                            for size in ("", "10")}, 3)
        at_most(f"{name}10", f"`{engine}`", f"the time a generation of `{name}`", most,
                times["10"] / times[""])
        at_most(f"{name}10", f"`{engine}`", f"the memory of `{name}`", 12,
                peak_megabytes(bench.commands[f"{name}10", engine])
                / peak_megabytes(bench.commands[name, engine]))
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

    # The bundled test is a proof, in which no engine has a part.
    proved, sampled = Path("patterns/multiplier.wwtest"), bench.folder / "multiplier.wwtest"
    sampled.write_text(proved.read_text().replace("for all", "for 128 random"))
    shutil.copy("patterns/multiplier.vox", bench.folder)

    def table(engine: str) -> Callable[[], float]:
        return lambda: run([bench.wwsim, "test", sampled, "--engine", engine]).seconds

    times = interleave({engine: table(engine) for engine in ("graph", "simd", "auto")})
    faster("multiplier", "`graph`", "its table, 15x `simd`", 15, times["graph"], times["simd"])
    row("multiplier", "`auto`", "its table within 1.3x + 10 ms of `graph`",
        f"{duration(times['auto'])} against {duration(times['graph'])}",
        times["auto"] <= 1.3 * times["graph"] + 0.01)

    times = interleave({
        "faults": lambda: run([bench.wwsim, "faults", sampled]).seconds,
        "simd": table("simd"),
    }, 3)
    row("multiplier", "`faults`", "at most 50x `wwsim test --engine simd`",
        f"{times['faults'] / times['simd']:.1f}x ({duration(times['faults'])} against "
        f"{duration(times['simd'])})", times["faults"] <= 50 * times["simd"])
    for command in ("test", "faults"):
        row("multiplier", f"`{command}`", "for all inputs, no target",
            duration(run([bench.wwsim, command, proved]).seconds), None)


def library(bench: Bench) -> None:
    script = ["env", f"PYTHONPATH={bench.wwsim.parent}/python", "/usr/bin/python3", "-B",
              "scripts/bench/step_many.py"]
    gate = bench.whole("gate", "auto", 1000)
    times = interleave({"many": lambda: float(run(script).output),
                        "runs": lambda: sum(gate() for _ in range(200))}, 3)
    faster("100,000 circuits", "`step_many`", "40 generations before 200 runs of `wwsim` on `gate`",
           1, times["many"], times["runs"])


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


SECTIONS: list[Callable[[Bench], None]] = [
    soup, gpu, golly, horizons, capped, cycles, slices, auto, scaling, growth, tests, built,
    memories, machine, noise, proofs, faults, library, render, page]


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
