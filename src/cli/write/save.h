/* Writes a file whole or not at all. A link stays a link, and a file keeps its mode and owner. */
#ifndef CLI_WRITE_SAVE_H
#define CLI_WRITE_SAVE_H

#include "cli/text/slice.h"

/* Whether saving is likely to work. It leaves nothing behind. */
bool save_check(const char *path, GError **error);

bool save(const char *path, slice bytes, GError **error);

#endif
