/* A spreadsheet's rows below its header. Whatever has two readings is an error, never a guess. */
#include "cli/read.h"

#include "cli/failure.h"
#include "cli/header.h"
#include "cli/numeral.h"
#include "cli/titles.h"
#include "cli/totals.h"

/* What the cells of a column have in common. */
typedef struct unit {
    char currency[sizeof((numeral){0}).currency];
    unsigned percent_line, plain_line; /* of a cell with that sign, and of one without */
} unit;

typedef struct sheet {
    const settings *settings;
    instance *in;
    const size_t *columns;
    char mark;  /* the decimal mark to read with, or 0 */
    char shown; /* the mark that some cell has proved */
    unsigned shown_at;
    GError *doubt;       /* about the first cell that needs the mark to be known */
    bool assumed[2];     /* a cell like 1.234, or 1,234, was taken as a decimal */
    bool doubtful_count; /* and one was not read at all */
    totals totals;
    size_t first_width; /* of the first row of items */
    size_t hidden;
    unsigned swallowing_line;
    char *capacity; /* the cell that its column has throughout */
    unsigned capacity_line, other_capacity_line;
    cell_kind capacity_kind;
    unit units[ROLES];
} sheet;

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
    s->assumed[n->doubt == ','] |= n->doubt != 0;
    /* Where commas separate the cells, a plain 1.234 has a decimal point unless a cell shows
     * otherwise. */
    if (n->doubt == '.' && s->in->sheet.delimiter == ',' &&
        (!*n->currency || strcmp(n->currency, "$") == 0))
        return true;
    if (n->doubt)
        note_doubt(s, r, cell);
    return true;
}

/* A workbook's numbers do not depend on the mark. */
static char mark_under(const sheet *s, const row *r, int role) {
    return (char)(row_kind(r, s->columns[role]) == CELL_NUMBER ? '.' : s->mark);
}

static bool refuse_cell(const sheet *s, const row *r, int role, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    cell_kind kind = row_kind(r, s->columns[role]);
    const char *title = s->in->titles[role];
    numeral n;
    if (kind == CELL_UNCOMPUTED)
        return fail_at(error, r->line,
                       "the formula under '%s' has no stored value; open the workbook in a "
                       "spreadsheet program, recalculate it and save it",
                       title);
    if (kind == CELL_DATE && r->forms[s->columns[role]].format->duration)
        return fail_at(error, r->line,
                       "'%s' under '%s' is a duration in the format %s, which is stored in days; "
                       "multiply it by 24 in a column of its own, and show that as a number",
                       cell.at, title,
                       r->forms[s->columns[role]].format->code
                           ? r->forms[s->columns[role]].format->code
                           : "[h]:mm:ss");
    if (cell.length == 0)
        return fail_at(error, r->line,
                       "the cell under '%s' is empty; fill it in, or delete the row", title);
    return fail_at(error, r->line, "'%.*s' under '%s' %s%s", EXCERPT(cell.at, cell.length), title,
                   kind == CELL_DATE ? "is a date or a time, not a number" : numeral_fault(cell),
                   !numeral_read(cell.at, cell.length, 0, &n) ? ""
                   : s->mark == ','                           ? " with a decimal comma"
                                                              : " with a decimal point");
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
           fail_at(error, r->line,
                   "'%s' has a percent sign on line %u but not on line %u; write all alike",
                   s->in->titles[role], own->percent_line, own->plain_line);
}

static bool read_amount(sheet *s, const row *r, int role, pannier_decimal *amount, GError **error) {
    slice cell = row_cell(r, s->columns[role]);
    if (!r->forms && !s->units[role].percent_line && numeral_read_digits(cell, amount)) {
        s->units[role].plain_line = amount->digits != 0 ? r->line : s->units[role].plain_line;
        return true;
    }
    numeral n;
    bool percent = !numeral_read(cell.at, cell.length, mark_under(s, r, role), &n);
    if (percent && !numeral_read_percent(cell, mark_under(s, r, role), &n))
        return refuse_cell(s, r, role, error);
    if (n.number.digits != 0 && !check_percent(s, r, role, percent, error))
        return false;
    const cell_format *format = r->forms ? r->forms[s->columns[role]].format : NULL;
    const char *shown = format ? format->currency : n.currency;
    char *currency = s->units[role].currency;
    if (*shown && *currency && strcmp(shown, currency) != 0)
        return fail_at(error, r->line, "'%s' mixes %s and %s; convert it to one currency",
                       s->in->titles[role], currency, shown);
    if (*shown)
        g_strlcpy(currency, shown, sizeof n.currency);
    *amount = n.number;
    return weigh_evidence(s, r, cell, &n, error);
}

static bool read_count(sheet *s, const row *r, instance_item *item, GError **error) {
    slice cell = row_cell(r, s->columns[ROLE_COUNT]);
    item->counted = s->columns[ROLE_COUNT] != NO_COLUMN;
    item->count = 1;
    if (cell.length == 0 ||
        numeral_read_count(cell.at, cell.length, mark_under(s, r, ROLE_COUNT), &item->count))
        return true;
    numeral n;
    if (!numeral_read(cell.at, cell.length, mark_under(s, r, ROLE_COUNT), &n) || !n.doubt)
        return fail_at(error, r->line, "the count '%.*s' is not a whole number or 'unlimited'",
                       EXCERPT(cell.at, cell.length));
    note_doubt(s, r, cell);
    s->doubtful_count = true;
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

static void watch_row(sheet *s, const row *r, const instance_item *item) {
    size_t place = s->in->sheet.capacity_column;
    slice cell = row_cell(r, place);
    char delimiter = s->in->sheet.delimiter;
    s->hidden += r->hidden;
    const char *broken =
        item->name.at && delimiter ? memchr(item->name.at, '\n', item->name.length) : NULL;
    if (broken && !s->swallowing_line) {
        size_t cells = 1;
        for (const char *at = item->name.at; *at; at++)
            cells += *at == delimiter;
        s->swallowing_line = cells >= s->in->sheet.width ? r->line : 0;
    }
    if (cell.length > 0 && !s->capacity) {
        s->capacity = g_strdup(cell.at);
        s->capacity_line = r->line;
        s->capacity_kind = row_kind(r, place);
    } else if (cell.length > 0 && !s->other_capacity_line && strcmp(cell.at, s->capacity) != 0) {
        s->other_capacity_line = r->line;
    }
}

/* A workbook may have remarks to the right of its table. */
static size_t cells_used(const sheet *s, const row *r) {
    size_t used = r->forms ? MIN(r->count, s->in->sheet.width) : r->count;
    while (used > 0 && r->cells[used - 1].length == 0 && row_kind(r, used - 1) != CELL_UNCOMPUTED)
        used--;
    return used;
}

static bool check_width(sheet *s, const row *r, size_t used, GError **error) {
    const sheet_layout *layout = &s->in->sheet;
    s->first_width = s->first_width ? s->first_width : r->count;
    for (int role = ROLE_COUNT; role < ROLE_MORE && r->forms; role++)
        if (row_kind(r, s->columns[role]) == CELL_UNCOMPUTED)
            return refuse_cell(s, r, role, error);
    return r->forms ||
           (used <= layout->width && (r->count <= layout->width || r->count == s->first_width)) ||
           fail_at(error, r->line,
                   "the row has %zu cells and %s %zu; %sput quotes around any cell with '%c' in it",
                   r->count, layout->header_line ? "the header" : "--columns", layout->width,
                   layout->header_line ? "" : "add a - for each column to skip, or ",
                   layout->delimiter);
}

static bool read_row(void *context, const row *r, GError **error) {
    sheet *s = context;
    size_t used = r->line < s->in->sheet.first_line ? 0 : cells_used(s, r);
    if (used == 0 || (r->count == 1 && (r->cells[0].at[0] == '#' || r->cells[0].at[0] == '\x1a')))
        return true;
    if (totals_are_labelled(&s->totals, r))
        return totals_pass(&s->totals, r, error);
    pannier_decimal more[ROLES - ROLE_MORE];
    instance_item item = {.value = {1}, .line = r->line, .more = more};
    if (s->columns[ROLE_GROUP] != NO_COLUMN)
        item.group = row_cell(r, s->columns[ROLE_GROUP]);
    if (s->columns[ROLE_NAME] != NO_COLUMN)
        item.name = row_cell(r, s->columns[ROLE_NAME]);
    if (!check_width(s, r, used, error) ||
        !(s->in->valueless || read_amount(s, r, ROLE_VALUE, &item.value, error)) ||
        !read_amount(s, r, ROLE_WEIGHT, &item.weight, error))
        return false;
    if (totals_are_summed(&s->totals, r, &item))
        return totals_pass(&s->totals, r, error);
    for (size_t i = 0; i < s->in->more_count; i++)
        if (!read_amount(s, r, ROLE_MORE + (int)i, &more[i], error))
            return false;
    watch_row(s, r, &item);
    return read_count(s, r, &item, error) &&
           read_mark_under(s, r, ROLE_REQUIRE, &item.required, error) &&
           read_mark_under(s, r, ROLE_EXCLUDE, &item.excluded, error) &&
           instance_add(s->in, &item, error);
}

/* A column called capacity gives it, if it has one number throughout and nothing else does. */
static void take_capacity(const sheet *s) {
    instance *in = s->in;
    numeral n;
    if (!s->capacity || s->settings->capacity || s->settings->min_weight)
        return;
    char mark = (char)(s->capacity_kind == CELL_NUMBER ? '.' : in->sheet.mark);
    in->has_capacity = !s->other_capacity_line &&
                       numeral_read(s->capacity, strlen(s->capacity), mark, &n) && !n.doubt &&
                       strcasestr(in->capacity_title, "capacity");
    in->capacity = in->has_capacity ? n.number : in->capacity;
    in->capacity_line = s->capacity_line;
    g_free(in->capacity_hint);
    in->capacity_hint =
        s->other_capacity_line
            ? g_strdup_printf(
                  "the column '%.60s' differs between lines %u and %u, so it is not taken "
                  "as the limit; give that with --capacity",
                  in->capacity_title, s->capacity_line, s->other_capacity_line)
            : g_strdup_printf("if the column '%.60s' gives the limit, say --capacity '%.60s'",
                              in->capacity_title, s->capacity);
}

static void describe(const sheet *s, const char *format) {
    instance *in = s->in;
    GString *text = g_string_new(format);
    const char *between = ": ";
    for (int role = 0; role < ROLES; role++) {
        if (s->columns[role] == NO_COLUMN)
            continue;
        g_string_append_printf(text, "%s%s from ", between, role_name(role));
        if (in->sheet.header_line)
            g_string_append_printf(text, "'%.60s'", in->titles[role]);
        else
            g_string_append_printf(text, "column %zu", s->columns[role] + 1);
        between = ", ";
    }
    if (in->has_capacity)
        g_string_append_printf(text, ", capacity from '%.60s'", in->capacity_title);
    in->reading = g_string_free(text, false);
    if (s->hidden > 0)
        instance_note(in,
                      "%zu of the items are in hidden rows; delete those, or mark them for "
                      "--exclude, to leave them out",
                      s->hidden);
    if (s->swallowing_line)
        instance_note(in,
                      "the quoted name on line %u holds what looks like a row; check its quotes",
                      s->swallowing_line);
}

/* Reads the sheet with a given decimal mark or none. *again is the mark to read it with instead. */
static bool read_with(row_source *rows, const char *format, const settings *options, char mark,
                      instance *in, char *again, GError **error) {
    sheet s = {options, in, in->sheet.columns, mark,
               .totals = {options->totals, in, options->percent == PERCENT_OF_WEIGHT}};
    if (!(options->order.count ? header_imagine : header_find)(rows, options, in, error))
        return false;
    in->valueless = s.columns[ROLE_VALUE] == NO_COLUMN;
    rows->bare = rows->delimiter == '\t';
    bool sound = titles_check_units(in, options, in->sheet.header_line, error) &&
                 rows->visit(rows, false, read_row, &s, error);
    in->sheet.mark = (char)(mark ? mark : s.shown);
    *again = (char)(s.doubtful_count || s.assumed[s.shown != ','] ? s.shown : 0);
    if (sound && s.doubt && !s.shown)
        sound = fail_at(error, (unsigned)s.doubt->code, "%s", s.doubt->message);
    take_capacity(&s);
    describe(&s, format ? format : rows->delimiter == '\t' ? "TSV" : "CSV");
    g_clear_error(&s.doubt);
    g_free(s.capacity);
    return sound && (*again || totals_check_ends(&s.totals, error));
}

bool read_sheet(row_source *rows, const char *format, const settings *s, GPtrArray *found,
                GError **error) {
    char again = 0;
    g_ptr_array_add(found, instance_new());
    if (!read_with(rows, format, s, s->decimal_mark, found->pdata[0], &again, error))
        return false;
    if (!again)
        return true;
    g_ptr_array_set_size(found, 0);
    g_ptr_array_add(found, instance_new());
    return read_with(rows, format, s, again, found->pdata[0], &again, error);
}
