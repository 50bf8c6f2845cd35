/* What the files of this folder share while they turn an instance's kept cells into constraints,
 * needs and conflicts. */
#ifndef CLI_LINEAR_BUILDER_H
#define CLI_LINEAR_BUILDER_H

#include "cli/instance/read_limits.h"
#include "cli/sheet/rows.h"

#define NO_ITEM SIZE_MAX

typedef struct builder {
    instance *in;
    const settings *settings;
    const row_source *rows; /* the sheet's, for examples in errors; NULL if there are none */
    read_limits *limits;
    bool folded;         /* Labels are compared as a spreadsheet's filter does. */
    size_t row_count;    /* the kept rows */
    size_t *item_of_row; /* NO_ITEM for a row that was left out */
    bool *excluded;      /* for each item */
} builder;

static inline unsigned builder_line(const builder *b, size_t row_number) {
    return g_array_index(b->in->kept->lines, unsigned, row_number);
}

/* Fails unless that many more rules and entries fit the library's limits and the memory limit. */
static inline bool builder_check_room(const builder *b, size_t count, size_t entries,
                                      GError **error) {
    return linear_check_room(&b->in->linear, count, entries, 0, error) &&
           read_limits_check(b->limits, entries * 2 * sizeof(size_t), error);
}

#endif
