/* What the command line adds to an instance, or replaces in it. */
#ifndef CLI_READ_OVERRIDES_H
#define CLI_READ_OVERRIDES_H

#include "cli/instance/instance.h"

/* Also checks that the instance then has the weights and the limits that its rules need. */
bool overrides_apply(instance *in, const settings *s, GError **error);

#endif
