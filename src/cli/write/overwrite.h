/* Which existing files --output and --svg may replace: none that holds what they would lose. */
#ifndef CLI_WRITE_OVERWRITE_H
#define CLI_WRITE_OVERWRITE_H

#include "cli/read/reader.h"

/* Of the workbooks that this command writes. */
#define WORKBOOK_AUTHOR "pannier"

/* Refuses a workbook, unless this command wrote it and no other program has saved it since. */
bool overwrite_check_workbook(const char *path, GError **error);

/* Refuses the input itself, unless --output writes all of its rows back. */
bool overwrite_check_input(const source *from, const settings *s, GError **error);

#endif
