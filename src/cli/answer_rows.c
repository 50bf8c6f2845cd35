#include "cli/answer.h"

#include "cli/titles.h"

typedef struct cursor {
    choices rest;
    pannier_change next; /* of no item at the end */
} cursor;

typedef struct composer {
    const answer *answer;
    GArray *ranks;         /* of size_t: for each column, which selection it shows, from 1; or 0 */
    cursor *cursors;       /* one for each selection */
    size_t item;           /* the next */
    GArray *cells, *forms; /* of the row in the making */
    GStringChunk *text;
    row_visitor *visit;
    void *context;
} composer;

static void put(composer *c, slice cell, cell_form form) {
    g_array_append_val(c->cells, cell);
    g_array_append_val(c->forms, form);
}

static void put_text(composer *c, const char *text) {
    put(c, slice_of(g_string_chunk_insert(c->text, text)), (cell_form){CELL_TEXT});
}

static void put_number(composer *c, pannier_decimal number) {
    char text[NUMERAL_BYTES];
    numeral_write(text, number.digits, number.exponent);
    put(c, slice_of(g_string_chunk_insert(c->text, text)),
        (cell_form){CELL_NUMBER, (double)numeral_size(number)});
}

static bool end_row(composer *c, unsigned line, bool hidden, GError **error) {
    row r = {line, c->cells->len, (slice *)c->cells->data, (cell_form *)c->forms->data, hidden};
    bool more = c->visit(c->context, &r, error);
    g_array_set_size(c->cells, 0);
    g_array_set_size(c->forms, 0);
    g_string_chunk_clear(c->text);
    return more;
}

static void advance(cursor *c) {
    if (!choices_next(&c->rest, &c->next))
        c->next.item = SIZE_MAX;
}

/* A column from an earlier run with more selections is left empty. */
static void put_choice(composer *c, size_t rank) {
    if (rank > c->answer->result->selection_count) {
        put_text(c, "");
        return;
    }
    cursor *own = &c->cursors[rank - 1];
    put_number(c, (pannier_decimal){own->next.item == c->item ? own->next.count : 0});
    if (own->next.item == c->item)
        advance(own);
}

static void put_choice_title(composer *c, size_t rank) {
    g_autofree char *title = rank > 1 ? g_strdup_printf("chosen_%zu", rank) : g_strdup("chosen");
    put_text(c, title);
}

/* Columns from an earlier run are replaced, and the others are added. Unless runners-up are asked
 * for, a column with the name of one is the user's own. */
static void place_choices(composer *c, const row *header) {
    size_t count = c->answer->result->selection_count;
    bool *placed = g_new0(bool, count + 1);
    for (size_t i = 0; i < c->answer->in->sheet.width; i++) {
        size_t rank = title_chosen_rank(row_cell(header, i).at);
        bool users = rank > 1 && c->answer->in->terms.best == 0;
        rank = users || (rank <= count && placed[rank]) ? 0 : rank;
        placed[rank <= count ? rank : 0] = true;
        g_array_append_val(c->ranks, rank);
    }
    for (size_t rank = 1; rank <= count; rank++)
        if (!placed[rank])
            g_array_append_val(c->ranks, rank);
    g_free(placed);
}

/* A workbook's remarks beside the table move over. In a text, only empty cells can be there. */
static bool copy_row(void *context, const row *r, GError **error) {
    composer *c = context;
    const instance *in = c->answer->in;
    size_t width = in->sheet.width;
    bool header = r->line == in->sheet.header_line;
    bool item = c->item < instance_size(in) && r->line == instance_line(in, c->item);
    if (header || (item && c->ranks->len == 0))
        place_choices(c, header ? r : &(row){0});
    size_t ranked = header || item ? c->ranks->len : 0;
    size_t shift = r->forms && c->ranks->len > 0 && r->count > width ? c->ranks->len - width : 0;
    for (size_t i = 0; i < MAX(r->count + shift, ranked); i++) {
        size_t rank = i < ranked ? g_array_index(c->ranks, size_t, i) : 0;
        size_t from = i < width ? i : i < width + shift ? NO_COLUMN : i - shift;
        if (rank > 0)
            (header ? put_choice_title : put_choice)(c, rank);
        else
            put(c, row_cell(r, from),
                r->forms && from < r->count ? r->forms[from] : (cell_form){CELL_TEXT});
    }
    c->item += item;
    return end_row(c, r->line, r->hidden, error);
}

static void put_titles(composer *c) {
    const instance *in = c->answer->in;
    const char *titles[] = {"name", in->valueless ? NULL : "value", "weight",
                            in->counts.length ? "count" : NULL, in->groups ? "group" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (titles[i])
            put_text(c, titles[i]);
    for (size_t rank = 1; rank <= in->more_count; rank++)
        put_text(c, instance_weight_title(in, rank));
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice_title(c, rank);
}

static void put_item(composer *c, size_t i) {
    const instance *in = c->answer->in;
    if (in->names.count)
        put_text(c, instance_item_name(in, i));
    else
        put_number(c, (pannier_decimal){(int64_t)i});
    if (!in->valueless)
        put_number(c, instance_value(in, i));
    put_number(c, instance_weight(in, i));
    if (in->counts.length && column_at(&in->counts, i).digits == PANNIER_UNLIMITED)
        put_text(c, "unlimited");
    else if (in->counts.length)
        put_number(c, column_at(&in->counts, i));
    if (in->groups)
        put_text(c, groups_label_of_item(in->groups, i));
    for (size_t rank = 1; rank <= in->more_count; rank++)
        put_number(c, instance_weight_in(in, rank, i));
    for (size_t rank = 1; rank <= c->answer->result->selection_count; rank++)
        put_choice(c, rank);
}

/* For formats that have no rows of their own. */
static bool make_rows(composer *c, GError **error) {
    put_titles(c);
    for (;
         end_row(c, (unsigned)c->item + 1, false, error) && c->item < instance_size(c->answer->in);
         c->item++)
        put_item(c, c->item);
    return !*error;
}

bool answer_rows(const answer *a, const row_source *rows, row_visitor *visit, void *context,
                 GError **error) {
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(slice));
    g_autoptr(GArray) forms = g_array_new(false, false, sizeof(cell_form));
    g_autoptr(GStringChunk) text = g_string_chunk_new(256);
    g_autofree cursor *cursors = g_new(cursor, a->result->selection_count);
    composer c = {a, ranks, cursors, 0, cells, forms, text, visit, context};
    for (size_t rank = 0; rank < a->result->selection_count; rank++) {
        cursors[rank].rest = answer_choices(a, rank);
        advance(&cursors[rank]);
    }
    return a->in->sheet.present ? rows->visit(rows, false, copy_row, &c, error)
                                : make_rows(&c, error);
}
