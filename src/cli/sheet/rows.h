/* The rows of any table, such as a CSV file or a workbook's sheet, and a way to visit them. */
#ifndef CLI_SHEET_ROWS_H
#define CLI_SHEET_ROWS_H

#include "cli/instance/instance.h"

enum {
    MOST_SHEET_COLUMNS = 16384,
    MOST_TITLE_LINES = 100 /* The header is looked for in this many lines. */
};

typedef enum cell_kind {
    CELL_TEXT,
    CELL_NUMBER, /* Its text has a decimal point, if any, and a % if it is shown with one. */
    CELL_DATE,   /* a date, a time or a duration */
    CELL_BOOLEAN,
    CELL_UNCOMPUTED /* a formula that has no stored value */
} cell_kind;

/* How a workbook shows a number. */
typedef struct cell_format {
    int builtin; /* the number of a built-in format, which has no code */
    const char *code;
    bool date, duration; /* A duration counts hours, minutes or seconds with no end, as [h] does. */
    int thousands;       /* It shows the number divided by 1,000 this many times. */
    bool percent, scaled; /* It shows a %; it shows a hundred times the number. */
    char currency[16];
} cell_format;

/* Whether a cell's formula adds up cells of its own column, or of its own row. */
enum { SUMS_DOWN = 1, SUMS_ACROSS = 2 };

/* What the reader used a cell for. It is set only in rows that are being written. */
typedef enum cell_use {
    USE_OTHER,
    USE_AMOUNT,
    USE_NAME,
    USE_LABEL,  /* a group, or other words that are never a number */
    USE_CHOICE, /* the copies that a selection takes */
    USE_TITLE,
    USE_PREAMBLE, /* a cell above the header */
    USE_HEADING,  /* the heading of a table in the summary */
    USE_NOTE      /* a sentence there, which takes the rest of its row */
} cell_use;

/* Whether a cell that is being written belongs to an item, or to another row of a table's body. */
typedef enum item_mark { MARK_NONE, MARK_LISTED, MARK_CHOSEN } item_mark;

/* What a workbook knows of a cell, beyond the text that CSV would have. */
typedef struct cell_form {
    cell_kind kind;
    double number;
    const cell_format *format; /* or NULL */
    const char *padded;        /* the text with the spaces around it, if it has any */
    unsigned sums;
    bool hidden; /* Its column is hidden. */
    cell_use use;
    item_mark mark;
} cell_form;

typedef struct row {
    unsigned line;
    size_t count;
    const slice *cells;     /* A NUL follows each. */
    const cell_form *forms; /* NULL if all are text */
    bool hidden;
    bool one_line; /* It is known that no cell has a line end. */
} row;

/* Returns an empty cell beyond the row's end. */
static inline slice row_cell(const row *r, size_t i) {
    return i < r->count ? r->cells[i] : (slice){.at = "", .length = 0};
}

static inline cell_kind row_kind(const row *r, size_t i) {
    return r->forms && i < r->count ? r->forms[i].kind : CELL_TEXT;
}

/* Returns false to stop, with or without setting the error. */
typedef bool row_visitor(void *context, const row *r, GError **error);

typedef struct row_source {
    /* Visits each row that is not blank, from the first, and returns false if there was an error. A
     * preview may end after the first hundred rows, and ignores faults in the quoting. */
    bool (*visit)(const struct row_source *source, bool preview, row_visitor *visitor,
                  void *context, GError **error);
    void *own;
    char delimiter;  /* 0 if the cells are not in a text */
    bool raw_quotes; /* A line with malformed quotes is read with its quotes as text. */
    bool tabs_only;  /* The user has ruled out every other delimiter. */
    place_kind places;
} row_source;

#endif
