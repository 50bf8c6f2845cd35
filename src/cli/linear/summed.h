/* The numbers in a kept column that `sum` or `average` adds up. */
#ifndef CLI_LINEAR_SUMMED_H
#define CLI_LINEAR_SUMMED_H

#include "cli/linear/builder.h"

typedef struct summed_column {
    const char *title;
    const number_column *numbers; /* one for each item; the instance owns them */
    const char **unread;          /* for each item, its cell if that has no number; or NULL */
    bool percent;                 /* The cells have percent signs. 5% counts as 5. */
    size_t skipped;               /* the items that --empty skip has left out for its sake */
} summed_column;

/* Fails only if the column mixes currencies, or percentages with other numbers. A cell with no
 * number is no error until a rule needs it. */
summed_column *summed_column_new(builder *b, const kept_column *column, GError **error);
void summed_column_free(gpointer freed);

/* Checks that an item has a number or is excluded. With --empty skip it may exclude the item. */
bool summed_column_require(builder *b, summed_column *column, size_t item, GError **error);

#endif
