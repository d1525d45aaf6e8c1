// What `wwsim extract` prints.
#pragma once

#include "extract/protocol.h"
#include "logic/logic.h"

#include <jansson.h>

// A circuit, or one piece of it, and what it computes.
typedef struct {
    const Circuit *circuit;
    Protocol protocol;
    Logic logic;
    bool is_guessed; // its ports, or their directions
} PieceLogic;

bool piece_logic_print(const PieceLogic *piece, FILE *stream, Error *error);
json_t *piece_logic_json(const PieceLogic *piece);
