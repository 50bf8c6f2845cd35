/* What a reader of one file format provides, and the file that it works on. */
#ifndef CLI_READ_READER_H
#define CLI_READ_READER_H

#include "cli/read/input.h"
#include "cli/read/json_records.h"
#include "cli/sheet/transpose.h"
#include "cli/xlsx/workbook.h"

/* An open file. It outlives the reading, since --output visits a sheet's rows again. */
typedef struct source {
    const char *path;
    const struct reader *format;
    read_limits limits;
    input text;
    workbook *book; /* NULL for other formats */
    json_records records;
    row_source rows; /* the rows, after any transposition */
    row_source untransposed;
    transposition transposition;
} source;

/* Sets the source's rows from the file's, and transposes them if the settings say so. */
void source_set_rows(source *from, row_source rows, const settings *s);
void source_close(source *from);

/* A reader's traits. An option that a format does not take is an error, and is never ignored. */
enum {
    TAKES_COLUMN_NAMES = 1 << 0, /* --value, --group and the like */
    TAKES_COLUMN_ORDER = 1 << 1, /* --columns */
    TAKES_TRANSPOSE = 1 << 2,
    TAKES_FIRST_LINE = 1 << 3,
    TAKES_SHEET = 1 << 4,
    IS_LISTING = 1 << 5,  /* It is one of the literature's lists of values and weights. */
    IS_DELIMITED = 1 << 6 /* It is CSV or TSV, so --output can write every row back. */
};

/* A format is recognised by at most one of its magic, its signature and its shape, which are tried
 * in that order. A format with none of them must be named with --format. */
typedef struct reader {
    const char *name; /* for --format */
    unsigned traits;
    const char *magic; /* the first bytes of a binary format, which is not decoded as text */
    bool (*has_signature)(input head);
    bool (*has_shape)(input head, const settings *s);
    /* Appends the file's instances to `found`, or sets the error. */
    bool (*read)(source *from, const settings *s, GPtrArray *found, GError **error);
} reader;

#endif
