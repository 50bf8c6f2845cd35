/* Finds a spreadsheet's delimiter, its header row and the columns that matter. */
#ifndef CLI_SHEET_HEADER_H
#define CLI_SHEET_HEADER_H

#include "cli/sheet/row_rules.h"

/* Sets the instance's layout, titles and columns, and the source's delimiter if it has one. After a
 * failure, the header's line is set if some of the columns are there. */
bool header_read(row_source *rows, const settings *s, instance *in, GError **error);

/* Finds the column of each --group, --require and --exclude, after header_read. */
bool header_bind_rules(row_rules *rules, GError **error);

#endif
