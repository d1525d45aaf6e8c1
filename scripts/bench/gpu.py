"""The section for a graphics card. It needs no Golly."""

import os

from measure import SOUP_CELLS, Bench, interleave, run
from report import duration, row


def gpu(bench: Bench) -> None:
    """GPU_BANDWIDTH is the card's rating in GB/s. Software GL is held to a sweep of main memory."""
    software = "llvmpipe" in bench.simulate("soup", "compute", 1).summary["device"]
    rating = os.environ.get("GPU_BANDWIDTH")
    bandwidth = float(rating) * 1e9 if rating else 0.0
    if software:
        bandwidth = float(run([bench.folder / "bandwidth", 120]).output)
    for name, scale in (("soup", 1), ("soup10", 10)):
        generations = (100 if software else 50_000) // scale
        times = interleave({engine: bench.a_generation(name, engine, generations)
                            for engine in ("compute", "vertex")}, 3)
        for engine, seconds in times.items():
            # A generation reads three planes of a bit a cell, and writes one.
            cells = scale * SOUP_CELLS / seconds
            traffic = 4 * cells / 8
            share = f"{traffic / bandwidth:.0%} of the bandwidth" if bandwidth else \
                "set GPU_BANDWIDTH for its share"
            row(name, f"`{engine}`", "throughput; no target",
                f"{duration(seconds)}, {cells / 1e9:,.1f} G cells/s, {traffic / 1e9:.1f} GB/s: "
                f"{share}", None)
