/* Formats that are recognised but not read. Each function gives a message with the way out, or
 * NULL. */
#ifndef CLI_READ_FOREIGN_H
#define CLI_READ_FOREIGN_H

#include "cli/text/slice.h"

/* By the first bytes, which leave no doubt. */
const char *foreign_bytes(slice start);

/* By the file's name or its first lines, for a file in which no reader has found anything. */
const char *foreign_text(const char *path, slice head);
const char *foreign_name(const char *path);

/* Replaces any error with such a message, unless that is NULL. Returns false. */
bool foreign_refuse(const char *message, GError **error);

#endif
