/* Writes one sheet of a workbook, laid out for the screen and for print. */
#ifndef CLI_WRITE_WRITE_SHEET_H
#define CLI_WRITE_WRITE_SHEET_H

#include "cli/write/cell_style.h"
#include "cli/write/sheet_plan.h"

typedef struct sheet_writer {
    const sheet_plan *plan;
    bool report; /* It has several small tables, and so no header to freeze or filter. */
    lxw_worksheet *sheet;
    style_list *styles;
    size_t rows; /* written so far */
} sheet_writer;

/* Sets the widths, the frozen panes, the filter and the pages. Call it before the rows. */
void sheet_writer_lay_out(const sheet_writer *w);

/* A row_visitor for a sheet_writer. It takes the rows that the plan was made from. */
bool sheet_writer_add_row(void *context, const row *r, GError **error);

#endif
