"""The sections that set wwsim beside Golly, from the first generations to the furthest."""

import chart
from measure import Bench, interleave
from report import at_most, count, duration, faster, memory, row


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
            ("gate", 1000, 51, 1), ("ant", 2**8, 11, 0.2), ("ant", 2**19, 11, 1)):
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
        faster("primes", "`auto`", f"{count(generations)} generations, 2x `bgolly`", 2,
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
    memory("primes", "`auto`", 2**28 // 10**6, ours.peak_megabytes)


def cycles(bench: Bench) -> None:
    part = 10**8
    times = interleave({"golly": lambda: bench.golly("primes", 2**20, 2**20).seconds,
                        "rings": bench.whole("rings", "auto", 10**15),
                        "counter32": bench.whole("counter32", "auto", part)}, 3)
    target = "generations before `bgolly`'s 2^20 of `primes`"
    faster("rings", "`auto`", f"10^15 {target}", 1, times["rings"], times["golly"])
    # Nothing repeats before 10^11, so the whole run is tried only if a part of it looks promising.
    if times["counter32"] > times["golly"] / 10:
        row("counter32", "`auto`", f"10^12 {target}",
            f"{duration(times['counter32'])} for {count(part)}", False)
    else:
        faster("counter32", "`auto`", f"10^12 {target}", 1,
               bench.whole("counter32", "auto", 10**12)(), times["golly"])
