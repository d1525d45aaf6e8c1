// Splits Verilog that Yosys has preprocessed into tokens. Together they are the whole text.
#pragma once

#include "synth/verilog/module.h"

typedef enum {
    TOKEN_BLANK,
    TOKEN_COMMENT,
    TOKEN_FILE_PUSH, // Yosys's directive: the text of the file that it names begins here
    TOKEN_FILE_POP,  // and ends here
    TOKEN_WORD,      // a keyword or a name
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL, // a comparison, or one character
} TokenKind;

typedef struct {
    TokenKind kind;
    Span text;
} Token;

// Removes the first token, which must exist.
Token token_take(Span *rest);
// The same for the first that is no blank, comment or directive. It is empty if there is none.
Token token_take_code(Span *rest);
// Removes what stands in the next pair of such brackets, and returns it; or nothing if none is
// next.
Span token_take_group(Span *rest, const char *open, const char *close);
// Whether it is one of these words, which have blanks between them.
bool token_is_among(Span token, const char *words);
// "file:line: " for a place in the text.
Description token_locate(Span text, const char *at);
// What stands between the quotes of a string, or of a TOKEN_FILE_PUSH.
Span token_unquote(Token token);
