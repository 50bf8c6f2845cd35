/* Signs that the capacity and the weights are not in one unit, or not what was meant. */
#ifndef CLI_READ_PLAUSIBILITY_H
#define CLI_READ_PLAUSIBILITY_H

#include "cli/instance/instance.h"

/* Adds notes, or fails where the answer would most likely be to another question. */
bool plausibility_check(instance *in, const settings *s, bool listing, GError **error);

#endif
