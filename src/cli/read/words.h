/* A text's words, line by line. A # starts a comment. */
#ifndef CLI_READ_WORDS_H
#define CLI_READ_WORDS_H

#include "cli/read/input.h"

typedef struct words {
    input *from;
    const char *gaps; /* ASCII signs that part words, as all kinds of space do; or NULL */
    slice line, rest; /* without the comment; what is left of that */
} words;

/* Words last until the next line is taken. False at the end. */
bool words_next_line(words *w);

/* Empty at the end of the line. */
slice words_next(words *w);

#endif
