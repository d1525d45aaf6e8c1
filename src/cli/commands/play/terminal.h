// The terminal on standard input and output, as a screen of its own that hears each key at once.
// It is put back as it was when it is closed, when the process is suspended, and however that dies.
#pragma once

#include "circuit/panel.h"

enum {
    TERMINAL_ESCAPE = 0x1b,
    TERMINAL_HUNG_UP = -1,
};

typedef struct {
    Key key;           // or KEY_NONE
    int32_t character; // 0 for an arrow
} Keystroke;

typedef ARRAY(Keystroke) Keystrokes;

bool terminal_is_present(void);
bool terminal_open(Error *error);
void terminal_close(void);

int32_t terminal_rows(void);
bool terminal_takes_utf8(void);
// Replaces the screen. The text's lines end in newlines, and it has no other control characters.
bool terminal_show(const char *text, Error *error);
// Waits for so long, or until a key comes, and replaces `strokes`. It also suspends the process, if
// that has been asked for.
bool terminal_wait(double seconds, Keystrokes *strokes, Error *error);
