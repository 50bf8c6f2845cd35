/* The rows of a CSV file or a workbook's sheet, with the lines that they start on. */
#ifndef CLI_SHEET_ROWS_H
#define CLI_SHEET_ROWS_H

#include "cli/instance/instance.h"

enum {
    MOST_SHEET_COLUMNS = 16384,
    MOST_TITLE_LINES = 100 /* The header is looked for in this many lines. */
};

typedef enum cell_kind {
    CELL_TEXT,
    CELL_NUMBER, /* its text has a decimal point if anything, and a % if it is shown with one */
    CELL_DATE,   /* or a time, or a duration */
    CELL_BOOLEAN,
    CELL_UNCOMPUTED /* a formula that has no stored value */
} cell_kind;

/* How a workbook shows a number. */
typedef struct cell_format {
    int builtin; /* its number, if it has no code */
    const char *code;
    bool date, duration;  /* the second counts hours, minutes or seconds with no end, as [h] does */
    int thousands;        /* it shows the number divided by 1,000 this many times */
    bool percent, scaled; /* it shows a %, and a hundred times the number */
    char currency[16];
} cell_format;

/* Which cells of its own column, or else of its own row, a cell adds up. */
enum { SUMS_DOWN = 1, SUMS_ACROSS = 2 };

/* What a cell was to the reader. Only rows that are written have it. */
typedef enum cell_use {
    USE_OTHER,
    USE_AMOUNT,
    USE_LABEL, /* a name or a group */
    USE_TITLE,
    USE_PREAMBLE /* it stands above the header */
} cell_use;

/* What a workbook knows of a cell, beyond the text that CSV would have. */
typedef struct cell_form {
    cell_kind kind;
    double number;
    const cell_format *format; /* or NULL */
    const char *padded;        /* the text with the spaces around it, if it has any */
    unsigned sums;
    bool hidden; /* its column is */
    cell_use use;
} cell_form;

typedef struct row {
    unsigned line;
    size_t count;
    const slice *cells;     /* each is followed by a NUL */
    const cell_form *forms; /* NULL if all are text */
    bool hidden;
} row;

/* Empty beyond the row's end. */
static inline slice row_cell(const row *r, size_t i) {
    return i < r->count ? r->cells[i] : (slice){.at = "", .length = 0};
}

static inline cell_kind row_kind(const row *r, size_t i) {
    return r->forms && i < r->count ? r->forms[i].kind : CELL_TEXT;
}

/* Returns false to stop, with or without setting the error. */
typedef bool row_visitor(void *context, const row *r, GError **error);

typedef struct row_source {
    /* Visits each row that is not blank, from the first. A glance may end after the first hundred,
     * and forgives faults in the quoting. False if there was an error. */
    bool (*visit)(const struct row_source *source, bool preview, row_visitor *visitor,
                  void *context, GError **error);
    void *own;
    char delimiter;  /* 0 if the cells are not in a text */
    bool raw_quotes; /* writers of this format often leave quotes as they are */
    bool tabs_only;  /* The user has ruled out every other delimiter. */
    place_kind places;
} row_source;

#endif
