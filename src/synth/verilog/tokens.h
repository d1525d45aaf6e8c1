// Splits Verilog that Yosys has preprocessed into tokens. Together they are the whole text.
#pragma once

#include "base/text.h"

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
// What stands between the quotes of a string, or of a TOKEN_FILE_PUSH.
Span token_unquote(Token token);
