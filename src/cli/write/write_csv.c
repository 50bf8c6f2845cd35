/* Writes the rows as CSV. Text is escaped so that a spreadsheet finds no formula in it, whichever
 * delimiter it takes the file to have. */
#include "cli/write/frontier_rows.h"
#include "cli/write/save.h"
#include "cli/write/write.h"

#include <csv.h>

typedef struct writer {
    GString *out, *cell;
    char delimiter;
    bool decimal_comma; /* The input has one, so the numbers that are added get one too. */
    const char *line_end;
    size_t uncomputed; /* the formulas with no stored value so far */
} writer;

/* Returns the first character as ASCII if it is a sign that starts a formula, and otherwise 0. */
static char formula_sign(const char *text) {
    enum { FULL_WIDTH = 0xfee0 };
    gunichar c = g_utf8_get_char(text);
    c -= c > FULL_WIDTH ? FULL_WIDTH : 0;
    return (char)(c == '=' || c == '+' || c == '-' || c == '@' ? c : 0);
}

static bool is_formula(slice cell) {
    numeral n;
    const char *start = cell.at + strspn(cell.at, " \n");
    return (formula_sign(start) || *start == '\t' || *start == '\r') &&
           start[strspn(start, "+- ")] && !numeral_read(cell.at, cell.length, 0, &n) &&
           !numeral_read_percent(cell, 0, &n);
}

/* Copies a cell to w->cell, with an apostrophe before it if it looks like a formula. A spreadsheet
 * that assumes another delimiter splits the cell into pieces, and quotes prevent that only in the
 * first column. In other columns, each piece that could run as a formula gets an apostrophe too.
 * Returns whether some piece starts with a formula's sign. */
static bool guard(writer *w, slice cell, bool first) {
    bool pieces = false;
    const char *call = NULL; /* the last sign that could call a function or a program */
    for (const char *at = cell.at; (at = strpbrk(at, "(|!")); at++)
        call = at;
    g_string_assign(w->cell, is_formula(cell) ? "'" : "");
    for (const char *at = cell.at; *at; at++) {
        char sign =
            (char)(strchr(",;\t\r\n", *at) && *at != w->delimiter ? formula_sign(at + 1) : 0);
        g_string_append_c(w->cell, *at);
        if (!first && (sign == '=' || (sign && call && call > at && at[2] != ' ')))
            g_string_append_c(w->cell, '\'');
        pieces = pieces || sign;
    }
    return pieces;
}

static void put_text(writer *w, slice cell, bool first) {
    bool pieces = guard(w, cell, first);
    cell = (slice){.at = w->cell->str, .length = w->cell->len};
    bool padded = cell.length > 0 && (cell.at[0] == ' ' || cell.at[cell.length - 1] == ' ');
    if (!pieces && !padded && !strpbrk(cell.at, "\"\r\n\t;") && !strchr(cell.at, w->delimiter)) {
        g_string_append_len(w->out, cell.at, (gssize)cell.length);
        return;
    }
    size_t at = w->out->len;
    size_t length = csv_write(NULL, 0, cell.at, cell.length);
    csv_write(g_string_set_size(w->out, at + length)->str + at, length, cell.at, cell.length);
}

static void put_number(writer *w, slice cell) {
    size_t start = w->out->len;
    g_string_append(w->out, cell.at);
    if (w->decimal_comma)
        g_strdelimit(w->out->str + start, ".", ',');
}

static bool put_row(void *context, const row *r, GError **error) {
    writer *w = context;
    (void)error;
    for (size_t i = 0; i < r->count; i++) {
        if (i > 0)
            g_string_append_c(w->out, w->delimiter);
        w->uncomputed += r->forms[i].kind == CELL_UNCOMPUTED;
        if (r->forms[i].kind == CELL_NUMBER)
            put_number(w, r->cells[i]);
        else
            put_text(w, r->forms[i].padded ? slice_of(r->forms[i].padded) : r->cells[i], i == 0);
    }
    g_string_append(w->out, w->line_end);
    return true;
}

bool write_csv(const answer *a, const source *from, const char *path, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) cell = g_string_new(NULL);
    char delimiter = a->in->sheet.delimiter;
    writer w = {.out = out,
                .cell = cell,
                .delimiter = (char)(delimiter ? delimiter : ','),
                .decimal_comma = delimiter && delimiter != ',' && a->in->sheet.mark == ',',
                .line_end = delimiter && strchr(from->text.window->str, '\r') ? "\r\n" : "\n"};
    if (!(a->result->point_selections ? frontier_rows : answer_rows)(a, from, put_row, &w, error))
        return false;
    note_uncomputed(a, w.uncomputed);
    /* Without the mark, a spreadsheet would not take the file for UTF-8. */
    if (from->text.marked || (from->book && !g_str_is_ascii(out->str)))
        g_string_prepend(out, "\xef\xbb\xbf");
    return save(path, (slice){.at = out->str, .length = out->len}, error);
}
