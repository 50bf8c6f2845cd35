/* What a first pass over a sheet's rows finds out, so that the second can lay them out. */
#ifndef CLI_WRITE_SHEET_PLAN_H
#define CLI_WRITE_SHEET_PLAN_H

#include "cli/sheet/rows.h"

/* Widths are in characters. */
enum {
    WIDEST_COLUMN = 48,
    LONGEST_MEASURED = 1500, /* bytes; no row is high enough for more */
    FILTER_BUTTON = 2,
    MOST_FIXED_PLACES = 6,
    ONE_PAGE_WIDTH = 260, /* This fits across a landscape page at about half its size. */
    PAGE_WIDTH = 150      /* This fits at the scale of sheets that are wider still. */
};

typedef struct column_plan {
    size_t width;       /* of its text and titles; of the whole column once the plan is settled */
    size_t whole_width; /* of its numbers, up to their point */
    int places;         /* the most digits after the point that one of them has */
    size_t numbers, texts; /* its cells of either kind, without titles */
    cell_use use;          /* USE_NAME, USE_CHOICE or USE_TITLE if some cell has that use */
    bool hidden;
} column_plan;

/* Rows and columns count from 0. */
typedef struct sheet_plan {
    const sheet_layout *layout;
    bool in_place;   /* Each row goes on its own line, and not straight below the last. */
    GArray *columns; /* of column_plan */
    size_t rows, cells;
    size_t uncomputed;                 /* the formulas with no stored value */
    size_t header_row, header_columns; /* The second is 0 if no row has only titles. */
    size_t last_item_row, last_title_row;
    size_t moved; /* the column that goes before the others; 0 changes nothing */
    size_t width; /* of all columns */
} sheet_plan;

sheet_plan sheet_plan_new(const sheet_layout *layout, bool in_place);
void sheet_plan_clear(sheet_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sheet_plan, sheet_plan_clear)

/* A row_visitor for a sheet_plan. It refuses rows that a workbook cannot hold. */
bool sheet_plan_add_row(void *context, const row *r, GError **error);

/* Fixes the widths, and moves `chosen` to the front if it would not be on the first page. */
void sheet_plan_settle(sheet_plan *plan);

static inline column_plan *sheet_plan_column(const sheet_plan *plan, size_t i) {
    return &g_array_index(plan->columns, column_plan, i);
}

/* Estimates the lines that a wrapped text takes in a cell of this width. */
size_t wrapped_lines(slice text, size_t width);

/* Returns where a column of the rows goes in the sheet. */
static inline size_t sheet_plan_place(const sheet_plan *plan, size_t i) {
    return i == plan->moved ? 0 : i + (i < plan->moved);
}

/* Counts the columns at the left that tell the rows apart, or returns 0 if they are too wide to
 * stay in view. */
size_t sheet_plan_key_columns(const sheet_plan *plan);

#endif
