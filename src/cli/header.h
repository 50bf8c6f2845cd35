/* Finds a spreadsheet's delimiter, its header row and the columns that matter. */
#ifndef CLI_HEADER_H
#define CLI_HEADER_H

#include "cli/instance.h"
#include "cli/rows.h"

/* Sets the instance's layout and titles, and the source's delimiter if it has one. After a failure,
 * the header's line is set if some of the columns are there. */
bool header_find(row_source *rows, const settings *s, instance *in, GError **error);

/* The same where --columns stands for the header. */
bool header_imagine(row_source *rows, const settings *s, instance *in, GError **error);

/* "value", "weight" and so on, which are also the options' names. */
const char *role_name(int role);

enum { MOST_TITLE_LINES = 100 };

#endif
