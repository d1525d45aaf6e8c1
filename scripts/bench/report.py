"""Prints the rows of the benchmark's table."""


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def count(generations: int) -> str:
    if generations >= 256 and generations.bit_count() == 1:
        return f"2^{generations.bit_length() - 1}"
    digits = str(generations)
    is_round = generations >= 10**6 and digits.rstrip("0") == "1"
    return f"10^{len(digits) - 1}" if is_round else f"{generations:,}"


def row(workload: str, engine: str, target: str, measured: str, met: bool | None) -> None:
    verdict = "" if met is None else "met" if met else "**missed**"
    print(f"| `{workload}` | {engine} | {target} | {measured} | {verdict} |", flush=True)


def faster(workload: str, engine: str, target: str, least: float, ours: float,
           theirs: float) -> None:
    ratio = theirs / ours
    measured = f"{ratio:,.0f}x" if ratio > 30 else f"{ratio:.{2 if ratio < 1 else 3}g}x"
    row(workload, engine, target, f"{measured} ({duration(ours)} against {duration(theirs)})",
        ratio >= least)


def at_most(workload: str, engine: str, what: str, most: float, ratio: float) -> None:
    row(workload, engine, f"at most {most:g}x {what}", f"{ratio:.1f}x", ratio <= most)


def memory(workload: str, engine: str, most: int, peak: float) -> None:
    row(workload, engine, f"peak memory {most} MB", f"{peak:.0f} MB", peak <= most)
