// --states: which four characters, or digits, stand for the states in a file.
#pragma once

#include "base/text.h"
#include "circuit/cell.h"

typedef struct {
    bool given;
    int32_t code[CELL_STATES]; // Unicode, by state
} StateSymbols;

bool symbols_parse(Span text, StateSymbols *symbols, Error *error);
bool symbols_are_digits(const StateSymbols *symbols);

// CELL_STATES if the character stands for none.
static inline Cell symbols_state(const StateSymbols *symbols, int32_t code)
{
    Cell cell = CELL_EMPTY;
    while (cell < CELL_STATES && symbols->code[cell] != code)
        cell++;
    return cell;
}

enum {
    TALLY_MOST_SYMBOLS = 16
};

// How often a file uses each character, blanks aside. All zeroes is an empty tally.
typedef struct {
    struct {
        int32_t code;
        uint64_t uses;
    } symbols[TALLY_MOST_SYMBOLS];
    size_t count;
} SymbolTally;

void tally_add(SymbolTally *tally, int32_t code, uint64_t uses);
uint64_t tally_uses(const SymbolTally *tally, int32_t code);

typedef struct {
    char text[320];
} SymbolAdvice;

// Lists the characters, and shows --states with the value that they most likely mean.
SymbolAdvice tally_advise(const SymbolTally *tally);
