#include "cli/interrupt.h"

#include "os/output.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static atomic_bool deferring, from_terminal;
static atomic_int pending_signal;
static _Atomic int64_t pending_since;
static void (*_Atomic last_duty)(void);

static void tidy_up(void)
{
    void (*const tidy)(void) = last_duty;
    if (tidy)
        tidy();
    output_remove_temporaries();
}

// A shell that has had the same Ctrl-C ends its loop or script only if its child died by the
// signal. An exit code tells it that the child has dealt with the matter.
static void die_by(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
}

static void on_signal(int number, siginfo_t *origin, void *context)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t milliseconds = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    const bool by_terminal = origin->si_code == SI_KERNEL;
    if (deferring && !pending_signal) {
        pending_since = milliseconds;
        from_terminal = by_terminal;
        pending_signal = number;
        sinks_stop_waiting();
    }
    // timeout(1) and some CI runners signal twice at once. Only a later signal means "now".
    if (deferring && milliseconds - pending_since < 500)
        return;
    tidy_up();
    if (by_terminal)
        die_by(number);
    _exit(EXIT_SIGNAL + number);
}

static void on_exhaustion(void)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&dying))
        pause();
    tidy_up();
    fputs("wwsim: error: out of memory\n", stderr);
    _exit(EXIT_SYSTEM);
}

void interrupt_install(void)
{
    const struct sigaction stop = {.sa_sigaction = on_signal, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) // as under nohup
        sigaction(SIGHUP, &stop, NULL);
    // These two become ordinary write errors.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    memory_on_exhaustion(on_exhaustion);
}

void interrupt_on_death(void (*tidy)(void))
{
    last_duty = tidy;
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

void interrupt_pass_on(void)
{
    if (pending_signal && from_terminal)
        die_by(pending_signal);
}
