// A formula as logic: what formula_evaluate gives, for all inputs at once.
#pragma once

#include "logic/word.h"
#include "verify/script/formula.h"

typedef struct {
    Logic *logic;
    const Word *inputs;
    Literal unchecked, divides_by_zero; // when the evaluation meets these
} FormulaLogic;

Word formula_to_logic(const Term *terms, size_t root, FormulaLogic *formula);
