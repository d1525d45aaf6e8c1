// WebAssembly cannot jump out of a call. No page enters a Rescue, so these are never reached.
#pragma once

typedef int jmp_buf[1];

#define longjmp(place, value) __builtin_trap()
