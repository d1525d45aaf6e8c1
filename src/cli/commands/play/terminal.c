#include "cli/commands/play/terminal.h"

#include "cli/interrupt.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// The alternate screen, with no cursor and no wrapping of long lines.
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[?7h\033[?25h\033[?1049l"

enum {
    USUAL_ROWS = 24,
    SEQUENCE_MILLISECONDS = 50, // after which an escape is a key of its own
};

static struct termios original;
static atomic_bool is_taken, must_suspend, must_retake, must_redraw;
static char *shown;

static bool write_all(const char *text)
{
    for (size_t left = strlen(text); left;) {
        const ssize_t written = write(STDOUT_FILENO, text, left);
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return false;
        text += MAX(written, 0);
        left -= (size_t)MAX(written, 0);
    }
    return true;
}

// A signal handler may call it. Keys that have not been read must not reach the shell.
static void give_back(void)
{
    if (!atomic_exchange(&is_taken, false))
        return;
    tcflush(STDIN_FILENO, TCIFLUSH);
    tcsetattr(STDIN_FILENO, TCSANOW, &original);
    write_all(LEAVE);
}

static bool fail_terminal(Error *error)
{
    return fail_system(error, "cannot use the terminal: %s", strerror(errno));
}

static bool take(Error *error)
{
    // In the background this stops the process until the terminal is its own.
    while (tcdrain(STDIN_FILENO) != 0 && errno == EINTR)
        continue;
    if (!is_taken && tcgetattr(STDIN_FILENO, &original) != 0)
        return fail_terminal(error);
    struct termios raw = original;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_iflag &= ~(tcflag_t)IXON;
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    is_taken = must_redraw = true;
    must_retake = false;
    return (tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0 && write_all(ENTER)) ||
           fail_terminal(error);
}

static void on_fatal_signal(int number)
{
    give_back();
    raise(number);
}

static void on_notice(int number)
{
    if (number == SIGTSTP)
        must_suspend = true;
    else if (number == SIGCONT)
        must_retake = true;
    else
        must_redraw = true;
}

// One that is ignored, or that a sanitizer handles, is left alone.
static void catch_signal(int number, void (*handler)(int), int flags)
{
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

bool terminal_is_present(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

bool terminal_open(Error *error)
{
    static const int fatal[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,
                                SIGILL,  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    static const int notices[] = {SIGTSTP, SIGCONT, SIGWINCH};
    interrupt_on_death(give_back);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        catch_signal(fatal[i], on_fatal_signal, (int)SA_RESETHAND);
    for (size_t i = 0; i < COUNT_OF(notices); i++)
        catch_signal(notices[i], on_notice, SA_RESTART);
    return take(error);
}

void terminal_close(void)
{
    give_back();
    free(shown);
    shown = NULL;
}

int32_t terminal_rows(void)
{
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row ? size.ws_row : USUAL_ROWS;
}

bool terminal_takes_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (locale && *locale)
            return strstr(locale, "UTF-8") || strstr(locale, "utf8");
    }
    return false;
}

// Each line is written over the old one, since clearing the screen first would flicker.
bool terminal_show(const char *text, Error *error)
{
    if (!atomic_exchange(&must_redraw, false) && shown && strcmp(shown, text) == 0)
        return true;
    free(shown);
    shown = text_copy(text);
    TextStream frame;
    fputs("\033[H", text_stream_open(&frame));
    for (Span rest = span_of(text); rest.size;) {
        const Span line = span_take_until(&rest, "\n");
        fprintf(frame.stream, "%.*s\033[K%s", (int)line.size, line.at, rest.size ? "\r\n" : "");
    }
    fputs("\033[J", frame.stream);
    char *bytes = text_stream_close(&frame);
    const bool written = write_all(bytes) || fail_terminal(error);
    free(bytes);
    return written;
}

static void suspend(void)
{
    struct sigaction handler;
    must_suspend = false;
    give_back();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &handler);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &handler, NULL);
    must_retake = true;
}

// 0 if none comes in time.
static int32_t read_byte(int milliseconds)
{
    uint8_t byte;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, milliseconds) <= 0)
        return 0;
    const ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return 0;
    return count == 1 ? byte : TERMINAL_HUNG_UP;
}

// An arrow is ESC [ A or ESC O A, perhaps with numbers before the letter. Other sequences are
// dropped.
static Keystroke read_sequence(void)
{
    int32_t byte = read_byte(SEQUENCE_MILLISECONDS);
    if (byte != '[' && byte != 'O')
        return (Keystroke){.character = byte <= 0 || byte == TERMINAL_ESCAPE ? TERMINAL_ESCAPE : 0};
    do
        byte = read_byte(SEQUENCE_MILLISECONDS);
    while (byte >= ' ' && byte < '@');
    return (Keystroke){byte >= 'A' && byte <= 'D' ? (Key)(KEY_UP + byte - 'A') : KEY_NONE};
}

bool terminal_wait(double seconds, Keystrokes *strokes, Error *error)
{
    enum {
        MOST_STROKES = 256
    };
    strokes->count = 0;
    if (must_suspend)
        suspend();
    if (must_retake && !take(error))
        return false;
    for (int32_t byte = read_byte((int)ceil(1000 * fmax(seconds, 0))); byte; byte = read_byte(0)) {
        ARRAY_PUSH(*strokes, byte == TERMINAL_ESCAPE ? read_sequence()
                                                     : (Keystroke){key_of_character(byte), byte});
        if (byte == TERMINAL_HUNG_UP || strokes->count == MOST_STROKES)
            break;
    }
    return true;
}
