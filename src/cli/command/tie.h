/* Finds out whether an exact match is the only optimal one. That matters to a user who is matching
 * a payment to invoices. */
#ifndef CLI_COMMAND_TIE_H
#define CLI_COMMAND_TIE_H

#include "cli/write/answer.h"

/* `in` is the answer's instance. Unless the answer has a runner-up, this solves once more. */
tie_state tie_check(const answer *a, instance *in, const settings *s);

#endif
