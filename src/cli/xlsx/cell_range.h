/* Places in a workbook's sheet. Lines count from 1, and columns from 0. */
#ifndef CLI_XLSX_CELL_RANGE_H
#define CLI_XLSX_CELL_RANGE_H

#include <stddef.h>

enum { LAST_LINE = 1 << 20 };

typedef struct cell_range {
    unsigned first_line, last_line;
    size_t first_column, last_column;
} cell_range;

/* Reads a name such as AB12 or $AB$12, and returns what follows it. With no letters the column
 * stays as it is, and with no digits the line is 0. */
const char *cell_place_of(const char *name, size_t *column, unsigned *line);

/* Reads a range such as B2:C9, or a single cell. */
cell_range cell_range_of(const char *name);

#endif
