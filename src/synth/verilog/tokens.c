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

Token token_take_code(Span *rest)
{
    while (rest->size) {
        const Token token = token_take(rest);
        if (token.kind >= TOKEN_WORD)
            return token;
    }
    return (Token){TOKEN_BLANK, *rest};
}

Span token_take_group(Span *rest, const char *open, const char *close)
{
    Span after = *rest;
    if (!span_is(token_take_code(&after).text, open))
        return (Span){rest->at, 0};
    const char *start = after.at;
    for (size_t depth = 1; after.size;) {
        const Span text = token_take_code(&after).text;
        depth += span_is(text, open);
        if (span_is(text, close) && !--depth) {
            *rest = after;
            return (Span){start, (size_t)(text.at - start)};
        }
    }
    return (Span){rest->at, 0};
}

bool token_is_among(Span token, const char *words)
{
    for (Span rest = span_of(words); rest.size;)
        if (span_equals(span_take_word(&rest), token))
            return true;
    return false;
}

typedef struct {
    Span file;
    size_t line;
} Place;

Description token_locate(Span text, const char *at)
{
    ARRAY(Place) outer = {0};
    Place place = {span_of(""), 1};
    while (text.at < at) {
        const Token token = token_take(&text);
        if (token.kind == TOKEN_FILE_PUSH) {
            ARRAY_PUSH(outer, place);
            place = (Place){token_unquote(token), 0};
        }
        if (token.kind == TOKEN_FILE_POP && outer.count) {
            place = outer.items[--outer.count];
            span_take_prefix(&text, "\n");
        }
        for (size_t i = 0; i < token.text.size; i++)
            place.line += token.text.at[i] == '\n';
    }
    ARRAY_FREE(outer);
    Description description;
    snprintf(description.text, sizeof description.text, "%.*s:%zu: ", (int)place.file.size,
             place.file.at, place.line);
    return description;
}
