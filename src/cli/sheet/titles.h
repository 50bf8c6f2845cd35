/* What the title of a column, or a JSON key, suggests beyond its role. */
#ifndef CLI_SHEET_TITLES_H
#define CLI_SHEET_TITLES_H

#include "cli/instance/instance.h"

/* Returns a title as it is compared: case-folded, trimmed, and if `bare`, without a unit such as "
 * ($)". */
char *title_word(const char *title, bool bare);

/* Whether a name stands for the title, with or without its unit. */
bool title_is_named(const char *title, const char *name);

/* Whether the title, without its unit, is one of the words. */
bool title_is_one_of(const char *title, const char *const *words);

/* Returns 1 for the column `chosen` that --output writes, 2 for `chosen_2` and so on, or else 0. */
size_t title_chosen_rank(const char *title);

/* The columns that --output adds with --explain. */
typedef enum reversed_part {
    REVERSED_NONE,
    REVERSED_VALUE,
    REVERSED_LOSS,
    REVERSED_CHANGES,
    REVERSED_PARTS
} reversed_part;

extern const char *const REVERSED_TITLES[REVERSED_PARTS];

reversed_part title_reversed_part(const char *title);

bool title_has_percent(const char *title);
bool title_has_multiple(const char *title); /* as in "Cost ($000)" */
bool title_is_capacity(const char *title);

bool title_is_like_a_name(const char *title);
bool title_is_like_an_id(const char *title);

/* A rule that a title suggests, which would change the answer. */
typedef enum title_hint { HINT_NONE, HINT_COUNT, HINT_REQUIRE, HINT_DEPENDENCY, HINTS } title_hint;

title_hint title_hint_of(const char *title);

/* Lists the columns that are not used, with a note for each kind of hint among them. */
void titles_note_unused(instance *in, const GPtrArray *titles, bool counted, const settings *s);

/* Refuses a unit that makes the values something other than amounts, unless the settings say what
 * it means. */
bool titles_check_units(const instance *in, const settings *s, unsigned line, GError **error);

#endif
