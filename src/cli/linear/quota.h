/* One stated rule over one set of items, as constraints. */
#ifndef CLI_LINEAR_QUOTA_H
#define CLI_LINEAR_QUOTA_H

#include "cli/linear/rule_limits.h"

/* What all the quotas of a statement share. */
typedef struct quota_form {
    const statement *statement;
    const char *subject;
    summed_column *summed; /* NULL for a count */
    rule_limits limits;
} quota_form;

/* Checks at once that so many quotas fit the limits, if they have so many members in all. */
bool quota_check_room(const builder *b, const quota_form *form, size_t quotas, size_t members,
                      GError **error);

/* `members` has the items as ascending size_t. `label_text` is NULL without `per`. */
bool quota_add(builder *b, const quota_form *form, const char *label_text, const GArray *members,
               GError **error);

#endif
