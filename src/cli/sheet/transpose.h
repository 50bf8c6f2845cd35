/* Turns a table's columns into rows: for --transpose, and back again for --output. */
#ifndef CLI_SHEET_TRANSPOSE_H
#define CLI_SHEET_TRANSPOSE_H

#include "cli/instance/read_limits.h"
#include "cli/sheet/rows.h"

typedef struct transposition {
    row_source *rows; /* the rows as the file has them */
    read_limits *limits;
} transposition;

/* Each visit holds the whole table in memory. The rows' lines are the file's columns, counted from
 * 1. */
row_source transposed_rows(transposition *from);

#endif
