/* What the command line adds to an instance, or replaces in it. */
#ifndef CLI_READ_OVERRIDES_H
#define CLI_READ_OVERRIDES_H

#include "cli/instance/instance.h"

/* Also checks that the result is a whole question. */
bool overrides_apply(instance *in, const settings *s, GError **error);

#endif
