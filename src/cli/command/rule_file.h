/* Reads the file of --rules. */
#ifndef CLI_COMMAND_RULE_FILE_H
#define CLI_COMMAND_RULE_FILE_H

#include "cli/instance/settings.h"

/* Appends the statements in a file, one to a line. It stops after one with a mistake, which is
 * reported once the sheet can give an example. The path must outlive the statements. */
bool rule_file_read(const char *path, const settings *s, GPtrArray *statements, GError **error);

#endif
