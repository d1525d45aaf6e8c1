#include "page/wasm/calls.h"

#include "os/clock.h"
#include "os/resources.h"

// The script supplies these.
_Noreturn void script_throw(const char *message);
double script_milliseconds(void);

Package page_package;
Unpacker page_rest;
Error page_error;

void require(bool succeeded)
{
    if (!succeeded)
        script_throw(page_error.message);
}

static void throw_out_of_memory(void)
{
    script_throw("out of memory");
}

// The script fills it with the bytes for the next call.
EXPORT(void *, allocate, size_t bytes)
{
    memory_on_exhaustion(throw_out_of_memory);
    return memory_resize(NULL, bytes, 1);
}

EXPORT(void, release, void *block)
{
    free(block);
}

EXPORT(void, open_package, const uint8_t *bytes)
{
    page_rest = (Unpacker){bytes};
    require(unpack_package(&page_rest, &page_package, &page_error));
}

// The rest stands in for the operating system.

int clock_gettime(clockid_t clock, struct timespec *now)
{
    const double seconds = script_milliseconds() / 1000;
    *now = (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    return 0;
}

// A browser does not say, so only an allocation that fails can tell.
Resources resources_available(void)
{
    return (Resources){1, UINT64_MAX};
}
