#!/usr/bin/env bats
# A page in Chromium, used by its controls.
load ../support/cli
load ../support/wwtest

# It counts the cycles in which `up` is down, on a matrix and a lamp, and prints a letter for each.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >count.v <<'END'
module count (input clk, input up, input [3:0] add, output reg [3:0] n = 0,
              output odd, output [7:0] char, output print);
  always @(posedge clk) n <= n + up + add;
  assign odd = n[0], print = up, char = "a" + n;
endmodule
END
    printf '%s\n' 'wwsim design 1' 'part cpu count.v' 'part bar matrix 4x1' 'part led lamp' \
        'input up -> cpu.up' 'input add -> cpu.add' 'link cpu.n -> bar.data' 'link cpu.odd -> led.on' \
        'output n <- cpu.n' 'output char <- cpu.char' 'output print <- cpu.print' 'key up up' >count.wwd
    wwsim build -q count.wwd -o count.vox
    wwsim render count.vox --key r=up -q -o count.html
    export COUNT=$PWD/count
}

@test "without WebGL a page says so, and adds two numbers" {
    wwsim render "$PATTERNS/adder4.vox" --speed 100 -q -o adder.html
    python <<'END'
from pages import *
with Page("adder.html") as page:
    assert "no WebGL 2" in page.find("#notice").text
    page.find("[name=a]").send_keys("9")
    page.find("[name=b]").send_keys("0x15")
    page.click("#send")
    page.shows("#input-error", "b: 0x15 does not fit in 4 bits")
    page.find("[name=b]").clear()
    page.find("[name=b]").send_keys("5")
    # Inputs wait for a multiple of the spacing, which is 8.
    page.click("#step", "#step", "#send", "button.port")
    page.shows("#generation", "2")
    page.shows("button.waiting", "cin")
    page.click("#play")
    page.shows("[name=s]", "15")
    page.shows(".reading small", "at 181")
    page.click("#play")
    page.shows("#play-text", "Play")

    page.click("#reset")
    page.shows("#generation, #heads, [name=s]", "0", "0", "0")
    page.click("#notice")
    page.keys("nnnb--")
    page.shows("#generation, #speed-value", "200 gen/s", "2")
    page.keys(" ")
    eventually(lambda: page.generation > 20)
END
}

@test "keys, buttons and held inputs drive a machine, whose displays light up" {
    python <<'END'
import os
from selenium.webdriver import Keys
from pages import *
count = os.environ["COUNT"]
timing = json.loads(wwsim("info", count + ".vox", "--json"))["timing"]
cycle = timing["cycle"]

def counts(n, text):
    page.step(8 * cycle + timing["latency"] // cycle * cycle)
    page.shows("output[name=n], #text-list", text, str(n))
    lit = page.run("return [...document.querySelectorAll('figure rect')].map(r => +r.matches('.lit'))")
    same(lit, [int(bit) for bit in f"{n:04b}{n % 2}"])

with Page(count + ".html") as page:
    page.step(3)
    page.keys(Keys.UP, "r")
    page.click("button.port")
    counts(3, "abc")

    ActionChains(page).key_down(Keys.UP).perform()
    page.step(4 * cycle)
    ActionChains(page).key_up(Keys.UP).perform()
    counts(7, "abcdefg")
    start = page.generation // cycle + 1
    page.find("[name=add]").send_keys("3")
    page.click("[aria-label='hold add']", "#next-cycle", "#next-cycle")
    eventually(lambda: page.generation, (start + 1) * cycle + 3)
    page.click("[aria-label='hold add']")
    counts(13, "abcdefg")

    # Going back repeats all that was pressed.
    end = page.generation
    page.click("#back")
    eventually(lambda: page.generation, end - 1)
    held = 9 + timing["latency"] // cycle
    page.has_cells(stepped(count + ".vox", "--pulse", "up@1c..3c", "--pulse", f"up@{held}c..{held + 3}c",
                           "--pulse", f"add=3@{start}c..{start + 1}c", "-n", end - 1))
    page.shows("#text-list", "abcdefg")
    # R is the circuit's, so resetting takes Shift.
    ActionChains(page).key_down(Keys.SHIFT).send_keys("r").key_up(Keys.SHIFT).perform()
    page.shows("#generation, #text-list", "0", "")
END
}

@test "at a phone's width all fits, and a finger holds an input down" {
    python <<'END'
import os
from pages import *
with Page(os.environ["COUNT"] + ".html", size=(320, 1400), is_phone=True) as page:
    same(page.run("return [innerWidth, document.documentElement.scrollWidth]"), [320, 320])
    cycle = json.loads(wwsim("info", os.environ["COUNT"] + ".vox", "--json"))["timing"]["cycle"]
    box = page.find("button.port").rect
    page.touch("touchStart", (box["x"] + 20, box["y"] + 20))
    page.shows("button.port.firing .name", "up")
    same(page.step(2 * cycle)["up"], [0, cycle, 2 * cycle])
    page.touch("touchEnd")
    eventually(lambda: page.step(cycle)["up"], [])
END
}

@test "a failure's page shows the report, and goes to where the test went wrong" {
    script 'test <i>late' 'pulse in' 'run 2' 'cut 4,2,0' 'run 30' 'expect out fires at 5' \
        'table rows' 'latency 5' 'every 3' 'in in2 -> out' '1 0 -> 1' '0 1 -> 1' '1 1 -> 1' \
        'test long' 'run 1e12' 'pulse in' 'run 3' 'expect heads 0'
    exits 1 wwsim test --artifacts kept
    python <<'END'
from pages import *
late, long, rows = (next(Path("kept").glob(f"*{name}.html")) for name in ("late", "long", "rows"))
with Page(late) as page:
    page.shows("#caption", "<i>late")
    assert "expected out fires at 5" in page.find("#report-text").text
    page.click("#to-failure")
    page.shows("#generation, #heads", "5", "0")
    page.keys("+" * 6)
    page.click("#play")
    page.shows("#play-text, #generation", "Play", "32")

    page.load(rows)
    page.shows("#caption, #to-failure", "rows, row 2: in=0 in2=1 -> out=1", "Go to the failure, at 8")
    same(page.step(9), {"in": [6], "out": [5, 11], "in2": [3, 6], "out2": [8, 11]})

    page.load(long)
    page.click("#to-failure")
    page.shows("#generation, #heads", "1,000,000,000,003", "1")
END
}
