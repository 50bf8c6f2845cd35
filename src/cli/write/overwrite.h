/* Keeps --output and --svg from replacing a file whose contents would be lost. */
#ifndef CLI_WRITE_OVERWRITE_H
#define CLI_WRITE_OVERWRITE_H

#include "cli/read/reader.h"

/* The author that this command's workbooks name. */
#define WORKBOOK_AUTHOR "pannier"

/* Refuses a workbook, unless this command wrote it and no other program has saved it since. */
bool overwrite_check_workbook(const char *path, GError **error);

/* Refuses the input itself, unless --output writes all of its rows back. */
bool overwrite_check_input(const source *from, const settings *s, GError **error);

#endif
