/* The cells that are kept until all rows have been read, because constraints, needs or conflicts
 * are made from them. The rows include those that are then left out, such as incomplete ones. */
#ifndef CLI_INSTANCE_KEPT_CELLS_H
#define CLI_INSTANCE_KEPT_CELLS_H

#include "cli/instance/rules.h"
#include "cli/text/slice_queue.h"

typedef struct kept_column {
    rule_id id;        /* the option that names it */
    const char *given; /* what that calls it */
    const char *title; /* NULL unless exactly one column is called so */
    size_t column;
    bool ambiguous; /* Several are. */
    bool summed;    /* Some rule adds it up. */
    slice_queue cells;
    /* For a summed column: a byte for each row that says whether its cell is a stored number, which
     * has a decimal point; and the currency of each cell's format. */
    slice_queue stored, currencies;
} kept_column;

typedef struct kept_cells {
    bool folded;         /* Labels are compared as a spreadsheet's filter does. */
    GPtrArray *columns;  /* of kept_column */
    GHashTable *by_name; /* the column for each option and name */
    GArray *lines;       /* of unsigned: each row's */
    slice_queue names;   /* each row's; only for --needs and --conflicts */
} kept_cells;

kept_cells *kept_cells_new(bool folded);
void kept_cells_free(kept_cells *kept);
size_t kept_cells_bytes(const kept_cells *kept);

kept_column *kept_cells_add_column(kept_cells *kept, rule_id id, const char *given);

/* Returns the column that an option calls so, or NULL. */
kept_column *kept_cells_find(const kept_cells *kept, rule_id id, const char *given);

#endif
