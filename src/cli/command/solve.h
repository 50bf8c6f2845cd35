/* Solves an instance. A terminal shows the progress, and Ctrl-C stops with the best selection so
 * far. */
#ifndef CLI_COMMAND_SOLVE_H
#define CLI_COMMAND_SOLVE_H

#include "cli/instance/instance.h"

pannier_result *solve_instance(instance *in, const settings *s);

typedef pannier_result *library_call(const pannier_problem *problem,
                                     const pannier_options *options);

/* Makes a call that a signal stops, and shows no progress of its own. */
pannier_result *solve_problem(library_call *call, const pannier_problem *problem,
                              pannier_options options);

/* Whether a signal has asked the command to stop. */
bool solve_interrupted(void);

#endif
