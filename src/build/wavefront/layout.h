// Gives each node a lane, and wires it to the lanes of its inputs, in the schedule's order.
#pragma once

#include "build/product.h"
#include "build/wavefront/field.h"
#include "build/wavefront/schedule.h"

typedef struct {
    Spot at;
    int32_t first, last; // planes; one that is never closed has INT32_MAX as its last
} Lane;

typedef struct {
    Field field;
    Lane *lanes;          // of each node
    ARRAY(int32_t) folds; // planes between which and the next only lanes run
} Layout;

// It makes room for `legs` - 1 folds. Free `layout` whatever the result.
bool layout_create(Layout *layout, const Logic *logic, const NodeSchedule *schedule, int32_t legs,
                   const Product *product, Error *error);
void layout_free(Layout *layout);
