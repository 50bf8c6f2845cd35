/* What the title of a column, or a JSON key, suggests beyond its role. */
#ifndef CLI_TITLES_H
#define CLI_TITLES_H

#include "cli/instance.h"

/* A title as it is compared: in lower case, trimmed, and without a unit such as " ($)" if `bare`.
 */
char *title_word(const char *title, bool bare);

/* Whether its bare word is in the list. */
bool title_is_one_of(const char *title, const char *const *words);

/* 1 for the column `chosen` that --output writes, 2 for `chosen_2`, and so on; else 0. */
size_t title_chosen_rank(const char *title);

bool title_has_percent(const char *title);
bool title_is_capacity(const char *title);

/* The role that a title suggests, among those that change the answer once it is given; or ROLES. */
int title_likely_role(const char *title);
void title_note_unused(instance *in, const char *title, int role);

/* Refuses a unit that makes the values something other than amounts, unless the settings say what
 * it means, and notes one that the capacity must share. */
bool titles_check_units(instance *in, const settings *s, unsigned line, GError **error);

#endif
