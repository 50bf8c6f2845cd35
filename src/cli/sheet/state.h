/* The state of reading a sheet, which the files named sheet_*.c share with read_sheet.c. */
#ifndef CLI_SHEET_STATE_H
#define CLI_SHEET_STATE_H

#include "cli/sheet/row_rules.h"
#include "cli/sheet/totals.h"
#include "cli/text/numeral.h"

/* What the cells of a column of amounts have in common. */
typedef struct unit {
    char currency[sizeof((numeral){0}).currency];
    unsigned percent_line, plain_line; /* of a cell with that sign, and of one without */
} unit;

/* What the cells have shown of the decimal mark. */
typedef struct mark_evidence {
    char given; /* to read with, or 0 */
    char shown; /* that some cell has proved */
    unsigned shown_at;
    GError *doubt;                     /* about the first cell that needs the mark to be known */
    bool assumed_point, assumed_comma; /* a cell like 1.234, or 1,234, was taken as a decimal */
    bool doubtful_count;               /* such a cell among the counts was left unread */
} mark_evidence;

/* A spare column that gives the capacity if it has one number throughout. */
typedef struct capacity_evidence {
    char *cell;
    cell_kind kind;
    unsigned line, other_line; /* of that cell, and of one that differs */
} capacity_evidence;

typedef struct sheet {
    const settings *settings;
    instance *in;
    const size_t *columns; /* of the roles */
    row_rules rules;
    mark_evidence mark;
    unit units[ROLES];
    totals totals;
    size_t first_width; /* of the first row of items */
    size_t empty_rows;  /* that --empty skip has left out */
    /* For the notes. */
    capacity_evidence capacity;
    size_t hidden;
    GArray *emptied_groups; /* of int64_t: those of the empty rows, if each group needs an item */
    size_t above_header;    /* rows there that have an item's numbers */
    unsigned swallowing_line;
    size_t side_column; /* a spare one of debit and credit, or NO_COLUMN */
    bool sides[2], any_negative;
} sheet;

#endif
