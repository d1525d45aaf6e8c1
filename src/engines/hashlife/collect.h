// Garbage collection: mark and compact.
#pragma once

#include "engines/hashlife/store.h"

// Keeps the roots, whose numbers it updates. With `keeps_results` it also keeps the results that
// have been reused since the last collection, the smallest squares first, until the store is half
// full.
bool store_collect(Store *store, NodeId *roots, size_t count, bool keeps_results, Error *error);
