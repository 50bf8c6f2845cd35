/* The state of reading one sheet, which sheet.c shares with amounts.c, notes.c and survey.c. */
#ifndef CLI_SHEET_STATE_H
#define CLI_SHEET_STATE_H

#include "cli/sheet/row_rules.h"
#include "cli/sheet/totals.h"
#include "cli/text/numeral.h"

/* What the cells of a column of amounts have in common. */
typedef struct unit {
    char currency[sizeof((numeral){0}).currency];
    unsigned percent_line, plain_line; /* a line with a percent sign, and a line without */
} unit;

/* What the cells have shown of the decimal mark. */
typedef struct mark_evidence {
    char given; /* the mark to read with, or 0 */
    char shown; /* the mark that some cell has proved, or 0 */
    unsigned shown_at;
    GError *doubt;                     /* an error about the first ambiguous cell */
    bool assumed_point, assumed_comma; /* A cell like 1.234, or 1,234, was taken as a decimal. */
    bool doubtful_count;               /* Such a cell among the counts was left unread. */
} mark_evidence;

/* The contents of an unused column that gives the capacity if it has one number throughout. */
typedef struct capacity_evidence {
    char *cell;
    cell_kind kind;
    unsigned line, other_line; /* the line of that cell, and of one that differs */
} capacity_evidence;

typedef struct sheet {
    const settings *settings;
    instance *in;
    const size_t *columns; /* the column of each role */
    row_rules rules;
    mark_evidence mark;
    unit units[ROLES];
    totals totals;
    size_t first_width; /* the number of cells in the first item's row */
    size_t empty_rows;  /* the rows that --empty skip has left out */
    /* The other fields are for the notes. */
    capacity_evidence capacity;
    size_t hidden;
    GArray *emptied_groups; /* the int64_t groups of the empty rows, with --one-per-group */
    size_t above_header;    /* the rows above the header that look like items */
    unsigned swallowing_line;
    size_t side_column; /* a column that marks debits and credits, or NO_COLUMN */
    bool sides[2], any_negative;
} sheet;

#endif
