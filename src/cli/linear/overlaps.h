/* Groups from several columns, which may share items. */
#ifndef CLI_LINEAR_OVERLAPS_H
#define CLI_LINEAR_OVERLAPS_H

#include "cli/linear/builder.h"

/* The library's groups are disjoint, and each item has the group of its first column with a label.
 * This restates every group that lost an item that way as constraints and conflicts. */
bool add_overlapping_groups(builder *b, GError **error);

#endif
