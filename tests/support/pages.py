"""What the tests in a browser share. They use a page as a person or a script would."""

import io
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy
from PIL import Image
from selenium.webdriver import ActionChains

sys.path.append(str(Path(__file__).parents[2] / "scripts/page"))
from browser import Browser  # noqa: E402


def wwsim(*arguments):
    return subprocess.run(["wwsim", *map(str, arguments)], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def stepped(circuit, *options):
    """The cells that an engine gives which the page does not have."""
    wwsim(circuit, *options, "--engine", "simd", "-q", "-o", "stepped.npy")
    return numpy.load("stepped.npy")


def traced(circuit, *options):
    return json.loads(wwsim("trace", circuit, *options, "--engine", "simd", "--json"))["fires"]


def same(actual, expected):
    assert numpy.all(actual == expected), f"{actual!r} is not {expected!r}"


def eventually(read, expected=True):
    deadline = time.monotonic() + 90
    while (actual := read()) != expected:
        assert time.monotonic() < deadline, f"{actual!r} never became {expected!r}"
        time.sleep(0.02)


def difference(a, b):
    """The share of the pixels that are clearly unlike."""
    return (numpy.abs(a.astype(int) - b).max(axis=2) > 24).mean()


class Page(Browser):
    """A test fails if the page has logged an error. Most need no picture, and are quicker so."""

    def __init__(self, path=None, picture=False, size=(900, 600), is_phone=False):
        super().__init__(*[] if picture else ["--disable-3d-apis"])
        self.resize(*size, is_phone)
        self.path = path

    def __enter__(self):
        try:
            if self.path:
                self.load(self.path)
        except BaseException:
            self.quit()
            raise
        return self

    def __exit__(self, *failure):
        try:
            errors = [line["message"] for line in self.get_log("browser")
                      if line["level"] == "SEVERE" or "INVALID" in line["message"]]
        finally:
            self.quit()
        assert not errors, errors

    def find(self, selector):
        return self.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".map(element => element.textContent)", selector)

    def shows(self, selector, *texts):
        eventually(lambda: self.texts(selector), list(texts))

    def click(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def keys(self, *keys):
        ActionChains(self, duration=0).send_keys(*keys).perform()

    def touch(self, kind, *places):
        self.execute_cdp_cmd("Input.dispatchTouchEvent", {
            "type": kind,
            "touchPoints": [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]})

    def step(self, generations):
        return self.run("return wwsim.step(arguments[0])", generations)

    def refusal(self, script):
        return self.run(f"try {{ await {script} }} catch (error) {{ return error.message }}")

    @property
    def generation(self):
        return self.run("return wwsim.generation")

    def cells(self, like):
        x, y, z, state = numpy.array(self.run("return [...await wwsim.cells()]")).reshape(-1, 4).T
        cells = numpy.zeros_like(like)
        cells[z, y, x] = state
        return cells

    def has_cells(self, expected):
        same(self.cells(expected), expected)
        same(self.run("return wwsim.heads"), (expected == 1).sum())

    def picture(self):
        png = self.run("const blob = await new Promise(done => picture.toBlob(done));"
                       "return [...new Uint8Array(await blob.arrayBuffer())]")
        return Image.open(io.BytesIO(bytes(png))).convert("RGB")

    def glance(self):
        """So small that it is the same for a draft as for the finished picture."""
        return numpy.array(self.picture().resize((20, 15), Image.BOX))

    def looks_like(self, circuit, *options):
        """That is, like what `render` draws with the same options."""
        def unlike():
            eventually(lambda: self.find("#picture").get_attribute("aria-busy"), "false")
            shown = numpy.array(self.picture())
            height, width, _ = shown.shape
            wwsim("render", circuit, *options, "--size", f"{width}x{height}", "--samples",
                  self.find("#picture").get_attribute("data-samples"), "-q", "-o", "drawn.png")
            drawn = numpy.array(Image.open("drawn.png").convert("RGB"))
            # A page's caption and legend are not in its picture.
            return max(difference(shown[20:-20], drawn[20:-20]) - 0.001, 0)

        eventually(unlike, 0)
