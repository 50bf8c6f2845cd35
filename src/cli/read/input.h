/* A file or a pipe as a stream of UTF-8 text. A failure looks like the end, and sets `error`. */
#ifndef CLI_READ_INPUT_H
#define CLI_READ_INPUT_H

#include "cli/instance/read_limits.h"

enum { LONGEST_LINE_MIB = 64 };

typedef struct input {
    slice rest;    /* decoded and not yet taken; a NUL follows it */
    unsigned line; /* of the last line taken */
    bool ended;    /* nothing follows the rest */
    bool marked;   /* the file has a byte-order mark, or is not UTF-8 */
    GError *error;
    read_limits *limits;
    /* The rest is the stream's own. */
    int descriptor;
    GString *raw, *window;
    GIConv converter;
    off_t start;  /* in a regular file; else negative */
    size_t mark;  /* bytes of the byte-order mark */
    size_t total; /* bytes read */
    size_t keep;  /* bytes of text, up to which the window keeps what has been taken */
    bool drained, dropped;
} input;

/* Opens a file, or standard input for "-", and reads its first bytes into `raw`. With `keep`, it
 * can always be rewound to the very same text. Close it whether or not this succeeds. */
bool input_open(input *in, const char *path, bool keep, read_limits *a);
void input_close(input *in);

/* One of these two follows. The first reads all the bytes into `raw`. */
bool input_load(input *in);

/* A byte-order mark outranks the encoding, which may be NULL for UTF-8. */
bool input_decode(input *in, const char *encoding);

/* The first megabyte or so, as a stream of its own that lasts until this one is read from. Nothing
 * has been taken. A glimpse may end within a line, and the head does not. */
input input_peek(input *in);
input input_head(input *in);

/* Takes the next line, with its LF, CRLF or CR. It lasts until the next call. */
bool input_next_line(input *in, slice *line);

/* Takes all that is at hand, and at least this much if the text has it. */
bool input_next_chunk(input *in, size_t least, slice *chunk);

/* Before anything is taken: lets a pipe of any length be rewound, as a file can be. */
void input_keep_pipe(input *in);

/* False if a long pipe has gone too far for that; it is then no failure. */
bool input_rewind(input *in);

#endif
