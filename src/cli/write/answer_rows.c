/* Makes the rows that --output writes: a sheet's own rows, or else one for each item, with a column
 * for each selection and some for an explanation. */
#include "cli/write/answer_rows.h"

#include "cli/text/failure.h"
#include "cli/write/output_columns.h"
#include "cli/write/row_builder.h"

typedef struct cursor {
    selection_cursor rest;
    pannier_change next; /* Its item is SIZE_MAX at the end. */
} cursor;

typedef struct composer {
    const answer *answer;
    const GArray *columns; /* of output_column, for a sheet */
    cursor *cursors;       /* one for each selection */
    size_t item;           /* the next item */
    const explainer *explainer;
    reversed_part last_part; /* of the explanation's columns */
    row_builder *row;
} composer;

static void advance(cursor *c) {
    if (!selection_next(&c->rest, &c->next))
        c->next.item = SIZE_MAX;
}

static void put_choice(composer *c, size_t rank) {
    cursor *own = &c->cursors[rank - 1];
    bool taken = own->next.item == c->item;
    row_add_number(c->row, (pannier_decimal){.digits = taken ? own->next.count : 0}, USE_CHOICE);
    if (taken && rank == 1)
        c->row->mark = MARK_CHOSEN;
    if (taken)
        advance(own);
}

static void put_choice_title(composer *c, size_t rank) {
    g_autofree char *title = rank > 1 ? g_strdup_printf("chosen_%zu", rank) : g_strdup("chosen");
    row_add_text(c->row, title, USE_TITLE);
}

static void put_reversed(composer *c, reversed_part part) {
    const explainer *e = c->explainer;
    const pannier_scenario *s = &e->scenarios->reversed[c->item];
    if (part == REVERSED_CHANGES) {
        g_autofree char *changes = scenario_changes(e, s, c->item, CHANGES_IN_A_CELL);
        row_add_text(c->row, changes, USE_LABEL);
    } else {
        g_auto(figure) f = (part == REVERSED_VALUE ? scenario_value_figure : scenario_loss)(e, s);
        row_add_figure(c->row, f);
    }
}

static cell_use use_of(const instance *in, unsigned line, size_t i) {
    if (line < in->sheet.first_line)
        return line == in->sheet.header_line ? USE_TITLE : USE_PREAMBLE;
    if (i == in->sheet.columns[ROLE_NAME])
        return USE_NAME;
    if (i < in->columns->len && instance_column(in, i)->use == COLUMN_LABELS)
        return USE_LABEL;
    for (int role = 0; role < ROLES; role++)
        if (in->sheet.columns[role] == i && i != NO_COLUMN)
            return USE_AMOUNT;
    return USE_OTHER;
}

static void copy_cell(composer *c, const row *r, size_t i) {
    cell_form form = r->forms && i < r->count ? r->forms[i] : (cell_form){0};
    form.use = use_of(c->answer->in, r->line, i);
    row_add(c->row, row_cell(r, i), form);
}

static void trim_row(row_builder *b, size_t least) {
    unsigned count = b->cells->len;
    while (count > least && g_array_index(b->cells, slice, count - 1).length == 0)
        count--;
    g_array_set_size(b->cells, count);
    g_array_set_size(b->forms, count);
}

/* Copies a row at or below the header. A row that is no item, such as a total, loses an earlier
 * run's marks. Remarks beside the table move to the right of the new columns. */
static void copy_table_row(composer *c, const row *r) {
    const instance *in = c->answer->in;
    bool header = r->line == in->sheet.header_line;
    bool item = c->item < instance_size(in) && r->line == instance_line(in, c->item);
    c->row->mark = item ? MARK_LISTED : MARK_NONE;
    for (unsigned i = 0; i < c->columns->len; i++) {
        output_column own = g_array_index(c->columns, output_column, i);
        if (own.part && header)
            row_add_text(c->row, REVERSED_TITLES[own.part], USE_TITLE);
        else if (own.part && item)
            put_reversed(c, own.part);
        else if (own.rank > 0 && header)
            put_choice_title(c, own.rank);
        else if (own.rank > 0 && item)
            put_choice(c, own.rank);
        else if (own.rank > 0 && slice_is_digits(row_cell(r, own.from)))
            row_add_text(c->row, "", USE_OTHER);
        else
            copy_cell(c, r, own.from);
    }
    for (size_t i = in->sheet.width; i < r->count; i++)
        copy_cell(c, r, i);
    trim_row(c->row, header || item ? c->columns->len : MIN(r->count, c->columns->len));
    c->item += item;
}

static bool copy_row(void *context, const row *r, GError **error) {
    composer *c = context;
    const sheet_layout *layout = &c->answer->in->sheet;
    (void)error; /* The builder has it. */
    c->row->line = r->line;
    c->row->hidden = r->hidden;
    if (r->line >= layout->first_line || r->line == layout->header_line)
        copy_table_row(c, r);
    else
        for (size_t i = 0; i < r->count; i++)
            copy_cell(c, r, i);
    return row_end(c->row);
}

static bool copy_rows(composer *c, const row_source *rows, GError **error) {
    const answer *a = c->answer;
    g_autoptr(GArray) columns =
        output_columns(a->in, rows, a->result->selection_count, c->last_part, error);
    c->columns = columns;
    return columns && rows->visit(rows, false, copy_row, c, error);
}

static void put_titles(composer *c) {
    const instance *in = c->answer->in;
    const char *titles[] = {
        "name", in->valueless ? NULL : "value", in->weightless ? NULL : "weight",
        column_length(&in->counts) ? "count" : NULL, in->groups ? "group" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (titles[i])
            row_add_text(c->row, titles[i], USE_TITLE);
    for (size_t rank = 1; rank <= in->more_count; rank++)
        row_add_text(c->row, instance_weight_title(in, rank), USE_TITLE);
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice_title(c, rank);
    for (reversed_part part = REVERSED_VALUE; part <= c->last_part; part++)
        row_add_text(c->row, REVERSED_TITLES[part], USE_TITLE);
}

static void put_item(composer *c, size_t i) {
    const instance *in = c->answer->in;
    c->row->mark = MARK_LISTED;
    if (in->names.length)
        row_add_text(c->row, instance_item_name(in, i), USE_NAME);
    else
        row_add_number(c->row, (pannier_decimal){.digits = (int64_t)i}, USE_NAME);
    if (!in->valueless)
        row_add_number(c->row, instance_value(in, i), USE_AMOUNT);
    if (!in->weightless)
        row_add_number(c->row, instance_weight(in, i), USE_AMOUNT);
    if (column_length(&in->counts) && column_at(&in->counts, i).digits == PANNIER_UNLIMITED)
        row_add_text(c->row, "unlimited", USE_LABEL);
    else if (column_length(&in->counts))
        row_add_number(c->row, column_at(&in->counts, i), USE_AMOUNT);
    if (in->groups)
        row_add_text(c->row, groups_label_of_item(in->groups, i), USE_LABEL);
    for (size_t rank = 1; rank <= in->more_count; rank++)
        row_add_number(c->row, instance_weight_in(in, rank, i), USE_AMOUNT);
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice(c, rank);
    for (reversed_part part = REVERSED_VALUE; part <= c->last_part; part++)
        put_reversed(c, part);
}

/* Makes a header and a row for each item, for formats that have no rows of their own. */
static bool make_rows(composer *c, GError **error) {
    put_titles(c);
    for (; row_end(c->row) && c->item < instance_size(c->answer->in); c->item++)
        put_item(c, c->item);
    return !*error;
}

typedef struct answered_source {
    const answer *answer;
    const row_source *rows;
    reversed_part last_part;
} answered_source;

static bool visit_answered(const row_source *rows, bool preview, row_visitor *visit, void *context,
                           GError **error) {
    const answered_source *from = rows->own;
    const answer *a = from->answer;
    g_auto(row_builder) builder = row_builder_new(visit, context, error);
    g_autofree cursor *cursors = g_new(cursor, a->result->selection_count);
    g_auto(explainer) e = explainer_new(a);
    composer c = {.answer = a,
                  .cursors = cursors,
                  .explainer = &e,
                  .last_part = e.scenarios ? from->last_part : REVERSED_NONE,
                  .row = &builder};
    (void)preview;
    for (size_t rank = 0; rank < a->result->selection_count; rank++) {
        cursors[rank].rest = answer_selection(a, rank);
        advance(&cursors[rank]);
    }
    return a->in->sheet.present ? copy_rows(&c, from->rows, error) : make_rows(&c, error);
}

static bool visit_rows(const answer *a, const source *from, reversed_part last_part,
                       row_visitor *visit, void *context, GError **error) {
    row_source answered = {
        .visit = visit_answered,
        .own = &(answered_source){.answer = a, .rows = &from->rows, .last_part = last_part}};
    /* This undoes --transpose. */
    transposition back = {.rows = &answered, .limits = &(read_limits){0}};
    row_source rows = from->rows.places == PLACES_COLUMNS ? transposed_rows(&back) : answered;
    return rows.visit(&rows, false, visit, context, error);
}

bool answer_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                 GError **error) {
    return visit_rows(a, from, REVERSED_CHANGES, visit, context, error);
}

bool answer_brief_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                       GError **error) {
    return visit_rows(a, from, REVERSED_LOSS, visit, context, error);
}

void note_uncomputed(const answer *a, size_t count) {
    if (count > 0)
        complain("%s: note: formulas with no stored value are written as empty cells (%zu); to "
                 "keep their values, open and save the workbook first",
                 a->name, count);
}
