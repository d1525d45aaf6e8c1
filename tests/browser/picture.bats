#!/usr/bin/env bats
# A page's picture in Chromium is the one that `render` draws.
load ../support/cli

@test "a page starts from the shot of its options, and follows the cells and a test's cuts" {
    cp "$PATTERNS"/rover.* "$PATTERNS"/adder4.vox .
    printf '%s\n' 'circuit rover.vox' 'test t' 'run 9' 'cut 0,0,0..30,12,30' 'run 3' 'expect heads 0' >cut.wwtest
    python <<'END'
from pages import *
with Page(picture=True, size=(240, 400)) as page:
    for circuit, shot in (
            ("rover.vox", "--clip z=0..8 --camera 40,35 --light 200,30:4060ff --light 4,-3,20:ffc080"),
            ("adder4.vox", "--pulse a=9 --ortho --zoom 9 --look-at 8,3,1 --background white --color-by activity"),
            ("cut.wwtest", "--no-scenery")):
        wwsim("render", circuit, *shot.split(), "-q", "-o", "page.html")
        page.load("page.html")
        page.step(12)
        page.looks_like(circuit, *shot.split(), "-n", 12)
    page.click("#reset")
    page.looks_like(circuit, *shot.split(), "-n", 0)
END
}

@test "the keyboard, the mouse and fingers move the camera, and a lost context comes back" {
    cp "$PATTERNS/xor3d.ww" .
    wwsim render xor3d.ww --camera 20,30 --look-at 2,2,2 --distance 40 -q -o page.html
    python <<'END'
from selenium.webdriver import Keys
from pages import *

def looks_like(options):
    page.looks_like("xor3d.ww", "--look-at", "2,2,2", "--distance", 40, *options.split())

def changes(action):
    action()
    eventually(lambda: difference(page.glance(), first) > 0.02)
    page.keys(Keys.HOME)
    eventually(lambda: difference(page.glance(), first), 0)

def swipe(*fingers):
    page.touch("touchStart", *[start for start, _ in fingers])
    page.touch("touchMove", *[end for _, end in fingers])
    page.touch("touchEnd")

with Page("page.html", picture=True, size=(240, 400)) as page:
    canvas = page.find("#picture")
    looks_like("--camera 20,30")
    first = page.glance()
    changes(lambda: page.keys(Keys.RIGHT * 3))
    changes(lambda: page.keys(Keys.PAGE_UP * 2))
    changes(lambda: page.keys("x{{{{{{"))
    changes(lambda: ActionChains(page, duration=0).drag_and_drop_by_offset(canvas, 60, 20).perform())
    changes(lambda: page.execute_cdp_cmd("Input.dispatchMouseEvent", {
        "type": "mouseWheel", "x": 120, "y": 100, "deltaX": 0, "deltaY": -300}))
    changes(lambda: swipe(((60, 100), (140, 120))))
    changes(lambda: swipe(((100, 100), (60, 100)), ((130, 100), (170, 100))))

    page.keys("kk")
    page.shows("#legend > span", "layer 0" + str(json.loads(wwsim("info", "xor3d.ww", "--json"))["size"][2] - 1))
    page.keys("kkk")
    page.run("const loser = picture.getContext('webgl2').getExtension('WEBGL_lose_context');"
             "picture.addEventListener('webglcontextlost', () => setTimeout(() => loser.restoreContext()));"
             "const restored = new Promise(done => picture.addEventListener('webglcontextrestored', done));"
             "loser.loseContext(); await restored")
    looks_like("--camera 20,30")
END
}
