/* Looks for signs that the capacity and the weights are in different units, or otherwise not what
 * the user meant. */
#ifndef CLI_READ_PLAUSIBILITY_H
#define CLI_READ_PLAUSIBILITY_H

#include "cli/instance/instance.h"

/* Adds notes to the instance, or fails if the answer would very likely mislead. */
bool plausibility_check(instance *in, const settings *s, bool listing, GError **error);

#endif
