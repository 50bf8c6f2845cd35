/* Reads a file of any format into instances. */
#ifndef CLI_READ_READ_H
#define CLI_READ_READ_H

#include "cli/read/reader.h"

/* Every format's reader, and then NULL. */
extern const reader *const READERS[];

/* Tells the format from the content, unless the settings name one. Every instance gets the capacity
 * and the rules that the settings give. Close the source whether or not this succeeds. */
bool source_read(source *from, const char *path, const settings *s, GPtrArray *found,
                 GError **error);

#endif
