/* Names one of the library's rules as the user stated it. The caller frees each text. */
#ifndef CLI_WRITE_RULE_NAMES_H
#define CLI_WRITE_RULE_NAMES_H

#include "cli/write/answer.h"

/* The rule in words, such as "B needs A". */
char *rule_in_words(const answer *a, pannier_rule rule);

/* For programs: a limit's JSON key, the rule's place in the input's own JSON, such as "needs[0]",
 * or else its words. */
char *rule_json_name(const answer *a, pannier_rule rule);

/* For people: that place, and the words. */
char *rule_table_name(const answer *a, pannier_rule rule);

#endif
