/* Keeps the cells of one row, and their text, until the row is handed on. */
#include "cli/write/row_builder.h"

row_builder row_builder_new(row_visitor *visit, void *context, GError **error) {
    return (row_builder){.cells = g_array_new(false, false, sizeof(slice)),
                         .forms = g_array_new(false, false, sizeof(cell_form)),
                         .text = g_string_chunk_new(256),
                         .line = 1,
                         .visit = visit,
                         .context = context,
                         .error = error};
}

void row_builder_clear(row_builder *b) {
    g_array_unref(b->cells);
    g_array_unref(b->forms);
    g_string_chunk_free(b->text);
}

void row_add(row_builder *b, slice cell, cell_form form) {
    g_array_append_val(b->cells, cell);
    g_array_append_val(b->forms, form);
}

static void add_copy(row_builder *b, const char *text, cell_form form) {
    row_add(b, slice_of(g_string_chunk_insert(b->text, text)), form);
}

void row_add_text(row_builder *b, const char *text, cell_use use) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    add_copy(b, valid, (cell_form){.use = use});
}

void row_add_number(row_builder *b, pannier_decimal number, cell_use use) {
    char text[NUMERAL_BYTES];
    add_copy(b, numeral_write(text, number.digits, number.exponent),
             (cell_form){.kind = CELL_NUMBER, .use = use});
}

void row_add_figure(row_builder *b, figure f) {
    add_copy(b, f.text,
             (cell_form){.kind = f.is_number ? CELL_NUMBER : CELL_TEXT, .use = USE_AMOUNT});
}

void row_mark_last_cell(row_builder *b) {
    g_array_index(b->forms, cell_form, b->forms->len - 1).mark = MARK_CHOSEN;
}

bool row_end(row_builder *b) {
    cell_form *forms = (cell_form *)b->forms->data;
    for (unsigned i = 0; i < b->forms->len; i++)
        forms[i].mark = MAX(forms[i].mark, b->mark);
    row r = {.line = b->line++,
             .count = b->cells->len,
             .cells = (slice *)b->cells->data,
             .forms = forms,
             .hidden = b->hidden};
    b->stopped = b->stopped || !b->visit(b->context, &r, b->error);
    b->hidden = false;
    b->mark = MARK_NONE;
    g_array_set_size(b->cells, 0);
    g_array_set_size(b->forms, 0);
    g_string_chunk_clear(b->text);
    return !b->stopped;
}
