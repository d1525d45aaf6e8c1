#include "cli/interrupt.h"

#include "os/output.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static atomic_bool deferring;
static atomic_int pending_signal;
static _Atomic int64_t pending_since;

static void on_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t milliseconds = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (deferring && !pending_signal) {
        pending_since = milliseconds;
        pending_signal = number;
    }
    // timeout(1) and some CI runners signal twice at once. Only a later signal means "now".
    if (deferring && milliseconds - pending_since < 500)
        return;
    output_remove_temporaries();
    _exit(EXIT_SIGNAL + number);
}

static void on_exhaustion(void)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&dying))
        pause();
    output_remove_temporaries();
    fputs("wwsim: error: out of memory\n", stderr);
    _exit(EXIT_SYSTEM);
}

void interrupt_install(void)
{
    const struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) // as under nohup
        sigaction(SIGHUP, &stop, NULL);
    // These two become ordinary write errors.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    memory_on_exhaustion(on_exhaustion);
}

void interrupt_defer(void)
{
    deferring = true;
}

bool interrupt_pending(void)
{
    return pending_signal != 0;
}

ExitCode interrupt_exit_code(void)
{
    return (ExitCode)(EXIT_SIGNAL + pending_signal);
}
