/* A text's rows. With a space for the delimiter, any run of them parts the cells. */
#ifndef CLI_CSV_ROWS_H
#define CLI_CSV_ROWS_H

#include "cli/input.h"
#include "cli/rows.h"

row_source csv_rows(input *text, char delimiter);

#endif
