#!/usr/bin/env bats
# A page in Chromium, driven by a script: it gives the reference's cells and firings.
load ../support/cli
load ../support/wwtest

@test "a page steps a soup as the rule says, in each neighbourhood" {
    soup soup.npy 9 17 20
    for neighborhood in 6 18 26; do
        wwsim render soup.npy --neighborhood $neighborhood -q -o $neighborhood.html
    done
    python <<'END'
import grids
from pages import *
with Page() as page:
    for neighborhood in 6, 18, 26:
        page.load(f"{neighborhood}.html")
        cells = numpy.load("soup.npy")
        for generations in 0, 1, 2, 37:
            page.step(generations)
            cells = grids.step(cells, generations, neighborhood)
            page.has_cells(cells)
        same(page.generation, 40)
END
}

@test "the calls of a script are those of Python" {
    wwsim render "$PATTERNS/xor.ww" -q -o xor.html
    wwsim render "$PATTERNS/adder4.vox" -q -o adder.html
    python <<'END'
from pages import *
with Page("xor.html") as page:
    same(page.run("wwsim.pulse('a', 'b', 'a'); return [wwsim.generation, wwsim.heads]"), [0, 2])
    same(page.step(12), {"a": [0], "b": [0], "out": []})
    same(page.run("wwsim.pulse('a'); return wwsim.step(9)"), {"a": [12], "b": [], "out": [21]})
    same(page.step(1), {"a": [], "b": [], "out": []})
    # Calls that are not awaited keep their order.
    same(page.run("wwsim.reset(); wwsim.step(5); wwsim.pulse('b'); return wwsim.step(20)"),
         {"a": [], "b": [5], "out": [14]})
    same(page.refusal("wwsim.pulse('a', 'c')"), "there is no port 'c'")
    same(page.refusal("wwsim.step(-1)"), "-1 is not a number of generations")
    same(page.run("return [wwsim.generation, wwsim.heads]"), [25, 0])

    page.load("adder.html")
    fires = page.run("wwsim.pulse({a: 9}, 'b=0b101', 'cin'); return wwsim.step(200)")
    same([fires[f"s{bit}"] for bit in range(5)], [[173]] * 4 + [[]])
    same(page.refusal("wwsim.pulse('a=16')"), "a: 16 does not fit in 4 bits")
END
}

@test "a computer runs as its logic, and as cells after a pulse off the clock" {
    wwsim build -q "$PATTERNS/primes.v" -o primes.vox
    exits 0 wwsim render primes.vox -n 1001 -o primes.html
    prints "runs the circuit's logic"
    python <<'END'
from pages import *
cycle = json.loads(wwsim("info", "primes.vox", "--json"))["timing"]["cycle"]
end = 40 * cycle + 17
with Page("primes.html") as page:
    same(page.generation, 1001)
    fires = traced("primes.vox", "-n", end)
    same(page.step(end - 1001), {port: [g for g in fires[port] if g >= 1001] for port in fires})
    assert fires["found"]
    page.has_cells(stepped("primes.vox", "-n", end))
    page.run("wwsim.pulse('found')")
    page.step(20 * cycle)
    page.has_cells(stepped("primes.vox", "--pulse", f"found@{end}", "-n", end + 20 * cycle))

    # The page answers while the worker is at a step that would take years.
    page.run("window.long = wwsim.step(2 ** 50).catch(error => error.message)")
    eventually(lambda: page.generation > 10000 * cycle)
    page.click("#play")
    same(page.run("return long"), "the step was interrupted by the controls")
END
}

@test "a memory in a bank runs as words, and has the right cells within a cycle" {
    cat >ram.v <<'END'
module ram(input clk, output reg [3:0] word = 0);
  (* ram_style = "block" *) reg [3:0] words[0:7];
  reg [2:0] at = 0;
  integer i;
  initial for (i = 0; i < 8; i = i + 1) words[i] = i;
  always @(posedge clk) begin at <= at + 1; word <= words[at]; words[at ^ 3'd5] <= ~word; end
endmodule
END
    wwsim build -q ram.v -o ram.vox
    is_equal "$(summary .memories.words.storage info ram.vox)" banks
    exits 0 wwsim render ram.vox -o ram.html
    prints "runs the circuit's logic"
    python <<'END'
from pages import *
cycle = json.loads(wwsim("info", "ram.vox", "--json"))["timing"]["cycle"]
with Page("ram.html") as page:
    for generations in 20 * cycle + cycle // 2, 20 * cycle:
        page.step(generations)
        page.has_cells(stepped("ram.vox", "-n", page.generation))
END
}

@test "a page gives the pulses of --pulse, and those and the edits of a test" {
    wwsim render "$PATTERNS/counter.vox" --pulse tick@1c..3c --pulse tick@9c.. -n 2c -q -o counter.html
    script 'test t' 'pulse in' 'pulse in2' 'run 2' 'cut 4,2,0' 'run 6' 'wire 4,2,0' 'pulse in' 'run 5' 'expect heads 1'
    wwsim render a.wwtest -q -o test.html
    PATTERNS=$PATTERNS python <<'END'
import os
from pages import *
with Page("counter.html") as page:
    page.step(12 * 38 + 5)
    page.has_cells(stepped(os.environ["PATTERNS"] + "/counter.vox", "--pulse", "tick@1c..3c",
                           "--pulse", "tick@9c..", "-n", 14 * 38 + 5))
    page.load("test.html")
    for _ in range(2):
        same(page.step(20), {"in": [0, 8], "out": [13], "in2": [0], "out2": [5]})
        page.run("await wwsim.reset()")
END
}

@test "names stay text, and a page asks for nothing" {
    local name='</script><img/src=x/onerror=alert(1)>&amp;é'
    draw '<b>.ww' "port $name 0,0,0" 'port __proto__ 3,0,0' '####'
    wwsim render '<b>.ww' --labels -q -o names.html
    NAME=$name python <<'END'
import os
from pages import *
name = os.environ["NAME"]
with Page("names.html", picture=True, size=(320, 400)) as page:
    same(page.title, "<b>.ww")
    page.shows("#inputs .name", name, "__proto__")
    page.shows(".label", name, "__proto__")
    same(page.run("wwsim.pulse(arguments[0]); return Object.entries(await wwsim.step(3))", name),
         [[name, [0]], ["__proto__", [3]]])
    same(page.texts("img, b:not([id])"), [])
    same(page.run("return performance.getEntriesByType('resource')"), [])
END
}

@test "a page works in a sandboxed frame, and one that is cut short says so" {
    wwsim render "$PATTERNS/adder4.vox" -q -o adder.html
    head -c -300 adder.html >short.html
    echo '<iframe sandbox="allow-scripts" src="adder.html#play" width="800" height="500"></iframe>' >blog.html
    python <<'END'
from pages import *
with Page() as page:
    page.get(Path("blog.html").resolve().as_uri())
    page.switch_to.frame(0)
    page.run("await wwsim.ready")
    eventually(lambda: page.generation > 2)
    page.find("[name=a]").send_keys("7\n")
    eventually(lambda: page.run("return wwsim.heads") > 0)
    page.step(200)
    page.shows("[name=s]", "7")

    page.get(Path("short.html").resolve().as_uri())
    page.shows("#notice", "The circuit cannot be run: the file is damaged or not complete.")
    same(page.refusal("wwsim.ready"), "the file is damaged or not complete")
END
}
