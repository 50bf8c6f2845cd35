/* Splits a text into words, line by line. A # starts a comment. */
#ifndef CLI_READ_WORDS_H
#define CLI_READ_WORDS_H

#include "cli/read/input.h"

typedef struct words {
    input *from;
    const char *gaps; /* ASCII signs that separate words, besides spaces; or NULL */
    slice line, rest; /* the line without its comment, and the unread part of that */
} words;

/* Moves to the next line, which invalidates earlier words. Returns false at the end of the text. */
bool words_next_line(words *w);

/* Returns the line's next word, which is empty at the end of the line. */
slice words_next(words *w);

#endif
