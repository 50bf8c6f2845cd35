/* --rule and --rules: rules that are stated in words. */
#ifndef CLI_LINEAR_STATED_H
#define CLI_LINEAR_STATED_H

#include "cli/linear/builder.h"

bool add_stated_rules(builder *b, GError **error);

#endif
