"""The section for a graphics card. It needs no Golly."""

import os

from measure import SOUP_CELLS, Bench, interleave, run
from report import count, duration, row

GL_ENGINES = ("compute", "vertex")


def throughput(seconds: float, cells: int, bandwidth: float) -> str:
    # A generation reads three planes of a bit a cell, and writes one.
    traffic = 4 * cells / 8 / seconds
    share = f"{traffic / bandwidth:.0%} of the bandwidth" if bandwidth else \
        "set GPU_BANDWIDTH for its share"
    return (f"{duration(seconds)}, {cells / seconds / 1e9:,.1f} G cells/s, "
            f"{traffic / 1e9:.1f} GB/s: {share}")


def gpu(bench: Bench) -> None:
    """GPU_BANDWIDTH is the card's rating in GB/s. Software GL is held to a sweep of main memory."""
    software = "llvmpipe" in bench.simulate("soup", "compute", 1).summary["device"]
    bandwidth = float(run([bench.folder / "bandwidth", 120]).output) if software else \
        float(os.environ.get("GPU_BANDWIDTH") or 0) * 1e9
    generations = 100 if software else 100_000
    row("soup", "the baseline", "no target", duration(bench.baseline(3 if software else 100)), None)
    for name, scale in (("soup", 1), ("soup10", 10)):
        times = interleave({engine: bench.a_generation(name, engine, generations // scale)
                            for engine in GL_ENGINES}, 3)
        for engine, seconds in times.items():
            row(name, f"`{engine}`", "throughput; no target",
                throughput(seconds, scale * SOUP_CELLS, bandwidth), None)

    times = interleave({engine: bench.whole("soup", engine, generations)
                        for engine in ("auto", "compute", "simd")}, 3)
    for engine, seconds in times.items():
        row("soup", f"`{engine}`", f"the whole run of {count(generations)} generations; no target",
            duration(seconds), None)
