// WebAssembly's memory takes no advice.
#pragma once

#define madvise(start, size, advice) ((void)0)
