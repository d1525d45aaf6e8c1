"""Usage: screenshot.py ADDER.html PICTURE.png. The manual's picture of a page, during a sum."""

import sys
import time

from browser import Browser

with Browser() as browser:
    browser.resize(960, 540)
    browser.load(sys.argv[1])
    browser.run("""
        for (const [name, value] of [["a", 9], ["b", 5]])
            document.querySelector(`[name=${name}]`).value = value;
        for (let row = 0; row < 12; row++) {
            document.getElementById("send").click();
            await wwsim.step(16);
        }""")
    time.sleep(1)
    while browser.run("return document.getElementById('picture').ariaBusy") == "true":
        time.sleep(1)
    browser.save_screenshot(sys.argv[2])
