#!/usr/bin/env bats
# Writing a page. tests/browser opens them.
load ../support/cli
load ../support/wwtest

@test "a page needs no GL, is the same each time, and names no host" {
    cp "$PATTERNS/counter.vox" .
    __EGL_VENDOR_LIBRARY_FILENAMES=/nowhere succeeds_silently wwsim render counter.vox -n 3c -o a.html
    prints "a.html: a page of $((($(wc -c <a.html) + 999) / 1000)) kB from generation 114, which runs the circuit's logic"
    wwsim render counter.vox -n 3c --format html -o - 2>/dev/null | cmp - a.html
    # That is a name, from which nothing is fetched.
    is_equal "$(grep -aoE 'https?://[^"]*' a.html | sort -u)" http://www.w3.org/2000/svg
}

@test "a circuit with no logic runs cell by cell, and the summary says why" {
    soup soup.npy 4 20 20
    exits 0 wwsim render soup.npy -o a.html
    prints 'which runs cell by cell, since '
}

@test "what a page cannot do is refused, and nothing is written" {
    cp "$PATTERNS/xor.ww" .
    refuses 2 'are for pictures' wwsim render xor.ww --orbit 90 -o a.html
    refuses 2 'are for pictures' wwsim render xor.ww -o 'a{gen}.html'
    refuses 2 'are for a page' wwsim render xor.ww --key a=a -o a.png
    refuses 2 "'out' is not an input" wwsim render xor.ww --key a=out -o a.html
    refuses 2 'not an output bus' wwsim render xor.ww --text a --when out -o a.html
    refuses 2 'go together' wwsim render xor.ww --when out -o a.html
    refuses 2 '--clip leaves nothing' wwsim render xor.ww --clip z=5..6 -o a.html
    refuses 2 'past the end' wwsim render xor.ww --from 5 -n 4 -o a.html
    refuses 2 'too late for a page' wwsim render xor.ww -n 2^53 -o a.html
    ln -s xor.ww link.html
    refuses 2 'also an input' wwsim render xor.ww -o link.html
    script 'test t' 'run 2' 'cut 1,0,0' 'run 2' 'cut 1,0,0' 'expect heads 0'
    refuses 2 'no wire to cut' wwsim render a.wwtest -o a.html
    folder_holds a.wwtest link.html wire.ww xor.ww
}

@test "a circuit too large for a page is refused, and its failure keeps the other artifacts" {
    { echo 'x = 10000, y = 1001, rule = WireWorld' && printf '10000C$%.0s\n' {1..1001} && echo '!'; } >large.rle
    refuses 2 '10010000 cells are too many for a page, whose limit is 10000000' wwsim render large.rle -o a.html
    sed -i '1s/1001/700/; 702,1002d' large.rle
    refuses 2 'too dense for a page' wwsim render large.rle -o a.html
    script 'test t' 'run 2^53' 'expect heads 1'
    exits 1 wwsim test --artifacts kept
    prints 'no page: generation 9007199254740992 is too late'
    folder_holds a.wwtest kept/1-a-2-t.actual.ww kept/1-a-2-t.diff.png kept/1-a-2-t.vcd large.rle wire.ww
}
