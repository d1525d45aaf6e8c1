// One HTML file that runs a circuit in a browser.
//
//     the program                        the page
//     page.c ---- manifest.c (JSON) ---> script/   controls, and a worker thread
//        |                                  |
//        +------- pack/ (bytes) -------> wasm/     calls into C, as WebAssembly:
//        |                                  +-- player/   graph engine and logic, in the worker
//     extraction.c                          +-- render/   the ray caster, on WebGL 2
//
// The build joins page.html, page.css, the scripts and the WebAssembly into a template. A page is
// that template, and after it the circuit's data, compressed and in Base64. So no name from a
// circuit is ever parsed as HTML.
#pragma once

#include "page/options.h"
#include "sim/sim.h"

enum {
    PAGE_MOST_CELLS = 10 * 1000 * 1000, // wire and scenery
    PAGE_MOST_BRICKS = 1 << 19,
    PAGE_MOST_CONTACTS = 25 * 1000 * 1000, // between two cells of wire
    PAGE_MOST_STIMULI = 1000 * 1000,
};

// A script counts exactly up to 2^53, and this leaves room to run on.
#define PAGE_LAST_START (UINT64_C(1) << 52)

typedef struct {
    uint64_t bytes;
    bool has_logic;
    Error obstacle; // why it has none
} PageSummary;

// Fails, as an error of the input, if it is more than a page can hold.
bool page_check_size(const Circuit *circuit, size_t stimuli, uint64_t generation, Error *error);
// The page starts from the Sim's present state, and has the stimuli that lie ahead. The Sim may be
// advanced.
bool page_write(Sim *sim, const PageOptions *options, const char *path, PageSummary *summary,
                Error *error);
