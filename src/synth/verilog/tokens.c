#include "synth/verilog/tokens.h"

#include <ctype.h>

static bool is_in_word(int c)
{
    return isalnum(c) || c == '_' || c == '$';
}

static bool is_in_number(int c)
{
    return isalnum(c) || c == '_' || c == '\'';
}

static bool is_in_comparison(int c)
{
    return c == '=' || c == '!' || c == '<' || c == '>';
}

static bool is_blank(int c)
{
    return isspace(c);
}

static bool is_not_blank(int c)
{
    return !isspace(c);
}

static bool is_in_line(int c)
{
    return c != '\n';
}

// The first character is taken whatever it is.
static size_t length_while(Span text, bool (*belongs)(int))
{
    size_t length = 1;
    while (length < text.size && belongs((unsigned char)text.at[length]))
        length++;
    return length;
}

static size_t length_of_string(Span text)
{
    size_t length = 1;
    while (length < text.size && text.at[length] != '"')
        length += text.at[length] == '\\' ? 2 : 1;
    return MIN(length + 1, text.size);
}

static size_t length_of_block_comment(Span text)
{
    Span rest = span_from(text, 2);
    span_take_until(&rest, "*/");
    return text.size - rest.size;
}

static Token first_token(Span text)
{
    const int first = (unsigned char)*text.at;
    if (is_blank(first))
        return (Token){TOKEN_BLANK, {text.at, length_while(text, is_blank)}};
    if (span_starts(text, "/*"))
        return (Token){TOKEN_COMMENT, {text.at, length_of_block_comment(text)}};
    if (span_starts(text, "//"))
        return (Token){TOKEN_COMMENT, {text.at, length_while(text, is_in_line)}};
    if (span_starts(text, "`file_push "))
        return (Token){TOKEN_FILE_PUSH, {text.at, length_while(text, is_in_line)}};
    if (span_starts(text, "`file_pop"))
        return (Token){TOKEN_FILE_POP, {text.at, length_while(text, is_in_line)}};
    if (first == '"')
        return (Token){TOKEN_STRING, {text.at, length_of_string(text)}};
    if (first == '\\')
        return (Token){TOKEN_WORD, {text.at, length_while(text, is_not_blank)}};
    if (isdigit(first) || first == '\'')
        return (Token){TOKEN_NUMBER, {text.at, length_while(text, is_in_number)}};
    if (is_in_word(first))
        return (Token){TOKEN_WORD, {text.at, length_while(text, is_in_word)}};
    return (Token){TOKEN_SYMBOL,
                   {text.at, is_in_comparison(first) ? length_while(text, is_in_comparison) : 1}};
}

Token token_take(Span *rest)
{
    const Token token = first_token(*rest);
    *rest = span_from(*rest, token.text.size);
    return token;
}

Span token_unquote(Token token)
{
    Span text = token.text;
    span_take_until(&text, "\"");
    return (Span){text.at, text.size ? text.size - 1 : 0};
}
