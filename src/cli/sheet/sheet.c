/* Reads a sheet: finds its header, and turns the rows below it into items, apart from comments,
 * totals and empty rows. */
#include "cli/sheet/sheet.h"

#include "cli/sheet/amounts.h"
#include "cli/sheet/header.h"
#include "cli/sheet/notes.h"
#include "cli/sheet/subtotals.h"
#include "cli/sheet/survey.h"
#include "cli/sheet/titles.h"
#include "cli/text/failure.h"
#include "cli/text/labels.h"

#include <assert.h>

/* Counts a row's cells up to the last filled one. Remarks to the right of a workbook's table do not
 * count. */
static size_t cells_used(const sheet *s, const row *r) {
    size_t used = r->forms ? MIN(r->count, s->in->sheet.width) : r->count;
    while (used > 0 && r->cells[used - 1].length == 0 && row_kind(r, used - 1) != CELL_UNCOMPUTED)
        used--;
    return used;
}

static bool check_shape(sheet *s, const row *r, size_t used, GError **error) {
    const sheet_layout *layout = &s->in->sheet;
    s->first_width = s->first_width ? s->first_width : r->count;
    for (size_t i = 0; i < s->rules.count && r->forms; i++)
        if (row_kind(r, s->rules.at[i].column) == CELL_UNCOMPUTED)
            return sheet_refuse_uncomputed(r, s->rules.at[i].title, error);
    return r->forms ||
           (used <= layout->width && (r->count <= layout->width || r->count == s->first_width)) ||
           fail_at(error, r->line,
                   "the row has %zu cells and %s %zu; %sput quotes around any cell with '%c' in it",
                   r->count, layout->header_line ? "the header" : "--columns", layout->width,
                   layout->header_line ? "" : "add a - for each column to skip, or ",
                   layout->delimiter);
}

/* A row's numbers, under their roles. */
typedef struct amounts {
    pannier_decimal at[ROLES];
    int lacking; /* the first role with no number, or ROLES */
    uint8_t traits;
} amounts;

/* Reads a row's value and weights. An excluded row may lack them, but any that it has are read,
 * since a subtotal may include them. */
static bool read_amounts(sheet *s, const row *r, bool excluded, amounts *a, GError **error) {
    a->lacking = ROLES;
    a->traits = excluded ? ROW_EXCLUDED : 0;
    a->at[ROLE_VALUE] = (pannier_decimal){.digits = 1}; /* With no values, items are counted. */
    a->at[ROLE_WEIGHT] = (pannier_decimal){0};
    for (int role = 0; role < ROLE_MORE + (int)s->in->more_count;
         role = role == ROLE_WEIGHT ? ROLE_MORE : role + 1) {
        if (s->columns[role] == NO_COLUMN)
            continue;
        if (excluded ? !sheet_peek_amount(s, r, role, &a->at[role]) : sheet_lacks(s, r, role)) {
            a->at[role] = (pannier_decimal){0};
            a->lacking = MIN(a->lacking, role);
            a->traits |= role == ROLE_VALUE    ? ROW_NO_VALUE
                         : role == ROLE_WEIGHT ? ROW_NO_WEIGHT
                                               : 0;
        } else if (!excluded && !sheet_read_amount(s, r, role, &a->at[role], error)) {
            return false;
        }
    }
    return true;
}

static bool has_no_amount(const sheet *s, const amounts *a) {
    return (s->in->valueless || a->traits & ROW_NO_VALUE) &&
           (s->in->weightless || a->traits & ROW_NO_WEIGHT);
}

/* Decides whether a row with missing numbers is an error yet. One that lacks only some may be a
 * subtotal, so it is kept until the subtotals are found. */
static bool admit_gap(sheet *s, const row *r, row_marks marks, amounts *a, GError **error) {
    bool may_be_total = !has_no_amount(s, a) && a->lacking <= ROLE_WEIGHT;
    if (s->settings->skip_empty && marks.required)
        return fail_at(error, r->line, "this row is required, but has no number under '%s'",
                       s->in->titles[a->lacking]);
    a->traits |= ROW_INCOMPLETE;
    return s->settings->skip_empty || may_be_total ||
           sheet_refuse_empty(s, r->line, a->lacking, error);
}

static bool add_item(sheet *s, const row *r, row_marks marks, const amounts *a, GError **error) {
    instance_item item = {.value = a->at[ROLE_VALUE],
                          .weight = a->at[ROLE_WEIGHT],
                          .more = a->at + ROLE_MORE,
                          .line = r->line,
                          .counted = s->columns[ROLE_COUNT] != NO_COLUMN,
                          .count = 1};
    if (s->columns[ROLE_NAME] != NO_COLUMN)
        item.name = row_cell(r, s->columns[ROLE_NAME]);
    if (((s->rules.count > 0 || s->in->kept) &&
         !row_rules_apply(&s->rules, r, marks, &item, error)) ||
        (s->in->kept && !marks.excluded && !sheet_weigh_summed(s, r, error)) ||
        (item.counted && !(a->traits & (ROW_EXCLUDED | ROW_INCOMPLETE)) &&
         !sheet_read_count(s, r, &item, error)))
        return false;
    /* An excluded row needs no numbers, but a clash can name the exclusion only if the row would
     * help. So it keeps a count that is too small to make any total overflow. */
    pannier_decimal copies;
    if (item.counted && marks.excluded &&
        numeral_read_digits(row_cell(r, s->columns[ROLE_COUNT]), &copies) &&
        copies.digits <= INT16_MAX)
        item.count = copies.digits;
    sheet_watch_row(s, r, &item);
    totals_add_row(&s->totals, &item, a->traits);
    return instance_add(s->in, &item, error);
}

/* Handles a totals row. If the user excludes it, it stays an excluded item and needs no
 * --totals. */
static bool pass_total(sheet *s, const row *r, row_marks marks, GError **error) {
    amounts own = {.traits = ROW_EXCLUDED | ROW_NO_VALUE | ROW_NO_WEIGHT};
    pannier_decimal sum;
    sheet_peek_amount(s, r, s->in->weightless ? ROLE_VALUE : ROLE_WEIGHT, &sum);
    if (marks.excluded && !add_item(s, r, marks, &own, error))
        return false;
    totals_end_block(&s->totals, sum);
    return marks.excluded || totals_leave_out(&s->totals, r->line, error);
}

/* Whether a row is a # comment, or DOS's end-of-file mark. In a table of one column, #N/A and #5
 * are cells. */
static bool is_comment(const sheet *s, const row *r) {
    slice cell = r->cells[0];
    if (r->count > 1 || s->in->sheet.places != PLACES_LINES)
        return false;
    bool is_cell = s->in->sheet.width == 1 && cell.at[0] == '#' &&
                   (g_ascii_isdigit(cell.at[1]) || cell_is_placeholder(cell));
    return (cell.at[0] == '#' && !is_cell) || cell.at[0] == '\x1a';
}

static bool read_row(void *context, const row *r, GError **error) {
    sheet *s = context;
    if (r->line < s->in->sheet.first_line) {
        sheet_watch_preamble(s, r);
        return true;
    }
    size_t used = cells_used(s, r);
    if (used == 0 || is_comment(s, r))
        return true;
    row_marks marks = s->rules.count > 0 ? row_rules_mark(&s->rules, r) : (row_marks){0};
    if (totals_are_declared(&s->totals, r))
        return pass_total(s, r, marks, error);
    amounts a;
    if (!check_shape(s, r, used, error) || !read_amounts(s, r, marks.excluded, &a, error))
        return false;
    if (totals_are_summed(&s->totals, r, a.at[ROLE_VALUE], a.at[ROLE_WEIGHT], a.traits))
        return pass_total(s, r, marks, error);
    if (a.lacking < ROLES && !marks.excluded && !admit_gap(s, r, marks, &a, error))
        return false;
    if (marks.excluded || !has_no_amount(s, &a))
        return add_item(s, r, marks, &a, error);
    instance_item left_out = {.line = r->line, .name = row_cell(r, s->columns[ROLE_NAME])};
    g_autoptr(GError) ignored = NULL;
    row_rules_apply(&s->rules, r, (row_marks){0}, &left_out, &ignored);
    sheet_watch_empty_row(s, left_out.group);
    return true;
}

static bool has_usable_numbers(const sheet *s, size_t i) {
    bool any_sign = s->settings->rules.flags & PANNIER_ALLOW_NEGATIVE;
    for (size_t k = 0; k <= s->in->more_count; k++) {
        pannier_decimal weight = instance_weight_in(s->in, k, i);
        if (!is_short(weight) || (weight.digits < 0 && !any_sign))
            return false;
    }
    return is_short(instance_value(s->in, i));
}

/* Drops the subtotals and the incomplete rows, and clears the numbers of excluded rows where they
 * could do harm. */
static bool settle_rows(sheet *s, GError **error) {
    assert(s->totals.traits->len == instance_size(s->in));
    instance *in = s->in;
    const uint8_t *traits = s->totals.traits->data;
    g_autoptr(GByteArray) dropped =
        g_byte_array_set_size(g_byte_array_new(), s->totals.traits->len);
    bool any_dropped = false;
    if (instance_size(in) == 0 && s->above_header > 0)
        return fail_at(error, in->sheet.header_line,
                       "the titles come after the items; move them to the start");
    if (!subtotals_find(&s->totals, error))
        return false;
    for (size_t i = 0; i < instance_size(in); i++) {
        bool gap = (traits[i] & (ROW_INCOMPLETE | ROW_SUBTOTAL)) == ROW_INCOMPLETE;
        if (gap && !s->settings->skip_empty)
            return sheet_refuse_empty(s, instance_line(in, i),
                                      traits[i] & ROW_NO_VALUE ? ROLE_VALUE : ROLE_WEIGHT, error);
        if (traits[i] & ROW_EXCLUDED && (traits[i] & ROW_SUBTOTAL || !has_usable_numbers(s, i)))
            instance_clear_item(in, i);
        if (gap)
            sheet_watch_empty_row(s, in->groups ? g_array_index(in->groups->of_items, int64_t, i)
                                                : NO_GROUP);
        dropped->data[i] =
            !(traits[i] & ROW_EXCLUDED) && traits[i] & (ROW_INCOMPLETE | ROW_SUBTOTAL);
        any_dropped |= dropped->data[i];
    }
    if (any_dropped)
        instance_drop_items(in, dropped->data);
    in->rows_left_out = s->empty_rows > 0 || s->totals.places->len > 0;
    return true;
}

static bool find_columns(sheet *s, row_source *rows, GError **error) {
    instance *in = s->in;
    if (!header_read(rows, s->settings, in, error) || !header_bind_rules(&s->rules, error))
        return false;
    in->valueless = s->columns[ROLE_VALUE] == NO_COLUMN;
    in->weightless = s->columns[ROLE_WEIGHT] == NO_COLUMN;
    rows->raw_quotes = rows->delimiter == '\t';
    return titles_check_units(in, s->settings, in->sheet.header_line, error) &&
           sheet_survey_columns(s, rows, error);
}

/* Reads the sheet with a given decimal mark, or 0 for none. If a late cell shows that earlier ones
 * were misread, *again is set to the mark to read the sheet with again. */
static bool read_with(row_source *rows, const char *format, const settings *options, char mark,
                      instance *in, char *again, GError **error) {
    sheet s = {.settings = options,
               .in = in,
               .columns = in->sheet.columns,
               .rules = row_rules_begin(options, in, !options->exact_labels),
               .mark.given = mark,
               .emptied_groups = g_array_new(false, false, sizeof(int64_t)),
               .totals = totals_begin(options, in)};
    bool ok = find_columns(&s, rows, error) && rows->visit(rows, false, read_row, &s, error);
    const mark_evidence *seen = &s.mark;
    in->sheet.mark = (char)(mark ? mark : seen->shown);
    bool misread =
        seen->doubtful_count || (seen->shown == ',' ? seen->assumed_point : seen->assumed_comma);
    *again = (char)(misread ? seen->shown : 0);
    if (ok && seen->doubt && !seen->shown) {
        g_propagate_error(error, g_steal_pointer(&s.mark.doubt));
        ok = false;
    }
    if (ok && !*again && (ok = settle_rows(&s, error) && row_rules_check(&s.rules, error))) {
        sheet_take_capacity(&s);
        sheet_describe(&s, format ? format : rows->delimiter == '\t' ? "TSV" : "CSV");
    }
    g_clear_error(&s.mark.doubt);
    g_free(s.capacity.cell);
    g_array_unref(s.emptied_groups);
    totals_end(&s.totals);
    row_rules_end(&s.rules);
    return ok;
}

bool read_sheet(row_source *rows, const char *format, const settings *s, GPtrArray *found,
                GError **error) {
    assert(found->len == 0);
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
