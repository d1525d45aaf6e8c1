"""The sections that set wwsim beside Golly, from the first generations to the furthest."""

import chart
from measure import Bench, interleave, peak_megabytes, run
from report import at_most, count, faster, memory

TICK = 38  # generations, of counter32


def beside_golly(bench: Bench, name: str, generations: int, repeats: int) -> dict[str, float]:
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
    for name, generations, repeats, least in (
            ("primes", 1000, 5, 1), ("primes", 10_000, 5, 1), ("primes", 100_000, 5, 1),
            ("gate", 1000, 51, 1), ("ant", 2**8, 11, 0.5), ("ant", 2**19, 11, 1.5)):
        times = beside_golly(bench, name, generations, repeats)
        faster(name, "`auto`", f"{count(generations)} generations, {least:g}x `bgolly`", least,
               times["ours"], times["golly"])


def horizons(bench: Bench) -> None:
    ours, theirs, stepped = {}, {}, {}
    for generations in (2**10, 2**14, 2**17, 2**20, 2**24):
        times = beside_golly(bench, "primes", generations, 5 if generations < 2**24 else 3)
        ours[generations], theirs[generations] = times["ours"], times["golly"]
        if generations < 2**24:
            stepped[generations] = bench.whole("primes", "simd", generations)()
        least = 4 if generations < 2**24 else 3
        faster("primes", "`auto`", f"{count(generations)} generations, {least}x `bgolly`", least,
               times["ours"], times["golly"])
    times = interleave({"ours": bench.whole("primes", "auto", 10**7)}, 3)
    faster("primes", "`auto`", "10^7 generations, 2x `bgolly`'s 2^24", 2, times["ours"],
           theirs[2**24])
    (bench.folder / "horizons.svg").write_text(chart.draw(
        "The Quinapalus computer: time of the whole process",
        {"wwsim": ours, "Golly": theirs, "simd alone": stepped}))

    times = interleave({name: bench.whole(name, "auto", 2**20) for name in ("primes", "upright")})
    at_most("upright", "`auto`", "`primes`, 2^20 generations", 1.3,
            times["upright"] / times["primes"])


def capped(bench: Bench) -> None:
    ours = bench.simulate("primes", "auto", 2**26, "--memory", "256M")
    faster("primes", "`auto`", "2^26 generations in 256 MiB, 1x `bgolly -M 256`", 1, ours.seconds,
           bench.golly("primes", 2**26, 2**26, "-M", 256).seconds)
    memory("primes", "`auto`", 2**28 // 10**6, peak_megabytes(ours.words))


def read_counter(bench: Bench, generations: int) -> int:
    """What its outputs show in the next tick of its clock."""
    state = bench.folder / "counted.vox"
    run([bench.wwsim, bench.circuit("counter32"), "-n", generations, "-o", state])
    fires = run([bench.wwsim, "trace", state, "-n", TICK - 1, "--json"]).summary["fires"]
    return sum(len(fires[f"q{bit}"]) << bit for bit in range(32))


def cycles(bench: Bench) -> None:
    far = 10**12
    near = far % TICK + 100 * TICK
    if (read_counter(bench, far) - read_counter(bench, near) - (far - near) // TICK) % 2**32:
        raise SystemExit("counter32 has miscounted")
    times = interleave({
        "golly": lambda: bench.golly("primes", 2**20, 2**20).seconds,
        "rings": bench.whole("rings", "auto", 10**15),
        "counter32": lambda: run([bench.wwsim, bench.circuit("counter32"), "-n", far]).seconds,
    })
    for name, generations in (("rings", 10**15), ("counter32", far)):
        faster(name, "`auto`", f"{count(generations)} generations before `bgolly`'s 2^20 of "
               "`primes`", 1, times[name], times["golly"])
