/* Makes the rows that --output writes: a sheet's own rows, or else one for each item, with a column
 * for each selection. */
#include "cli/write/answer_rows.h"

#include "cli/text/failure.h"
#include "cli/write/output_columns.h"

typedef struct cursor {
    selection_cursor rest;
    pannier_change next; /* Its item is SIZE_MAX at the end. */
} cursor;

typedef struct composer {
    const answer *answer;
    const GArray *columns; /* of output_column, for a sheet */
    cursor *cursors;       /* one for each selection */
    size_t item;           /* the next item */
    size_t uncomputed;     /* the formulas with no stored value so far */
    GArray *cells, *forms; /* the row that is being made */
    GStringChunk *text;
    row_visitor *visit;
    void *context;
} composer;

static void put(composer *c, slice cell, cell_form form) {
    g_array_append_val(c->cells, cell);
    g_array_append_val(c->forms, form);
}

static void put_text(composer *c, const char *text, cell_use use) {
    put(c, slice_of(g_string_chunk_insert(c->text, text)), (cell_form){.use = use});
}

static void put_number(composer *c, pannier_decimal number) {
    char text[NUMERAL_BYTES];
    numeral_write(text, number.digits, number.exponent);
    put(c, slice_of(g_string_chunk_insert(c->text, text)),
        (cell_form){.kind = CELL_NUMBER, .number = (double)numeral_to_long_double(number)});
}

static bool end_row(composer *c, unsigned line, bool hidden, GError **error) {
    row r = {.line = line,
             .count = c->cells->len,
             .cells = (slice *)c->cells->data,
             .forms = (cell_form *)c->forms->data,
             .hidden = hidden};
    bool more = c->visit(c->context, &r, error);
    g_array_set_size(c->cells, 0);
    g_array_set_size(c->forms, 0);
    g_string_chunk_clear(c->text);
    return more;
}

static void advance(cursor *c) {
    if (!selection_next(&c->rest, &c->next))
        c->next.item = SIZE_MAX;
}

static void put_choice(composer *c, size_t rank) {
    cursor *own = &c->cursors[rank - 1];
    put_number(c, (pannier_decimal){.digits = own->next.item == c->item ? own->next.count : 0});
    if (own->next.item == c->item)
        advance(own);
}

static void put_choice_title(composer *c, size_t rank) {
    g_autofree char *title = rank > 1 ? g_strdup_printf("chosen_%zu", rank) : g_strdup("chosen");
    put_text(c, title, USE_TITLE);
}

static cell_use use_of(const instance *in, unsigned line, size_t i) {
    if (line < in->sheet.first_line)
        return line == in->sheet.header_line ? USE_TITLE : USE_PREAMBLE;
    if (i == in->sheet.columns[ROLE_NAME] ||
        (i < in->columns->len && instance_column(in, i)->use == COLUMN_LABELS))
        return USE_LABEL;
    for (int role = 0; role < ROLES; role++)
        if (in->sheet.columns[role] == i && i != NO_COLUMN)
            return USE_AMOUNT;
    return USE_OTHER;
}

static void copy_cell(composer *c, const row *r, size_t i) {
    cell_form form = r->forms && i < r->count ? r->forms[i] : (cell_form){0};
    form.use = use_of(c->answer->in, r->line, i);
    c->uncomputed += form.kind == CELL_UNCOMPUTED;
    put(c, row_cell(r, i), form);
}

static void trim_row(composer *c, size_t least) {
    unsigned count = c->cells->len;
    while (count > least && g_array_index(c->cells, slice, count - 1).length == 0)
        count--;
    g_array_set_size(c->cells, count);
    g_array_set_size(c->forms, count);
}

/* Copies a row at or below the header. A row that is no item, such as a total, loses an earlier
 * run's marks. Remarks beside the table move to the right of the new columns. */
static void copy_table_row(composer *c, const row *r) {
    const instance *in = c->answer->in;
    bool header = r->line == in->sheet.header_line;
    bool item = c->item < instance_size(in) && r->line == instance_line(in, c->item);
    for (unsigned i = 0; i < c->columns->len; i++) {
        output_column own = g_array_index(c->columns, output_column, i);
        if (own.rank > 0 && header)
            put_choice_title(c, own.rank);
        else if (own.rank > 0 && item)
            put_choice(c, own.rank);
        else if (own.rank > 0 && slice_is_digits(row_cell(r, own.from)))
            put_text(c, "", USE_OTHER);
        else
            copy_cell(c, r, own.from);
    }
    for (size_t i = in->sheet.width; i < r->count; i++)
        copy_cell(c, r, i);
    trim_row(c, header || item ? c->columns->len : MIN(r->count, c->columns->len));
    c->item += item;
}

static bool copy_row(void *context, const row *r, GError **error) {
    composer *c = context;
    const sheet_layout *layout = &c->answer->in->sheet;
    if (r->line >= layout->first_line || r->line == layout->header_line)
        copy_table_row(c, r);
    else
        for (size_t i = 0; i < r->count; i++)
            copy_cell(c, r, i);
    return end_row(c, r->line, r->hidden, error);
}

static bool copy_rows(composer *c, const row_source *rows, GError **error) {
    const answer *a = c->answer;
    g_autoptr(GArray) columns = output_columns(a->in, rows, a->result->selection_count, error);
    c->columns = columns;
    if (!columns || !rows->visit(rows, false, copy_row, c, error))
        return false;
    if (c->uncomputed > 0)
        complain("%s: note: formulas with no stored value are written as empty cells (%zu); to "
                 "keep their values, open and save the workbook first",
                 a->name, c->uncomputed);
    return true;
}

static void put_titles(composer *c) {
    const instance *in = c->answer->in;
    const char *titles[] = {
        "name", in->valueless ? NULL : "value", in->weightless ? NULL : "weight",
        column_length(&in->counts) ? "count" : NULL, in->groups ? "group" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (titles[i])
            put_text(c, titles[i], USE_TITLE);
    for (size_t rank = 1; rank <= in->more_count; rank++)
        put_text(c, instance_weight_title(in, rank), USE_TITLE);
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice_title(c, rank);
}

static void put_item(composer *c, size_t i) {
    const instance *in = c->answer->in;
    if (in->names.length)
        put_text(c, instance_item_name(in, i), USE_LABEL);
    else
        put_number(c, (pannier_decimal){.digits = (int64_t)i});
    if (!in->valueless)
        put_number(c, instance_value(in, i));
    if (!in->weightless)
        put_number(c, instance_weight(in, i));
    if (column_length(&in->counts) && column_at(&in->counts, i).digits == PANNIER_UNLIMITED)
        put_text(c, "unlimited", USE_LABEL);
    else if (column_length(&in->counts))
        put_number(c, column_at(&in->counts, i));
    if (in->groups)
        put_text(c, groups_label_of_item(in->groups, i), USE_LABEL);
    for (size_t rank = 1; rank <= in->more_count; rank++)
        put_number(c, instance_weight_in(in, rank, i));
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice(c, rank);
}

/* Makes a header and a row for each item, for formats that have no rows of their own. */
static bool make_rows(composer *c, GError **error) {
    put_titles(c);
    bool more = end_row(c, 1, false, error);
    for (; more && c->item < instance_size(c->answer->in); c->item++) {
        put_item(c, c->item);
        more = end_row(c, (unsigned)c->item + 2, false, error);
    }
    return !*error;
}

typedef struct answered_source {
    const answer *answer;
    const row_source *rows;
} answered_source;

static bool visit_answered(const row_source *rows, bool preview, row_visitor *visit, void *context,
                           GError **error) {
    const answered_source *from = rows->own;
    const answer *a = from->answer;
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(slice));
    g_autoptr(GArray) forms = g_array_new(false, false, sizeof(cell_form));
    g_autoptr(GStringChunk) text = g_string_chunk_new(256);
    g_autofree cursor *cursors = g_new(cursor, a->result->selection_count);
    composer c = {.answer = a,
                  .cursors = cursors,
                  .cells = cells,
                  .forms = forms,
                  .text = text,
                  .visit = visit,
                  .context = context};
    (void)preview;
    for (size_t rank = 0; rank < a->result->selection_count; rank++) {
        cursors[rank].rest = answer_selection(a, rank);
        advance(&cursors[rank]);
    }
    return a->in->sheet.present ? copy_rows(&c, from->rows, error) : make_rows(&c, error);
}

bool answer_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                 GError **error) {
    row_source answered = {.visit = visit_answered,
                           .own = &(answered_source){.answer = a, .rows = &from->rows}};
    /* This undoes --transpose. */
    transposition back = {.rows = &answered, .limits = &(read_limits){0}};
    row_source rows = from->rows.places == PLACES_COLUMNS ? transposed_rows(&back) : answered;
    return rows.visit(&rows, false, visit, context, error);
}
