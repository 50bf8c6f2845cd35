/* A file or a pipe as a stream of UTF-8 text. To a reader a failure looks like the end of the text,
 * and the cause is left in `error`. */
#ifndef CLI_READ_INPUT_H
#define CLI_READ_INPUT_H

#include "cli/instance/read_limits.h"

#include <gio/gio.h>

enum { LONGEST_LINE_MIB = 64 };

typedef struct input {
    slice rest;    /* the text that is decoded and not yet taken; a NUL follows it */
    unsigned line; /* the number of the last line taken */
    bool ended;    /* Nothing follows `rest`. */
    bool marked;   /* The file has a byte-order mark, or is not UTF-8. */
    GError *error;
    read_limits *limits;
    GString *raw;    /* the file's first bytes, or after input_load all of them */
    GString *window; /* the text in memory, which ends with `rest` */
    int descriptor;

    /* The other fields are private. */
    off_t start;           /* the offset at which reading began in a regular file, or -1 */
    size_t total;          /* the bytes read from the descriptor */
    size_t replayed;       /* the bytes of `raw` that have been passed on for decoding */
    bool drained;          /* The descriptor has reached its end. */
    GConverter *converter; /* NULL for UTF-8 */
    GInputStream *stream;  /* the decoded text */
    size_t mark;           /* the length of the byte-order mark in the window */
    size_t keep;           /* Up to this length, the window keeps the text that has been taken. */
    bool dropped;          /* The window has lost the start of the text. */
} input;

/* Opens a file, or standard input for "-", and reads its first bytes into `raw`. With `keep`, it
 * can always be rewound to the very same text. Close it whether or not this succeeds. */
bool input_open(input *in, const char *path, bool keep, read_limits *limits);
void input_close(input *in);

/* Reads all the bytes of a binary file into `raw`. */
bool input_load(input *in);

/* Starts to read the file as text, which the functions below need. A byte-order mark outranks the
 * encoding, which may be NULL for UTF-8. */
bool input_decode(input *in, const char *encoding);

/* These return the first megabyte or so as an input of its own, and take nothing. It is valid until
 * `in` is read from. input_peek may end within a line, and input_head does not. */
input input_peek(input *in);
input input_head(input *in);

/* Takes the next line, with its LF, CRLF or CR. The line is valid until the next call. */
bool input_next_line(input *in, slice *line);

/* Takes all the text in memory, and at least `least` bytes if the file has them. */
bool input_next_chunk(input *in, size_t least, slice *chunk);

/* Lets a pipe of any length be rewound, as a file can be. Call it before anything is taken. */
void input_keep_pipe(input *in);

/* Goes back to the start. Returns false, with no error, if a pipe has gone too far. */
bool input_rewind(input *in);

#endif
