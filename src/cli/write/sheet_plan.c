/* Measures the columns, finds the header, and sees to it that `chosen` is on the first page. */
#include "cli/write/sheet_plan.h"

#include "cli/text/failure.h"
#include "cli/write/cell_value.h"

#include <xlsxwriter.h>

enum {
    NARROWEST_COLUMN = 7,
    WIDEST_KEY_COLUMNS = 70,
    WIDEST_UNWRAPPED_TITLE = 9,
    MARGIN = 3,
    OWN_FORMAT = 6, /* an allowance for what a workbook's own format adds to a number */
    SCIENTIFIC = 12 /* the width of a number such as 1.23457E+20 */
};

sheet_plan sheet_plan_new(const sheet_layout *layout, bool in_place) {
    return (sheet_plan){.layout = layout,
                        .in_place = in_place,
                        .columns = g_array_new(false, true, sizeof(column_plan))};
}

void sheet_plan_clear(sheet_plan *plan) { g_array_unref(plan->columns); }

/* Letters are a little wider than the digits by which a workbook measures. */
static size_t text_width(slice text) {
    size_t width = 0;
    for (const char *at = text.at; at < text.at + text.length; at = g_utf8_next_char(at))
        width += 1 + (*at & 0x80 && g_unichar_iswide(g_utf8_get_char(at)));
    return width + width / 12;
}

static slice word_at(const char *at) { return (slice){.at = at, .length = strcspn(at, " \n")}; }

size_t wrapped_lines(slice text, size_t width) {
    size_t room = MAX(width, NARROWEST_COLUMN) - MARGIN;
    size_t lines = 1;
    size_t used = 0;
    if (text_width(text) <= room && !strchr(text.at, '\n'))
        return lines;
    for (const char *at = text.at; *at; at += *at != '\0') {
        size_t word = text_width(word_at(at));
        if (used > 0 && used + word > room) {
            lines++;
            used = 0;
        }
        for (used += word; used > room; used -= room)
            lines++;
        at += word_at(at).length;
        used = *at == '\n' ? 0 : used + 1;
        lines += *at == '\n';
    }
    return lines;
}

/* A long title is wrapped onto two lines or more, between its words. */
static size_t title_width(slice cell) {
    size_t whole = text_width(cell);
    size_t least = MAX(whole / 2, WIDEST_UNWRAPPED_TITLE);
    for (const char *at = cell.at; *at; at += strspn(at, " \n")) {
        least = MAX(least, text_width(word_at(at)));
        at += word_at(at).length;
    }
    return FILTER_BUTTON + MIN(whole, least);
}

static void measure_number(column_plan *column, const cell_value *value, const cell_form *form) {
    size_t digits = value->whole_digits > PLAIN_DIGITS ? SCIENTIFIC : (size_t)value->whole_digits;
    size_t signs = (value->read.number.digits < 0) + value->percent + strlen(value->read.currency);
    bool formatted = form->format && (form->format->code || form->format->builtin != 0);
    column->whole_width =
        MAX(column->whole_width, digits + (digits - 1) / 3 + signs + (formatted ? OWN_FORMAT : 0));
    column->places = MAX(column->places, MAX(value->places, *value->read.currency ? 2 : 0));
    column->numbers++;
}

static void measure_cell(sheet_plan *plan, column_plan *column, slice cell, const cell_form *form) {
    cell_value value;
    plan->uncomputed += form->kind == CELL_UNCOMPUTED;
    column->hidden |= form->hidden;
    if (form->use == USE_NAME || form->use == USE_CHOICE ||
        (form->use == USE_TITLE && plan->layout->places == PLACES_COLUMNS))
        column->use = column->use == USE_TITLE ? USE_TITLE : form->use;
    if (cell.length == 0)
        return;
    if (cell_value_read(plan->layout, cell, form, &value)) {
        measure_number(column, &value, form);
    } else if (form->kind == CELL_DATE) {
        const char *code = form->format->code ? form->format->code : "";
        column->width = MAX(column->width, MAX(cell.length, strcspn(code, ";")) + MARGIN +
                                               (strstr(code, "mmmm") ? 2 * OWN_FORMAT : 0));
        column->numbers++;
    } else if (form->use == USE_TITLE) {
        column->width = MAX(column->width, title_width(cell));
    } else if (form->use != USE_PREAMBLE && form->use != USE_HEADING && form->use != USE_NOTE) {
        column->width =
            MAX(column->width, cell.length > LONGEST_MEASURED ? WIDEST_COLUMN : text_width(cell));
        ++*(form->use == USE_AMOUNT ? &column->numbers : &column->texts);
    }
}

bool sheet_plan_add_row(void *context, const row *r, GError **error) {
    sheet_plan *plan = context;
    size_t line = plan->in_place ? r->line - 1 : plan->rows;
    if (line >= LXW_ROW_MAX || r->count > LXW_COL_MAX)
        return fail(error,
                    "a workbook's sheet has at most %d rows and %d columns; write CSV instead",
                    LXW_ROW_MAX, LXW_COL_MAX);
    plan->rows++;
    plan->cells += r->count;
    g_array_set_size(plan->columns, (unsigned)MAX(plan->columns->len, r->count));
    for (size_t i = 0; i < r->count; i++)
        measure_cell(plan, sheet_plan_column(plan, i), r->cells[i], &r->forms[i]);
    if (r->count == 0 || plan->layout->places == PLACES_COLUMNS)
        return true;
    if (r->forms[0].use == USE_TITLE && plan->header_columns == 0) {
        plan->header_row = line;
        while (plan->header_columns < r->count && r->forms[plan->header_columns].use == USE_TITLE)
            plan->header_columns++;
    }
    if (r->forms[0].use == USE_TITLE)
        plan->last_title_row = line;
    if (r->forms[0].mark != MARK_NONE)
        plan->last_item_row = line;
    return true;
}

static size_t shown_width(const column_plan *column) { return column->hidden ? 0 : column->width; }

void sheet_plan_settle(sheet_plan *plan) {
    size_t chosen = 0;
    size_t chosen_edge = 0;
    for (size_t i = 0; i < plan->columns->len; i++) {
        column_plan *column = sheet_plan_column(plan, i);
        size_t fraction = column->places > 0 ? 1 + (size_t)MIN(column->places, SCIENTIFIC) : 0;
        size_t widest = MAX(column->width, column->whole_width + fraction) + MARGIN;
        column->width = CLAMP(widest, NARROWEST_COLUMN, WIDEST_COLUMN);
        plan->width += shown_width(column);
        if (column->use == USE_CHOICE && chosen_edge == 0) {
            chosen = i;
            chosen_edge = plan->width;
        }
    }
    /* With no header, --columns would find the others by their places, so they keep them. */
    if (plan->header_columns > 0 && plan->width > ONE_PAGE_WIDTH && chosen_edge > PAGE_WIDTH)
        plan->moved = chosen;
}

size_t sheet_plan_key_columns(const sheet_plan *plan) {
    cell_use key = plan->layout->places == PLACES_COLUMNS ? USE_TITLE : USE_NAME;
    size_t width = 0;
    for (size_t i = 0; i < plan->columns->len; i++) {
        width += shown_width(sheet_plan_column(plan, i));
        if (sheet_plan_column(plan, i)->use == key && width <= WIDEST_KEY_COLUMNS)
            return sheet_plan_place(plan, i) + 1;
    }
    return plan->moved > 0;
}
