#include "formats/symbols.h"

#include <inttypes.h>

static bool is_digit(int32_t code)
{
    return code >= '0' && code <= '9';
}

bool symbols_are_digits(const StateSymbols *symbols)
{
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        if (!is_digit(symbols->code[cell]))
            return false;
    return true;
}

bool symbols_parse(Span text, StateSymbols *symbols, Error *error)
{
    const bool parted = text.size > CELL_STATES && span_only(text, "0123456789 ,;");
    *symbols = (StateSymbols){true, {-1, -1, -1, -1}};
    size_t count = 0;
    for (Span rest = text; rest.size;) {
        const int32_t code = text_take_character(&rest);
        if (parted && !is_digit(code))
            continue;
        if (count == CELL_STATES || code < ' ' || symbols_state(symbols, code) != CELL_STATES) {
            count = 0;
            break;
        }
        symbols->code[count++] = code;
    }
    if (count != CELL_STATES)
        return fail_input(error,
                          "'%.*s' is not four different characters for empty, head, tail and "
                          "conductor, such as ' HT.' or 0231",
                          SHOW(text));
    return true;
}

void tally_add(SymbolTally *tally, int32_t code, uint64_t uses)
{
    if (!uses)
        return;
    size_t i = 0;
    while (i < tally->count && tally->symbols[i].code != code)
        i++;
    if (i == TALLY_MOST_SYMBOLS)
        return;
    tally->symbols[i].code = code;
    tally->symbols[i].uses += uses;
    tally->count = MAX(tally->count, i + 1);
}

uint64_t tally_uses(const SymbolTally *tally, int32_t code)
{
    for (size_t i = 0; i < tally->count; i++)
        if (tally->symbols[i].code == code)
            return tally->symbols[i].uses;
    return 0;
}

// These remove a character from the tally, and return it; or 0 if there is none.
static int32_t take(SymbolTally *tally, size_t index)
{
    const int32_t code = tally->symbols[index].code;
    tally->symbols[index] = tally->symbols[--tally->count];
    return code;
}

static int32_t take_first_of(SymbolTally *tally, const char *candidates)
{
    for (; *candidates; candidates++)
        for (size_t i = 0; i < tally->count; i++)
            if (tally->symbols[i].code == *candidates)
                return take(tally, i);
    return 0;
}

static int32_t take_commonest(SymbolTally *tally)
{
    size_t most = 0;
    for (size_t i = 1; i < tally->count; i++)
        if (tally->symbols[i].uses > tally->symbols[most].uses)
            most = i;
    return tally->count ? take(tally, most) : 0;
}

// Where there is no telling, the first unused one of `usual` will do.
static int32_t guess(SymbolTally *tally, const StateSymbols *so_far, const char *usual)
{
    int32_t code = take_first_of(tally, usual);
    if (!code)
        code = take_commonest(tally);
    for (; !code; usual++)
        if (symbols_state(so_far, *usual) == CELL_STATES)
            code = (uint8_t)*usual;
    return code;
}

// Most wire is conductor. A head cannot be told from a tail but by its look: the circuit would only
// run backwards.
static StateSymbols guess_symbols(SymbolTally tally)
{
    const bool digits = tally.count && is_digit(tally.symbols[0].code);
    StateSymbols symbols = {true, {' '}};
    if (tally.count >= CELL_STATES) {
        symbols.code[CELL_EMPTY] = guess(&tally, &symbols, "0._-");
    } else if (digits) {
        take_first_of(&tally, "0");
        symbols.code[CELL_EMPTY] = '0';
    }
    symbols.code[CELL_CONDUCTOR] = tally.count ? take_commonest(&tally) : '3';
    symbols.code[CELL_HEAD] = guess(&tally, &symbols, digits ? "123456789" : "@HhEeA*OoXx");
    symbols.code[CELL_TAIL] = guess(&tally, &symbols, digits ? "123456789" : "~QTtB+oxO");
    return symbols;
}

SymbolAdvice tally_advise(const SymbolTally *tally)
{
    SymbolAdvice advice = {""};
    FILE *stream = memory_check(fmemopen(advice.text, sizeof advice.text - 1, "w"));
    fputs("it holds", stream);
    for (size_t i = 0; i < MIN(tally->count, 8); i++)
        fprintf(stream, "%s %" PRIu64 " of '%s'", i ? "," : "", tally->symbols[i].uses,
                text_of_character(tally->symbols[i].code).text);
    if (tally->count > 8)
        fputs(" and more", stream);
    const StateSymbols symbols = guess_symbols(*tally);
    const char *quote = symbols_are_digits(&symbols) ? "" : "'";
    fprintf(stream, "; name empty, head, tail and conductor in that order, as in --states %s",
            quote);
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        fputs(symbols.code[cell] == '\'' ? "'\\''" : text_of_character(symbols.code[cell]).text,
              stream);
    fputs(quote, stream);
    fclose(stream);
    return advice;
}
