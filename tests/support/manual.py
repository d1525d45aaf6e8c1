"""Usage: manual.py PAGE. Runs the page's fenced examples in order, in the current folder.

`sh` and `python` must succeed, `console` is a command and its exact output, and a block with
`file=NAME` is saved.
"""

import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"^```([^\n]+)\n(.*?)^```$", Path(sys.argv[1]).read_text(), re.M | re.S)
commands = 0
for kind, text in blocks:
    if " file=" in kind:
        Path(kind.split("=")[1]).write_text(text)
    elif kind == "sh":
        subprocess.run(["bash", "-exo", "pipefail", "-c", text], check=True)
        commands += 1
    elif kind == "python":
        subprocess.run([sys.executable, "-B", "-c", text], check=True)
        commands += 1
    elif kind == "console":
        command, expected = text.removeprefix("$ ").split("\n", 1)
        actual = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True).stdout
        assert actual == expected, f"{command} printed:\n{actual}"
        commands += 1
assert commands, "the page has no example"
