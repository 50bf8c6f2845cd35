/* Finds the first item and the delimiter of a sheet with no header. The items start at the first
 * row with a number where --columns puts the value or the weight, and the best delimiter gives it
 * both. */
#include "cli/sheet/headless.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

typedef struct trial {
    const settings *settings;
    const column_order *order;
    unsigned line, skipped; /* the line of that row, and of the last row before it */
    int score;
} trial;

static bool has_number(const trial *t, const row *r, size_t place) {
    slice cell = row_cell(r, place);
    numeral n;
    return settings_read_amount(t->settings, cell, 0, &n) || numeral_read_percent(cell, 0, &n);
}

static bool try_row(void *context, const row *r, GError **error) {
    trial *t = context;
    (void)error;
    size_t used = r->count;
    while (used > 0 && r->cells[used - 1].length == 0)
        used--;
    if (used == 0 || r->cells[0].at[0] == '#')
        return true;
    int numbers = has_number(t, r, t->order->places[ROLE_VALUE]) +
                  has_number(t, r, t->order->places[ROLE_WEIGHT]);
    t->line = r->line;
    t->score = numbers > 0 ? 2 * numbers + (used == t->order->count) : 0;
    t->skipped = numbers > 0 ? t->skipped : r->line;
    return numbers == 0 && r->line < MOST_TITLE_LINES;
}

bool header_from_order(row_source *rows, const settings *s, instance *in, GError **error) {
    const char *delimiters = !rows->delimiter ? "" : rows->tabs_only ? "\t" : "\t;|, ";
    trial best = {0};
    do {
        trial own = {.settings = s, .order = &s->order};
        rows->delimiter = *delimiters;
        if (!rows->visit(rows, true, try_row, &own, error))
            return false;
        if (own.score > best.score) {
            best = own;
            in->sheet = (sheet_layout){.present = true,
                                       .delimiter = rows->delimiter,
                                       .first_line = own.line,
                                       .width = s->order.count,
                                       .capacity_column = NO_COLUMN};
        }
    } while (*delimiters && *++delimiters);
    if (best.score == 0)
        return fail_at(error, 1,
                       "no row has numbers where --columns puts the value and the weight");
    rows->delimiter = in->sheet.delimiter;
    for (int role = 0; role < ROLES; role++)
        in->sheet.columns[role] = role < ROLE_MORE ? s->order.places[role] : NO_COLUMN;
    if (best.skipped)
        instance_note(in, "line %u is skipped, and the order of the columns is that of --columns",
                      best.skipped);
    return true;
}
