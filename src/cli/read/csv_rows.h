/* Presents delimited text as rows. If the delimiter is a space, any run of spaces separates
 * cells. */
#ifndef CLI_READ_CSV_ROWS_H
#define CLI_READ_CSV_ROWS_H

#include "cli/read/input.h"
#include "cli/sheet/rows.h"

row_source csv_rows(input *text, char delimiter);

#endif
