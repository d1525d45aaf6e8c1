// The wire that has been laid, as a stack of cells. A net is the tree of wire that one source
// feeds, and a cell's age is how long after that source it fires.
#pragma once

#include "synth/route/space.h"

typedef struct {
    Vec3 at;
    uint32_t net;
    int64_t age;
    size_t previous; // the same net's cell below it on the stack, plus one; or 0
} NetCell;

typedef struct {
    ARRAY(NetCell) cells;
    size_t *newest; // of each net: its topmost cell, plus one; or 0
    Map places;     // a position -> the cell that was last laid there, plus one
} Nets;

Nets nets_create(size_t count);
void nets_free(Nets *nets);
bool nets_push(Nets *nets, uint32_t net, Vec3 at, int64_t age, Error *error);
Vec3 nets_pop(Nets *nets);

// Whether new wire at `at` would fire one generation after `parent` and leave the net's timing as
// it is. `touched` is how many wire cells it would touch, all of which must be of that net.
bool nets_may_branch(const Nets *nets, const NetCell *parent, Vec3 at, uint32_t touched);
