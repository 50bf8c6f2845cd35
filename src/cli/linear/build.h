/* Makes the linear rules that options state in terms of a sheet's columns. */
#ifndef CLI_LINEAR_BUILD_H
#define CLI_LINEAR_BUILD_H

#include "cli/instance/read_limits.h"
#include "cli/sheet/rows.h"

/* Applies --rule, --rules, --needs, --conflicts and a repeated --group, and frees the instance's
 * kept cells. `rows` may be NULL. */
bool build_linear_rules(instance *in, const settings *s, const row_source *rows,
                        read_limits *limits, GError **error);

#endif
