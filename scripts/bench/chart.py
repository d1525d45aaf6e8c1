"""Draws seconds against generations, on logarithmic axes, as SVG."""

import math
from collections.abc import Mapping
from xml.sax.saxutils import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 590, 50, 345
COLORS = ("#0b62d6", "#c2410c", "#6b7280")
TIMES = {-3: "1 ms", -2: "10 ms", -1: "100 ms", 0: "1 s", 1: "10 s", 2: "100 s", 3: "1000 s"}


def text(x: float, y: float, words: str, anchor: str, color: str = "#222") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">'
            f"{escape(words)}</text>")


def draw(title: str, curves: Mapping[str, Mapping[int, float]]) -> str:
    generations = sorted({n for curve in curves.values() for n in curve})
    logs = [math.log10(seconds) for curve in curves.values() for seconds in curve.values()]
    low, high = math.floor(min(logs)), math.ceil(max(logs))

    def x_of(n: int) -> float:
        share = math.log(n / generations[0]) / math.log(generations[-1] / generations[0])
        return LEFT + share * (RIGHT - LEFT)

    def y_of(log: float) -> float:
        return BOTTOM - (log - low) / (high - low) * (BOTTOM - TOP)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             text(LEFT, TOP - 24, title, "start"),
             text((LEFT + RIGHT) / 2, HEIGHT - 10, "generations", "middle")]
    for log in range(low, high + 1):
        parts += [f'<path d="M{LEFT} {y_of(log):.0f}H{RIGHT}" stroke="#ddd"/>',
                  text(LEFT - 8, y_of(log) + 5, TIMES.get(log, f"1e{log} s"), "end")]
    parts += [text(x_of(n), BOTTOM + 22, f"2^{n.bit_length() - 1}", "middle")
              for n in generations if n.bit_count() == 1]
    for color, (name, curve) in zip(COLORS, curves.items()):
        points = [(x_of(n), y_of(math.log10(curve[n]))) for n in sorted(curve)]
        line = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{color}"/>' for x, y in points]
        x, y = points[-1]
        offset, anchor = (10, "start") if max(curve) == generations[-1] else (-10, "end")
        parts.append(text(x + offset, y + 5, name, anchor, color))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'font-family="sans-serif" font-size="14">\n' + "\n".join(parts) + "\n</svg>\n")
