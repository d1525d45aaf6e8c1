#include "synth/verilog/rewrite.h"

#include "synth/verilog/tokens.h"

typedef struct {
    Token token;
    char *replacement; // or NULL
} Piece;

typedef struct {
    RewriteOptions options;
    ARRAY(Piece) pieces;
    Strings files;            // the one being read, after those that include it
    Span previous, before_it; // the last two tokens that are code
    Piece *last_number;
    Piece *always;      // the keyword that began the latest block
    Piece *declaration; // the `output` of the port list's latest variable, or NULL
    bool is_in_attribute, is_translated_off;
    bool is_in_report; // a call that only a simulator can make
    bool is_in_header, is_parameter;
    bool is_constant; // the statement gives a value to a net
    Error *error;
} Rewriter;

static void replace(Piece *piece, char *replacement)
{
    free(piece->replacement);
    piece->replacement = replacement;
}

static void blank(Piece *piece)
{
    char *text = span_copy(piece->token.text);
    for (char *c = text; *c; c++)
        *c = *c == '\n' ? '\n' : ' ';
    replace(piece, text);
}

// With `full_case` or `unique` an author promises that some arm of a case always matches. Yosys
// then forgets any value that was assigned before the case, which a simulator keeps. So the promise
// is withdrawn, and all that is kept of it is that the block needs no latch.
static void keep_free_of_latches(Rewriter *rewriter)
{
    Piece *always = rewriter->always;
    if (always && !span_is(always->token.text, "always_latch"))
        replace(always, memory_format("(* nolatches *) %.*s", SHOW(always->token.text)));
}

static void rewrite_comment(Rewriter *rewriter, Piece *piece)
{
    Span rest = span_from(piece->token.text, 2);
    const Span tool = span_take_word(&rest);
    if (!token_is_among(tool, "synopsys synthesis pragma"))
        return;
    rest = span_trim(rest);
    if (span_starts(rest, "translate_o"))
        rewriter->is_translated_off = span_starts(rest, "translate_off");
    if (span_contains(rest, "full_case") && !rewriter->is_translated_off)
        keep_free_of_latches(rewriter);
    blank(piece);
}

static bool is_before_case(const Rewriter *rewriter, const Piece *piece)
{
    while (piece < ARRAY_LAST(rewriter->pieces) && !span_starts(piece->token.text, "always") &&
           !token_is_among(piece->token.text, "case casez casex"))
        piece++;
    return span_starts(piece->token.text, "case");
}

static void rewrite_word(Rewriter *rewriter, Piece *piece)
{
    const Span word = piece->token.text;
    const bool is_new = rewriter->options.is_system_verilog;
    if (span_is(word, "always") ||
        (is_new && token_is_among(word, "always_comb always_ff always_latch")))
        rewriter->always = piece;
    if (token_is_among(word, "function task initial endmodule"))
        rewriter->always = NULL;
    rewriter->is_parameter |= token_is_among(word, "parameter localparam defparam");
    rewriter->is_constant |= token_is_among(word, "wire assign");
    if (is_new && token_is_among(word, "unique unique0 priority")) {
        blank(piece);
        if (!span_is(word, "unique0"))
            keep_free_of_latches(rewriter);
    }
    if (rewriter->is_in_attribute && token_is_among(word, "full_case parallel_case")) {
        replace(piece, memory_format("ignored_%.*s", SHOW(word)));
        if (span_is(word, "full_case") && is_before_case(rewriter, piece))
            keep_free_of_latches(rewriter);
    }
}

// An x that is assigned means "don't care". It becomes 0 here, so that Yosys and Icarus Verilog
// make the same choice.
static void rewrite_assigned_number(Piece *piece)
{
    Span digits = piece->token.text;
    span_take_until(&digits, "'");
    if (!span_only(digits, "sSbBoOhHxX_") || span_only(digits, "sSbBoOhH_"))
        return;
    char *text = span_copy(piece->token.text);
    for (char *c = text; (c = strpbrk(c, "xX"));)
        *c = '0';
    replace(piece, text);
}

static void rewrite_symbol(Rewriter *rewriter, Span symbol)
{
    if (span_is(rewriter->previous, "(") && span_is(symbol, "*"))
        rewriter->is_in_attribute = true;
    if (span_is(rewriter->previous, "*") && span_is(symbol, ")"))
        rewriter->is_in_attribute = false;
    if (!span_is(symbol, ";"))
        return;
    const bool is_assigned =
        span_is(rewriter->before_it, ":") ||
        (!rewriter->is_constant && token_is_among(rewriter->before_it, "= <="));
    if (is_assigned && rewriter->last_number && !rewriter->is_parameter)
        rewrite_assigned_number(rewriter->last_number);
    rewriter->is_constant = rewriter->is_parameter = false;
}

static Piece *code_before(Piece *piece)
{
    do
        piece--;
    while (piece->token.kind < TOKEN_WORD);
    return piece;
}

// Yosys takes a first value in a port list only straight after `output reg`. So in
// `output reg [3:0] a = 0, b = 0` that beginning is repeated for b.
static void repeat_declaration(const Rewriter *rewriter, Piece *name)
{
    Piece *first_name = rewriter->declaration;
    for (size_t depth = 0; depth || !token_is_among(first_name->token.text, "= ,"); first_name++)
        depth +=
            (size_t)(span_is(first_name->token.text, "[") - span_is(first_name->token.text, "]"));
    TextStream text;
    FILE *stream = text_stream_open(&text);
    for (const Piece *piece = rewriter->declaration; piece < code_before(first_name); piece++)
        if (piece->token.kind != TOKEN_COMMENT)
            fprintf(stream, "%.*s",
                    SHOW(piece->token.kind == TOKEN_BLANK ? span_of(" ") : piece->token.text));
    fprintf(stream, " %.*s", (int)name->token.text.size, name->token.text.at);
    replace(name, text_stream_close(&text));
}

static void rewrite_port_list(Rewriter *rewriter, Piece *piece)
{
    const Span text = piece->token.text;
    rewriter->is_in_header =
        (rewriter->is_in_header && !span_is(text, ";")) || span_is(text, "module");
    if (rewriter->is_in_attribute)
        return;
    if (token_is_among(text, "; input inout output"))
        rewriter->declaration = rewriter->is_in_header && span_is(text, "output") ? piece : NULL;
    if (rewriter->declaration && span_is(text, "=") && span_is(rewriter->before_it, ","))
        repeat_declaration(rewriter, code_before(piece));
}

static bool rewrite_string(Rewriter *rewriter, Piece *piece)
{
    if (!rewriter->options.memory_files || !rewriter->files.count)
        return true;
    char *copy;
    if (!memory_files_copy(rewriter->options.memory_files, token_unquote(piece->token),
                           *ARRAY_LAST(rewriter->files), &copy, rewriter->error))
        return false;
    if (copy)
        replace(piece, memory_format("\"%s\"", copy));
    free(copy);
    return true;
}

// A circuit cannot print or stop. In an initial block, though, $finish rejects a bad parameter.
static bool starts_report(const Rewriter *rewriter, Span word)
{
    return span_starts(word, "$display") || span_starts(word, "$write") ||
           span_starts(word, "$monitor") || span_starts(word, "$strobe") ||
           span_starts(word, "$dump") ||
           token_is_among(word, "$fdisplay $fwrite $fmonitor $fstrobe $fflush $fclose") ||
           (rewriter->always && token_is_among(word, "$finish $stop"));
}

static bool rewrite_code(Rewriter *rewriter, Piece *piece)
{
    const Token token = piece->token;
    if (rewriter->is_in_report) {
        rewriter->is_in_report = !span_is(token.text, ";");
        blank(piece);
        return true;
    }
    rewriter->is_in_report = starts_report(rewriter, token.text);
    if (rewriter->is_in_report)
        replace(piece, memory_format("begin end"));
    if (token.kind == TOKEN_WORD)
        rewrite_word(rewriter, piece);
    if (token.kind == TOKEN_SYMBOL)
        rewrite_symbol(rewriter, token.text);
    rewrite_port_list(rewriter, piece);
    rewriter->last_number = token.kind == TOKEN_NUMBER ? piece : NULL;
    rewriter->before_it = rewriter->previous;
    rewriter->previous = token.text;
    return token.kind != TOKEN_STRING || rewrite_string(rewriter, piece);
}

static bool rewrite_piece(Rewriter *rewriter, Piece *piece)
{
    switch (piece->token.kind) {
    case TOKEN_BLANK:
        return true;
    case TOKEN_COMMENT:
        rewrite_comment(rewriter, piece);
        return true;
    case TOKEN_FILE_PUSH:
        ARRAY_PUSH(rewriter->files, span_copy(token_unquote(piece->token)));
        return true;
    case TOKEN_FILE_POP:
        if (rewriter->files.count)
            free(rewriter->files.items[--rewriter->files.count]);
        rewriter->is_translated_off &= rewriter->files.count > 0;
        return true;
    default:
        if (rewriter->is_translated_off)
            blank(piece);
        return rewriter->is_translated_off || rewrite_code(rewriter, piece);
    }
}

bool rewrite_verilog(Span text, RewriteOptions options, FILE *output, Error *error)
{
    Rewriter rewriter = {options, .error = error};
    bool rewritten = true;
    while (text.size && rewritten) {
        const Token token = token_take(&text);
        rewritten = ARRAY_TRY_PUSH(rewriter.pieces, error, (Piece){token});
    }
    for (size_t i = 0; i < rewriter.pieces.count && rewritten; i++)
        rewritten = rewrite_piece(&rewriter, &rewriter.pieces.items[i]);
    for (size_t i = 0; i < rewriter.pieces.count; i++) {
        const Piece *piece = &rewriter.pieces.items[i];
        const Span result = piece->replacement ? span_of(piece->replacement) : piece->token.text;
        fwrite(result.at, 1, result.size, output);
        free(piece->replacement);
    }
    ARRAY_FREE(rewriter.pieces);
    strings_free(&rewriter.files);
    return rewritten;
}
