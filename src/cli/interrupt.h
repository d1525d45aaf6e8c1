// How the process ends when it is stopped or runs out of memory: with one line and no temporary
// file.
#pragma once

#include "cli/command.h"

void interrupt_install(void);
// `tidy` is called before a signal or a lack of memory ends the process, perhaps from a handler.
void interrupt_on_death(void (*tidy)(void));
// From now on the first SIGINT, SIGTERM or SIGHUP is only noted, so that the work can be saved.
void interrupt_defer(void);
bool interrupt_pending(void);
// 128 plus the number of the pending signal.
ExitCode interrupt_exit_code(void);
// If the pending signal came from the terminal, dies by it.
void interrupt_pass_on(void);
