/* Turns the library's infeasible rules into the user's own. */
#ifndef CLI_COMMAND_CLASH_H
#define CLI_COMMAND_CLASH_H

#include "cli/write/answer.h"

/* The caller frees the array of rules, which is NULL if the result names none. */
rule_clash clash_find(const pannier_result *result, instance *in, const settings *s);

#endif
