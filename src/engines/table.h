// The table of engines. A row's name is that of its EngineClass, and of --engine. The options, the
// help, the completions, `auto` and the tests all follow from it.
#pragma once

#include "engines/engine.h"

#define GL_ENGINES(ROW)                                                                            \
    ROW(compute)                                                                                   \
    ROW(vertex)                                                                                    \
    ROW(fragment)

#define CPU_ENGINES(ROW)                                                                           \
    ROW(simd)                                                                                      \
    ROW(graph)                                                                                     \
    ROW(hashlife)                                                                                  \
    ROW(logic)

#define ENGINE_TABLE(ROW) GL_ENGINES(ROW) CPU_ENGINES(ROW)

#define ENGINE_DECLARATION(name) extern const EngineClass engine_##name;
ENGINE_TABLE(ENGINE_DECLARATION)

#define ENGINE_NUMBER(name) ENGINE_NUMBER_OF_##name,
enum {
    ENGINE_TABLE(ENGINE_NUMBER) ENGINE_COUNT
};

#define ENGINE_CHOICE(name) "|" #name
#define ENGINE_NAMES "auto" ENGINE_TABLE(ENGINE_CHOICE)
#define CPU_ENGINE_NAMES "auto" CPU_ENGINES(ENGINE_CHOICE)

// Ended by NULL.
extern const EngineClass *const engine_classes[ENGINE_COUNT + 1];

// NULL if there is none of that name.
const EngineClass *engine_find(const char *name);
