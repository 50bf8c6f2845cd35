/* Reads the numbers in a sheet's cells, and checks that each column keeps to one decimal mark,
 * currency and use of percent signs. An ambiguous number is an error, never a guess. */
#include "cli/sheet/amounts.h"

#include "cli/text/failure.h"
#include "cli/text/labels.h"

static void note_doubt(sheet *s, const row *r, slice cell) {
    set_failure(&s->mark.doubt, r->line,
                "'%.*s' is ambiguous: it could have a decimal mark or a thousands separator; say "
                "--decimal point or --decimal comma",
                EXCERPT(cell.at, cell.length));
}

static bool weigh_evidence(sheet *s, const row *r, slice cell, const numeral *n, GError **error) {
    mark_evidence *mark = &s->mark;
    if (n->mark && mark->shown && n->mark != mark->shown)
        return fail_at(error, r->line,
                       "'%.*s' and %s disagree about the decimal mark; mend one, and say "
                       "--decimal point or --decimal comma",
                       EXCERPT(cell.at, cell.length), instance_place(s->in, mark->shown_at).text);
    if (n->mark && !mark->shown) {
        mark->shown = n->mark;
        mark->shown_at = r->line;
    }
    mark->assumed_point |= n->doubt == '.';
    mark->assumed_comma |= n->doubt == ',';
    /* Where commas separate the cells, a plain 1.234 has a decimal point unless a cell shows
     * otherwise. */
    if (n->doubt == '.' && s->in->sheet.delimiter == ',' &&
        (!*n->currency || strcmp(n->currency, "$") == 0))
        return true;
    if (n->doubt)
        note_doubt(s, r, cell);
    return true;
}

/* Returns the decimal mark to read a cell with. A workbook's stored numbers always have a point. */
static char mark_under(const sheet *s, const row *r, int role) {
    return (char)(row_kind(r, s->columns[role]) == CELL_NUMBER ? '.' : s->mark.given);
}

bool sheet_refuse_empty(const sheet *s, unsigned line, int role, GError **error) {
    return fail_at(
        error, line,
        "the cell under '%s' is empty; fill it in, or say --empty skip to leave out such rows",
        s->in->titles[role]);
}

bool sheet_refuse_uncomputed(const row *r, const char *title, GError **error) {
    return fail_at(error, r->line,
                   "the formula under '%s' has no stored value; open the workbook in a "
                   "spreadsheet program, recalculate it and save it",
                   title);
}

static bool refuse_cell(const sheet *s, const row *r, int role, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    cell_kind kind = row_kind(r, s->columns[role]);
    const cell_format *format = kind == CELL_DATE ? r->forms[s->columns[role]].format : NULL;
    const char *title = s->in->titles[role];
    numeral n;
    if (kind == CELL_UNCOMPUTED)
        return sheet_refuse_uncomputed(r, title, error);
    if (format && format->duration)
        return fail_at(error, r->line,
                       "'%s' under '%s' is a duration in the format %s, which is stored in days; "
                       "multiply it by 24 in a column of its own, and show that as a number",
                       cell.at, title, format->code ? format->code : "[h]:mm:ss");
    return fail_at(error, r->line, "'%.*s' under '%s' %s%s", EXCERPT(cell.at, cell.length), title,
                   format ? "is a date or a time, not a number" : numeral_fault(cell),
                   cell_is_placeholder(cell) ? "; to leave out such rows, say --empty skip"
                   : !numeral_read(cell.at, cell.length, 0, &n) ? ""
                   : s->mark.given == ','                       ? " with a decimal comma"
                                                                : " with a decimal point");
}

bool sheet_lacks(const sheet *s, const row *r, int role) {
    slice cell = row_cell(r, s->columns[role]);
    if (cell.length == 0)
        return row_kind(r, s->columns[role]) != CELL_UNCOMPUTED;
    return s->settings->skip_empty && !g_ascii_isdigit(*cell.at) && cell_is_placeholder(cell);
}

static bool check_percent(sheet *s, const row *r, int role, bool percent, GError **error) {
    unit *own = &s->units[role];
    slice cell = row_cell(r, s->columns[role]);
    *(percent ? &own->percent_line : &own->plain_line) = r->line;
    if (percent && s->settings->percent == PERCENT_ASK)
        return fail_at(
            error, r->line,
            "'%.*s' under '%s' is a percentage; say %s--percent plain to add it up as written",
            EXCERPT(cell.at, cell.length), s->in->titles[role],
            role == ROLE_VALUE ? "--percent of-weight if it is a share of the weight, or " : "");
    return !own->percent_line || !own->plain_line ||
           fail_at(error, r->line, "'%s' has a percent sign on %s but not on %s; write all alike",
                   s->in->titles[role], instance_place(s->in, own->percent_line).text,
                   instance_place(s->in, own->plain_line).text);
}

static bool check_currency(sheet *s, const row *r, int role, const char *shown, GError **error) {
    char *currency = s->units[role].currency;
    if (*shown && *currency && strcmp(shown, currency) != 0)
        return fail_at(error, r->line, "'%s' mixes %s and %s; convert it to one currency",
                       s->in->titles[role], currency, shown);
    if (*shown)
        g_strlcpy(currency, shown, sizeof s->units[role].currency);
    return true;
}

/* Keeps the largest weight that the sheet shows in thousands or millions. */
static void watch_scale(instance *in, const cell_format *format, pannier_decimal stored) {
    if (format->thousands > 0 &&
        (!in->scaled.thousands ||
         numeral_to_long_double(stored) > numeral_to_long_double(in->scaled.stored)))
        in->scaled = (scaled_weight){.stored = stored, .thousands = format->thousands};
}

bool sheet_read_amount(sheet *s, const row *r, int role, pannier_decimal *amount, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    if (!r->forms && !s->units[role].percent_line && numeral_read_digits(cell, amount)) {
        s->units[role].plain_line = amount->digits != 0 ? r->line : s->units[role].plain_line;
        return true;
    }
    numeral n;
    bool percent = !settings_read_amount(s->settings, cell, mark_under(s, r, role), &n);
    if (percent && !numeral_read_percent(cell, mark_under(s, r, role), &n))
        return refuse_cell(s, r, role, error);
    const cell_format *format = r->forms ? r->forms[s->columns[role]].format : NULL;
    if (format && role != ROLE_VALUE)
        watch_scale(s->in, format, n.number);
    s->in->has_sizes |= n.sized;
    *amount = n.number;
    return (n.number.digits == 0 || check_percent(s, r, role, percent, error)) &&
           check_currency(s, r, role, format ? format->currency : n.currency, error) &&
           weigh_evidence(s, r, cell, &n, error);
}

bool sheet_peek_amount(const sheet *s, const row *r, int role, pannier_decimal *amount) {
    slice cell = row_cell(r, s->columns[role]);
    numeral n;
    bool read = settings_read_amount(s->settings, cell, mark_under(s, r, role), &n) ||
                numeral_read_percent(cell, mark_under(s, r, role), &n);
    *amount = read ? n.number : (pannier_decimal){0};
    return read;
}

bool sheet_read_count(sheet *s, const row *r, instance_item *item, GError **error) {
    slice cell = row_cell(r, s->columns[ROLE_COUNT]);
    if (row_kind(r, s->columns[ROLE_COUNT]) == CELL_UNCOMPUTED)
        return sheet_refuse_uncomputed(r, s->in->titles[ROLE_COUNT], error);
    if (cell.length == 0 ||
        numeral_read_count(cell.at, cell.length, mark_under(s, r, ROLE_COUNT), &item->count))
        return true;
    numeral n;
    if (!numeral_read(cell.at, cell.length, mark_under(s, r, ROLE_COUNT), &n) || !n.doubt)
        return fail_at(error, r->line, "the count '%.*s' is not a whole number or 'unlimited'",
                       EXCERPT(cell.at, cell.length));
    note_doubt(s, r, cell);
    s->mark.doubtful_count = true;
    return true;
}

bool sheet_weigh_summed(sheet *s, const row *r, GError **error) {
    for (size_t i = 0; i < s->rules.count; i++) {
        const row_rule *rule = &s->rules.at[i];
        if (!rule->kept || !rule->kept->summed || row_kind(r, rule->column) != CELL_TEXT)
            continue;
        slice cell = row_cell(r, rule->column);
        numeral n;
        if ((settings_read_amount(s->settings, cell, s->mark.given, &n) ||
             numeral_read_percent(cell, s->mark.given, &n)) &&
            !weigh_evidence(s, r, cell, &n, error))
            return false;
    }
    return true;
}
