/* Runs a solve under the user's eye: progress on a terminal, and Ctrl-C for the best so far. */
#ifndef CLI_COMMAND_SOLVE_H
#define CLI_COMMAND_SOLVE_H

#include "cli/instance/instance.h"

pannier_result *solve_instance(instance *in, const settings *s);

/* Whether a signal has asked the command to stop. */
bool solve_interrupted(void);

#endif
