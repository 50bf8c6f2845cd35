/* Puts together the rows that --output writes, cell by cell, and hands each to a visitor. */
#ifndef CLI_WRITE_ROW_BUILDER_H
#define CLI_WRITE_ROW_BUILDER_H

#include "cli/sheet/rows.h"
#include "cli/write/explanation.h"

typedef struct row_builder {
    GArray *cells, *forms; /* the row that is being made */
    GStringChunk *text;
    unsigned line; /* its line; it goes up by one after each row */
    bool hidden;   /* This and the next field are cleared after each row. */
    item_mark mark;
    bool stopped; /* The visitor wants no more rows, so further ones are dropped. */
    row_visitor *visit;
    void *context;
    GError **error;
} row_builder;

row_builder row_builder_new(row_visitor *visit, void *context, GError **error);
void row_builder_clear(row_builder *b);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(row_builder, row_builder_clear)

/* Borrows the cell until the row ends. */
void row_add(row_builder *b, slice cell, cell_form form);

/* Copies any bytes, as valid UTF-8. */
void row_add_text(row_builder *b, const char *text, cell_use use);

void row_add_number(row_builder *b, pannier_decimal number, cell_use use);

/* Adds an amount, or the words that stand in for one. */
void row_add_figure(row_builder *b, figure f);

/* Marks the cell just added as chosen, whatever the mark of its row. */
void row_mark_last_cell(row_builder *b);

/* Hands the row on. Returns whether the visitor wants more. */
bool row_end(row_builder *b);

#endif
