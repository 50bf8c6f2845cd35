#include "cli/answer.h"

#include "cli/header.h"
#include "cli/numeral.h"
#include "cli/rows.h"

#include <csv.h>
#include <string.h>

typedef struct cursor {
    choices rest;
    pannier_change next; /* of no item at the end */
} cursor;

typedef struct writer {
    const answer *answer;
    GString *out;
    char delimiter;
    const char *line_end;
    GArray *ranks;   /* of size_t: for each column, which selection it shows, from 1; or 0 */
    cursor *cursors; /* one for each selection */
    size_t item;     /* the next */
} writer;

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
static void put_cell(writer *w, slice cell, bool first) {
    numeral number;
    const char *start = cell.at + strspn(cell.at, " \n");
    bool formula =
        *start && strchr("=+-@\t\r", *start) && !numeral_read(cell.at, cell.length, 0, &number);
    g_autofree char *guarded = formula ? g_strconcat("'", cell.at, NULL) : NULL;
    cell = formula ? (slice){guarded, cell.length + 1} : cell;
    if (!first)
        g_string_append_c(w->out, w->delimiter);
    bool padded = cell.length > 0 && (cell.at[0] == ' ' || cell.at[cell.length - 1] == ' ');
    if (!padded && !strpbrk(cell.at, "\"\r\n\t;") && !strchr(cell.at, w->delimiter)) {
        g_string_append_len(w->out, cell.at, (gssize)cell.length);
        return;
    }
    size_t at = w->out->len;
    size_t length = csv_write(NULL, 0, cell.at, cell.length);
    csv_write(g_string_set_size(w->out, at + length)->str + at, length, cell.at, cell.length);
}

static void put_text(writer *w, const char *text, bool first) {
    put_cell(w, (slice){text, strlen(text)}, first);
}

static void advance(cursor *c) {
    if (!choices_next(&c->rest, &c->next))
        c->next.item = SIZE_MAX;
}

/* A column from an earlier run with more selections is left empty. */
static void put_choice(writer *w, size_t rank, bool first) {
    char text[NUMERAL_BYTES] = "";
    if (rank <= w->answer->result->selection_count) {
        cursor *c = &w->cursors[rank - 1];
        numeral_write(text, c->next.item == w->item ? c->next.count : 0, 0);
        if (c->next.item == w->item)
            advance(c);
    }
    put_text(w, text, first);
}

static void put_choice_title(writer *w, size_t rank, bool first) {
    g_autofree char *title = rank > 1 ? g_strdup_printf("chosen_%zu", rank) : g_strdup("chosen");
    put_text(w, title, first);
}

/* Columns from an earlier run are replaced, and the others are added. Unless runners-up are asked
 * for, a column with the name of one is the user's own. */
static void place_choices(writer *w, const row *header) {
    size_t count = w->answer->result->selection_count;
    bool *placed = g_new0(bool, count + 1);
    for (size_t i = 0; i < header->count; i++) {
        size_t rank = header_chosen_rank(header->cells[i].at);
        bool users = rank > 1 && w->answer->in->terms.best == 0;
        rank = users || (rank <= count && placed[rank]) ? 0 : rank;
        placed[rank <= count ? rank : 0] = true;
        g_array_append_val(w->ranks, rank);
    }
    for (size_t rank = 1; rank <= count; rank++)
        if (!placed[rank])
            g_array_append_val(w->ranks, rank);
    g_free(placed);
}

static bool copy_row(void *context, const row *r, GError **error) {
    writer *w = context;
    const instance *in = w->answer->in;
    bool header = r->line == in->sheet.header_line;
    bool item = w->item < instance_size(in) && r->line == instance_line(in, w->item);
    (void)error;
    if (header)
        place_choices(w, r);
    size_t ranked = header || item ? w->ranks->len : 0;
    for (size_t i = 0; i < MAX(r->count, ranked); i++) {
        size_t rank = i < ranked ? g_array_index(w->ranks, size_t, i) : 0;
        if (rank > 0)
            (header ? put_choice_title : put_choice)(w, rank, i == 0);
        else
            put_cell(w, row_cell(r, i), i == 0);
    }
    w->item += item;
    g_string_append(w->out, w->line_end);
    return true;
}

static void put_decimal(writer *w, pannier_decimal number) {
    char text[NUMERAL_BYTES];
    put_text(w, numeral_write(text, number.digits, number.exponent), false);
}

/* For formats that have no rows of their own. */
static void make_rows(writer *w) {
    const instance *in = w->answer->in;
    size_t selections = w->answer->result->selection_count;
    char text[NUMERAL_BYTES];
    g_string_append_printf(w->out, "name%s,weight%s%s", in->valueless ? "" : ",value",
                           in->counts.length ? ",count" : "", in->lists.groups ? ",group" : "");
    for (size_t rank = 1; rank <= in->more_count; rank++)
        put_text(w, instance_weight_title(in, rank), false);
    for (size_t rank = 1; rank <= selections; rank++)
        put_choice_title(w, rank, false);
    g_string_append_c(w->out, '\n');
    for (size_t i = 0; i < instance_size(in); w->item = ++i) {
        put_text(w, in->names->len ? instance_item_name(in, i) : numeral_write(text, (int64_t)i, 0),
                 true);
        if (!in->valueless)
            put_decimal(w, instance_value(in, i));
        put_decimal(w, instance_weight(in, i));
        if (in->counts.length) {
            int64_t count = in->counts.wholes[i];
            put_text(w, count == PANNIER_UNLIMITED ? "unlimited" : numeral_write(text, count, 0),
                     false);
        }
        if (in->lists.groups)
            put_text(w, rule_lists_label(&in->lists, i), false);
        for (size_t rank = 1; rank <= in->more_count; rank++)
            put_decimal(w, instance_weight_in(in, rank, i));
        for (size_t rank = 1; rank <= selections; rank++)
            put_choice(w, rank, false);
        g_string_append_c(w->out, '\n');
    }
}

bool write_sheet(const answer *a, const text_file *source, const char *path, GError **error) {
    /* Without the mark, a spreadsheet would not take the file for UTF-8. */
    g_autoptr(GString) out = g_string_new(source->marked ? "\xef\xbb\xbf" : "");
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(size_t));
    g_autofree cursor *cursors = g_new(cursor, a->result->selection_count);
    writer w = {.answer = a, .out = out, .delimiter = ',', .ranks = ranks, .cursors = cursors};
    for (size_t rank = 0; rank < a->result->selection_count; rank++) {
        cursors[rank].rest = answer_choices(a, rank);
        advance(&cursors[rank]);
    }
    if (a->in->sheet.delimiter) {
        w.delimiter = a->in->sheet.delimiter;
        w.line_end = memchr(source->text.at, '\r', source->text.length) ? "\r\n" : "\n";
        if (!rows_visit(source->text, w.delimiter, true, copy_row, &w, error))
            return false;
    } else {
        make_rows(&w);
    }
    return text_save(path, out, error);
}
