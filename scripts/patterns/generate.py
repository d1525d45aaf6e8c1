"""Usage: generate.py WWSIM FOLDER. Remakes the circuits of patterns/ that are not drawn by hand."""

import subprocess
import sys
from pathlib import Path

import arithmetic
import display
import rover
from wavefront import Board

MADE_BY = "Made by scripts/patterns/generate.py."


def main() -> None:
    wwsim, folder = sys.argv[1], Path(sys.argv[2])

    def save_vox(name: str, content: bytes, *options: str) -> None:
        subprocess.run([wwsim, "-", "-q", "-o", folder / name, *options], input=content, check=True)

    def save(name: str, about: str, design: tuple[Board, str]) -> None:
        board, test = design
        text = board.to_ww(f"{about}\n{MADE_BY}")
        if name.endswith(".ww"):
            (folder / name).write_text(text)
        else:
            save_vox(name, text.encode())
        (folder / name).with_suffix(".wwtest").write_text(
            f"// {MADE_BY}\ncircuit {name}\n{test}")

    save("full-adder.ww", "Adds three bits, with three XOR and two AND-NOT gates.",
         arithmetic.adder(1))
    save("adder4.vox", "", arithmetic.adder(4))
    save("counter.vox", "", arithmetic.counter(4))
    save("multiplier.vox", "", arithmetic.multiplier(8))
    for model, wiring, ports in (("rover.vox", rover.harness(), rover.PORTS),
                                 ("rugged-rover.vox", rover.rugged_harness(), rover.RUGGED_PORTS)):
        save_vox(model, rover.vox(wiring), "--timing=cycle=8",
                 *(f"--port={name}={x},{y},{z}:out" for name, (x, y, z) in ports.items()))
    save_vox("seven-segment.vox", display.vox(), "--timing=spacing=3",
             *(f"--port={name}={x},{y},{z}:in" for name, (x, y, z) in display.PORTS.items()))
    for drawing in sorted(Path(__file__).parent.glob("*.ww")):
        save_vox(drawing.with_suffix(".vox").name, drawing.read_bytes())
    # Like all that is built from Verilog, its cells depend on the version of Yosys.
    if (folder / "scout.v").exists():
        places = [f"--at={name}={x},{y},{z}" for name, (x, y, z) in rover.SCOUT_PORTS.items()]
        subprocess.run([wwsim, "build", folder / "scout.v", "--survive", "--inside", "-", *places,
                        "-o", folder / "scout.vox"], input=rover.scout_vox(), check=True)


if __name__ == "__main__":
    main()
