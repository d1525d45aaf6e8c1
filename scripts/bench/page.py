"""The section on the HTML page, in Chromium, beside Icarus on the source of its circuit."""

from built import FIBONACCI
from machine import compile_icarus
from measure import Bench, interleave, run
from report import duration, faster, row

CYCLES = 10_000
ICARUS_CYCLES = 100_000


def page(bench: Bench) -> None:
    if not FIBONACCI[0].exists():
        row("fibonacci.v", "the page", "", f"not measured: there is no {FIBONACCI[0]}", None)
        return
    circuit, html = bench.folder / "fibonacci.vox", bench.folder / "fibonacci.html"
    run([bench.wwsim, "build", *FIBONACCI, "--top", "fibonacci", "-o", circuit])
    run([bench.wwsim, "render", circuit, "-o", html])
    size = html.stat().st_size
    row("fibonacci.v", "the page", "at most 2 MB", f"{size / 1e6:.2f} MB", size <= 2e6)

    timing = run([bench.wwsim, "info", circuit, "--json"]).summary["timing"]
    expected = int(run(compile_icarus(bench, CYCLES)).output.split()[0])
    icarus = compile_icarus(bench, ICARUS_CYCLES)
    loading = []

    def in_browser() -> float:
        # Debian's own Python, which has Selenium.
        result = run(["/usr/bin/python3", "-B", "scripts/page/stopwatch.py", html,
                      CYCLES * timing["cycle"], timing["latency"]]).summary
        if sum(1 << bit for bit in range(8) if f"value[{bit}]" in result["fired"]) != expected:
            raise SystemExit("the page has ended with another value than Icarus")
        loading.append(result["loading"])
        return float(result["stepping"])

    times = interleave({"ours": in_browser, "icarus": lambda: run(icarus).seconds}, 3)
    faster("fibonacci.v", "the page", f"{CYCLES:,} cycles before Icarus's {ICARUS_CYCLES:,}", 1,
           times["ours"], times["icarus"])
    row("fibonacci.v", "the page", "no target: from opening it to its first picture",
        duration(sorted(loading)[1]), None)
