/* The limits of a stated rule, as numbers. */
#ifndef CLI_LINEAR_RULE_LIMITS_H
#define CLI_LINEAR_RULE_LIMITS_H

#include "cli/linear/summed.h"

typedef struct rule_limits {
    pannier_decimal min, max; /* 30% is 30. */
    bool share;
} rule_limits;

/* `summed` is NULL for a count. */
bool rule_limits_read(const builder *b, const statement *s, const summed_column *summed,
                      rule_limits *limits, GError **error);

#endif
