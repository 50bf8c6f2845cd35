/* Recognises formats that are not read. Each test returns a message that says what to do, or
 * NULL. */
#ifndef CLI_READ_FOREIGN_H
#define CLI_READ_FOREIGN_H

#include "cli/text/slice.h"

/* Goes by the first bytes, which leave no doubt. */
const char *foreign_bytes(slice start);

/* These go by the file's name or first lines, so they are only for a file that no reader could
 * read. */
const char *foreign_text(const char *path, slice head);
const char *foreign_name(const char *path);

/* Replaces any error with such a message, unless that is NULL. Returns false. */
bool foreign_refuse(const char *message, GError **error);

#endif
