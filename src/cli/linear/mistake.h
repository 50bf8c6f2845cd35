/* Errors in a stated rule. Each shows the rule with a caret under the word, and a rule that works.
 */
#ifndef CLI_LINEAR_MISTAKE_H
#define CLI_LINEAR_MISTAKE_H

#include "cli/linear/label_index.h"

/* These set the error, and return false. */
bool refuse_statement(const builder *b, const statement *s, span place, const char *message,
                      GError **error);

/* For a column that the sheet lacks. It lists those that there are. */
bool refuse_column(const builder *b, const statement *s, const phrase *name,
                   const kept_column *column, GError **error);

/* For a value that no row has under that title. It lists those that there are. */
bool refuse_value(const builder *b, const statement *s, const phrase *value, const char *title,
                  const label_index *index, GError **error);

#endif
