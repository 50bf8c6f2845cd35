/* A rule as --rule states it, split into its parts:
 *
 *     count | sum COLUMN | average COLUMN   [where COLUMN is VALUE, ...]   [per COLUMN]
 *     <= N | >= N | = N | between N and N
 *
 * Parsing knows nothing of the sheet, so columns, values and numbers stay text. */
#ifndef CLI_INSTANCE_STATEMENT_H
#define CLI_INSTANCE_STATEMENT_H

#include <glib.h>
#include <pannier.h>
#include <stdbool.h>

typedef enum measure_kind { MEASURE_COUNT, MEASURE_SUM, MEASURE_AVERAGE, MEASURES } measure_kind;

extern const char *const MEASURE_WORDS[MEASURES];

/* The bytes of a statement's text from `start` up to `end`. */
typedef struct span {
    size_t start, end;
} span;

/* A column, a value or a number. */
typedef struct phrase {
    char *text; /* without its quotes; NULL if the rule has no such part */
    span place;
} phrase;

typedef struct statement {
    char *text;       /* valid UTF-8; without a final comment, unless there is a mistake */
    const char *file; /* NULL for --rule */
    unsigned line;
    measure_kind measure;
    phrase summed, where, per; /* the columns */
    GArray *values;            /* of phrase */
    uint64_t flags;            /* PANNIER_MIN and PANNIER_MAX */
    phrase min, max;           /* After =, both are the same. */
    /* The first mistake in its form, or NULL. The parts are then a guess at what was meant. */
    char *mistake;
    span mistake_place;
} statement;

/* Takes any bytes, and never returns NULL. The file's name is borrowed. */
statement *statement_parse(const char *text, const char *file, unsigned line);
void statement_free(gpointer freed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(statement, statement_free)

/* Appends a space and a column or a value, in quotes if the language needs them. */
void statement_append_name(GString *text, const char *name);

/* Writes all of a rule but its limits. */
char *statement_subject(const statement *s);

#endif
