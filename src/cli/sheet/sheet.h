/* Turns the rows of any table into an instance. */
#ifndef CLI_SHEET_SHEET_H
#define CLI_SHEET_SHEET_H

#include "cli/sheet/rows.h"

/* Appends the instance to `found`, which must be empty. `format` is what to call the file in the
 * output, or NULL for CSV and TSV. */
bool read_sheet(row_source *rows, const char *format, const settings *s, GPtrArray *found,
                GError **error);

#endif
