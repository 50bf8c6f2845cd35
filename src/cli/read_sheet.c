/* A spreadsheet's rows below its header. Whatever has two readings is an error, never a guess. */
#include "cli/read.h"

#include "cli/failure.h"
#include "cli/header.h"
#include "cli/numeral.h"
#include "cli/rows.h"

#include <math.h>
#include <string.h>

typedef struct sheet {
    const settings *settings;
    instance *in;
    size_t columns[ROLES];
    char mark;  /* the decimal mark to read with, or 0 */
    char shown; /* the mark that some cell has proved */
    unsigned shown_at;
    GError *doubt;      /* about the first cell that needs the mark to be known */
    bool doubt_point;   /* a cell like 1.234 was taken as a decimal */
    long double run[2]; /* the values and weights since the last totals row */
    size_t first_width; /* of the first row of items */
    char currencies[ROLES][sizeof((numeral){0}).currency];
} sheet;

static bool is_totals_label(slice cell) {
    static const char *const labels[] = {"total",       "totals", "subtotal", "sub-total",
                                         "grand total", "sum",    "summe",    "gesamt",
                                         "totaal",      "totale", NULL};
    if (cell.length < 3 || cell.length > 16 || !strchr("tsgTSG", cell.at[0]))
        return false;
    g_autofree char *word = header_word(cell.at, true);
    return g_strv_contains(labels, word);
}

static bool ask_about_totals(unsigned line, GError **error) {
    return fail_at(error, line,
                   "this looks like a totals row; say --totals skip to leave it out, or --totals "
                   "keep if it is an item");
}

static void note_doubt(sheet *s, const row *r, slice cell) {
    set_failure(&s->doubt, r->line,
                "'%.*s' is ambiguous: it could have a decimal mark or a thousands separator; say "
                "--decimal point or --decimal comma",
                EXCERPT(cell.at, cell.length));
}

static bool weigh_evidence(sheet *s, const row *r, slice cell, const numeral *n, GError **error) {
    if (n->mark && s->shown && n->mark != s->shown)
        return fail_at(error, r->line,
                       "'%.*s' and line %u disagree about the decimal mark; mend one, and say "
                       "--decimal point or --decimal comma",
                       EXCERPT(cell.at, cell.length), s->shown_at);
    if (n->mark && !s->shown) {
        s->shown = n->mark;
        s->shown_at = r->line;
    }
    /* Where commas separate the cells, a plain 1.234 has a decimal point unless a cell shows
     * otherwise. */
    if (n->doubt == '.' && s->in->sheet.delimiter == ',' &&
        (!*n->currency || strcmp(n->currency, "$") == 0))
        s->doubt_point = true;
    else if (n->doubt)
        note_doubt(s, r, cell);
    return true;
}

static bool read_amount(sheet *s, const row *r, int role, pannier_decimal *amount, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    const char *title = s->in->titles[role];
    numeral n;
    if (cell.length == 0)
        return fail_at(error, r->line,
                       "the cell under '%s' is empty; fill it in, or delete the row", title);
    if (!numeral_read(cell.at, cell.length, s->mark, &n))
        return fail_at(error, r->line, "'%.*s' under '%s' is not a number%s",
                       EXCERPT(cell.at, cell.length), title,
                       s->mark == ',' ? " with a decimal comma"
                       : s->mark      ? " with a decimal point"
                                      : "");
    char *currency = s->currencies[role];
    if (*n.currency && *currency && strcmp(n.currency, currency) != 0)
        return fail_at(error, r->line, "'%s' mixes %s and %s; convert it to one currency", title,
                       currency, n.currency);
    if (*n.currency)
        memcpy(currency, n.currency, sizeof n.currency);
    *amount = n.number;
    return weigh_evidence(s, r, cell, &n, error);
}

static bool read_count(sheet *s, const row *r, instance_item *item, GError **error) {
    slice cell = row_cell(r, s->columns[ROLE_COUNT]);
    item->counted = s->columns[ROLE_COUNT] != NO_COLUMN;
    item->count = 1;
    if (cell.length == 0 || numeral_read_count(cell.at, cell.length, s->mark, &item->count))
        return true;
    numeral n;
    if (!numeral_read(cell.at, cell.length, s->mark, &n) || !n.doubt)
        return fail_at(error, r->line, "the count '%.*s' is not a whole number or 'unlimited'",
                       EXCERPT(cell.at, cell.length));
    note_doubt(s, r, cell);
    return true;
}

static bool read_mark_under(const sheet *s, const row *r, int role, bool *marked, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    return cell.length == 0 || read_mark(cell, marked) ||
           fail_at(error, r->line,
                   "'%.*s' under '%s' is not a mark; write yes, y, true, 1 or x, or else no, n, "
                   "false, 0 or nothing",
                   EXCERPT(cell.at, cell.length), s->in->titles[role]);
}

static bool is_close(pannier_decimal number, long double total) {
    return total != 0 && fabsl(numeral_size(number) - total) <= 1e-9L * fabsl(total);
}

/* "North Total" is a subtotal only if it equals the sums above it: "Total rewrite" may be a
 * project. */
static bool is_subtotal(const sheet *s, const row *r, const instance_item *item) {
    if (s->settings->totals == TOTALS_KEEP ||
        !(s->in->valueless || is_close(item->value, s->run[ROLE_VALUE])) ||
        !is_close(item->weight, s->run[ROLE_WEIGHT]))
        return false;
    for (size_t i = 0; i < r->count; i++)
        if (strcasestr(r->cells[i].at, "total"))
            return true;
    return false;
}

static bool pass_totals(sheet *s, const row *r, GError **error) {
    s->run[ROLE_VALUE] = s->run[ROLE_WEIGHT] = 0;
    return s->settings->totals == TOTALS_SKIP || ask_about_totals(r->line, error);
}

static bool read_row(void *context, const row *r, GError **error) {
    sheet *s = context;
    if (r->line <= s->in->sheet.header_line)
        return true;
    size_t used = 0;
    bool totals = false;
    for (size_t i = 0; i < r->count; i++) {
        used = r->cells[i].length > 0 ? i + 1 : used;
        bool label = i == s->columns[ROLE_NAME] ||
                     (i < s->columns[ROLE_VALUE] && i < s->columns[ROLE_WEIGHT]);
        totals =
            totals || (label && s->settings->totals != TOTALS_KEEP && is_totals_label(r->cells[i]));
    }
    if (used == 0 || (r->count == 1 && (r->cells[0].at[0] == '#' || r->cells[0].at[0] == '\x1a')))
        return true;
    if (totals)
        return pass_totals(s, r, error);
    s->first_width = s->first_width ? s->first_width : r->count;
    size_t width = s->in->sheet.width;
    if (used > width || (r->count > width && r->count != s->first_width))
        return fail_at(
            error, r->line,
            "the row has %zu cells and the header %zu; put quotes around any cell with '%c' in it",
            r->count, width, s->in->sheet.delimiter);
    pannier_decimal more[ROLES - ROLE_MORE];
    instance_item item = {.value = {1}, .line = r->line, .more = more};
    if (s->columns[ROLE_GROUP] != NO_COLUMN)
        item.group = row_cell(r, s->columns[ROLE_GROUP]);
    if (s->columns[ROLE_NAME] != NO_COLUMN)
        item.name = row_cell(r, s->columns[ROLE_NAME]);
    if (!(s->in->valueless || read_amount(s, r, ROLE_VALUE, &item.value, error)) ||
        !read_amount(s, r, ROLE_WEIGHT, &item.weight, error))
        return false;
    if (is_subtotal(s, r, &item))
        return pass_totals(s, r, error);
    for (size_t i = 0; i < s->in->more_count; i++)
        if (!read_amount(s, r, ROLE_MORE + (int)i, &more[i], error))
            return false;
    s->run[ROLE_VALUE] += numeral_size(item.value);
    s->run[ROLE_WEIGHT] += numeral_size(item.weight);
    return read_count(s, r, &item, error) &&
           read_mark_under(s, r, ROLE_REQUIRE, &item.required, error) &&
           read_mark_under(s, r, ROLE_EXCLUDE, &item.excluded, error) &&
           instance_add(s->in, &item, error);
}

/* Under any label, a first or last row that equals the sums of the others is suspect. With only two
 * others, or no values, that happens by chance, so there it must lack a name as well. */
static bool check_sums(instance *in, totals_rule rule, GError **error) {
    size_t n = instance_size(in);
    if (rule == TOTALS_KEEP || n < 3)
        return true;
    long double value = 0;
    long double weight = 0;
    for (size_t i = 0; i < n; i++) {
        value += numeral_size(instance_value(in, i));
        weight += numeral_size(instance_weight(in, i));
    }
    for (size_t i = 0; i < n; i += n - 1) {
        bool nameless = in->names->len > 0 && !*instance_item_name(in, i);
        if ((in->valueless ? nameless
                           : (n > 3 || nameless) && is_close(instance_value(in, i), value / 2)) &&
            is_close(instance_weight(in, i), weight / 2)) {
            if (rule == TOTALS_ASK)
                return ask_about_totals(instance_line(in, i), error);
            instance_remove(in, i);
            break;
        }
    }
    return true;
}

/* Reads the sheet with a given decimal mark or none. *again is the mark to read it with instead. */
static bool read_with(slice text, const settings *options, char mark, instance *in, char *again,
                      GError **error) {
    sheet s = {.settings = options, .in = in, .mark = mark};
    bool sound = header_find(text, options, in, s.columns, error) &&
                 rows_visit(text, in->sheet.delimiter, true, read_row, &s, error);
    in->sheet.mark = (char)(mark ? mark : s.shown);
    *again = (char)(s.doubt || (s.doubt_point && s.shown == ',') ? s.shown : 0);
    if (sound && s.doubt && !s.shown) {
        g_propagate_error(error, s.doubt);
        return false;
    }
    g_clear_error(&s.doubt);
    return sound;
}

bool read_sheet(slice text, const settings *s, GPtrArray *found, GError **error) {
    g_autoptr(instance) in = instance_new();
    char again = 0;
    if (!read_with(text, s, s->decimal_mark, in, &again, error))
        return false;
    if (again) {
        instance_free(in);
        in = instance_new();
        if (!read_with(text, s, again, in, &again, error))
            return false;
    }
    if (!check_sums(in, s->totals, error))
        return false;
    g_ptr_array_add(found, g_steal_pointer(&in));
    return true;
}
