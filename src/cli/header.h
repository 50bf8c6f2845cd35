/* Finds a spreadsheet's delimiter, its header row and the columns that matter. */
#ifndef CLI_HEADER_H
#define CLI_HEADER_H

#include "cli/instance.h"

#define NO_COLUMN SIZE_MAX

/* Sets the instance's layout and titles, and each role's column or NO_COLUMN. */
bool header_find(slice text, const settings *s, instance *in, size_t columns[ROLES],
                 GError **error);

/* A cell as it is compared: in lower case, trimmed, and without a unit such as " ($)" if `bare`. */
char *header_word(const char *cell, bool bare);

/* 1 for the column `chosen` that --output writes, 2 for `chosen_2`, and so on; else 0. */
size_t header_chosen_rank(const char *cell);

#endif
