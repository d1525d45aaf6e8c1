// What `wwsim timing` prints.
#pragma once

#include "verify/timing/joins.h"

typedef struct {
    const Circuit *circuit;
    ARRAY(Response) responses;
    Joins joins;
} TimingReport;

void timing_report_print(const TimingReport *report);
void timing_report_print_json(const TimingReport *report);
