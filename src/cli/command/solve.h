/* Solves an instance. A terminal shows the progress, and Ctrl-C stops with the best selection so
 * far. */
#ifndef CLI_COMMAND_SOLVE_H
#define CLI_COMMAND_SOLVE_H

#include "cli/instance/instance.h"

pannier_result *solve_instance(instance *in, const settings *s);

/* Whether a signal has asked the command to stop. */
bool solve_interrupted(void);

#endif
