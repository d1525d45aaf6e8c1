"""Usage: stopwatch.py PAGE.html GENERATIONS LATENCY.

Prints as JSON the seconds that a page takes to load and then to step so far, and the ports that
fire LATENCY generations after that.
"""

import json
import sys

from browser import Browser

with Browser() as browser:
    browser.resize(1280, 720)
    browser.load(sys.argv[1])
    print(json.dumps(browser.run("""
        const loading = performance.now() / 1000;
        await wwsim.step(arguments[0]);
        const stepping = performance.now() / 1000 - loading;
        await wwsim.step(arguments[1] - 1);
        const fires = await wwsim.step(1);
        return {loading, stepping, fired: wwsim.ports.filter((port) => fires[port].length)};
        """, int(sys.argv[2]), int(sys.argv[3]))))
