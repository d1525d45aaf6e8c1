// The command line of `wwsim build`.
#pragma once

#include "base/strings.h"

typedef struct {
    Strings outputs;
    char *format, *test;
    bool json, quiet;
} BuildArguments;
