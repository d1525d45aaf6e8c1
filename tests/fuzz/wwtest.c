// Feeds the .wwtest parser, from the repository's root. The circuit is fixed, so that the input
// chooses no file to open.
#include "verify/script/script.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char start[] = "circuit patterns/xor.ww\n";
    const size_t start_size = sizeof start - 1;
    char *text = memory_zeroed(start_size + size, 1);
    memcpy(text, start, start_size);
    memcpy(text + start_size, data, size);
    // Quotes may stand inside a word, so the keyword is looked for without them.
    size_t matched = 0;
    for (size_t i = 0; i < size && matched < strlen("circuit"); i++)
        if (data[i] != '"')
            matched = data[i] == (uint8_t)start[matched] ? matched + 1 : data[i] == 'c';

    Script script = {0};
    Error error = {0};
    if (matched < strlen("circuit") &&
        !script_parse("input", (Span){text, start_size + size}, (Substitute){0}, &script, &error) &&
        strncmp(error.message, "input:", strlen("input:")) != 0)
        abort();
    script_free(&script);
    free(text);
    return 0;
}
