"""Usage: game.py CYCLES. Prints the presses of a game of blocks.c, as options for wwsim.

The tests, the film and the benchmark all play this game. It lasts for 10^6 cycles, and scores 28.
"""

import sys

FIRST_CYCLE = 4500
CYCLES_A_MOVE = 1500  # enough to draw it, and so few that no piece falls by itself
BUTTONS = {"l": "left", "r": "right", "u": "up", "d": "down", "s": "space"}
# A word for each piece. A full stop is a pause.
MOVES = """
drrrdrds. drdds. drrdds. drrrdrds. dllldds. dldds. dllldlds... durrdrrds. duuudrrrdrds. dlldds...
dllldds. drdds... drdds. duuldllds. durrdrds. duldds... drrrdrds. durdds... dllldds... dldds.
durdds. dllldds... duuudrrrdrrds... duudds. ddds. dulldlllds... durrdrds. dulldds. dulldlds...
duuudrrrdrrds... drrrdrds. duurdrds. dudds. durrdds. dllldds... dllldds. drrrdrds. ddds. drrrdrds.
dllldds... drdds. duuldds. dulldllds... dulldlds... duurdrrrds. ddds... duuudrrds... dulldds.
dllldlds... durrdrds... duldds. duuudllds. dulldllds. duuudlds. duuudrrrdrrds... drdds.
duurdrrrds... dudds. durrdds. dulldlllds... durrdrrds... dllldds. dlldds. duuudds. duuudrrds...
drrrdds. duuldlds. durdds. durrdrrds... drrrdrds. dulldllds...
"""

for number, move in enumerate("".join(MOVES.split())):
    cycle = FIRST_CYCLE + number * CYCLES_A_MOVE
    if move in BUTTONS and cycle < int(sys.argv[1]):
        print(f"--pulse={BUTTONS[move]}@{cycle}c")
