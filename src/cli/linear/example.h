/* A rule that works on the user's own sheet, to show beside one that does not. */
#ifndef CLI_LINEAR_EXAMPLE_H
#define CLI_LINEAR_EXAMPLE_H

#include "cli/linear/builder.h"

/* Returns the text of a rule that is as close to the statement as the sheet allows. */
char *example_like(const builder *b, const statement *s);

#endif
