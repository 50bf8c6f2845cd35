/* --needs and --conflicts: columns whose cells list other items by name. */
#ifndef CLI_LINEAR_NAMED_PAIRS_H
#define CLI_LINEAR_NAMED_PAIRS_H

#include "cli/linear/builder.h"

bool add_named_pairs(builder *b, GError **error);

#endif
