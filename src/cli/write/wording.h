/* Puts parts of an answer into words. The caller frees each text. */
#ifndef CLI_WRITE_WORDING_H
#define CLI_WRITE_WORDING_H

#include "cli/write/answer.h"

/* Says what is proved, of a result that is not infeasible. */
char *describe_verdict(const answer *a);

/* Lists the items that a runner-up drops, and then those that it takes. */
char *describe_runner_up(const answer *a, const pannier_other *other);

#endif
