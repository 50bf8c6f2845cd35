/* The columns that --output gives a sheet: its own, one for each selection, and those of an
 * explanation. */
#ifndef CLI_WRITE_OUTPUT_COLUMNS_H
#define CLI_WRITE_OUTPUT_COLUMNS_H

#include "cli/sheet/rows.h"
#include "cli/sheet/titles.h"

typedef struct output_column {
    size_t from;        /* its place in the sheet, or NO_COLUMN for one that is added */
    size_t rank;        /* the rank of the selection that it shows, from 1; or 0 */
    reversed_part part; /* With neither this nor a rank, it is copied. */
} output_column;

/* Returns an array of output_column, or NULL on failure. `rows` are those that the sheet was read
 * from. The columns of an explanation go up to `last_part`. */
GArray *output_columns(const instance *in, const row_source *rows, size_t selections,
                       reversed_part last_part, GError **error);

#endif
