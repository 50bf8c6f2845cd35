/* Writes numbers as numbers and text as text, with no formulas. */
#include "cli/write/write_sheet.h"

#include "cli/text/failure.h"
#include "cli/write/cell_value.h"

enum {
    MOST_FROZEN_ROWS = 15, /* More would fill the screen. */
    PORTRAIT_WIDTH = 110,
    SCREEN_WIDTH = 160,
    NARROWEST_REPORT = 100,
    WIDE_SHEET_PERCENT = 70,
    LONGEST_WRAPPED = 400, /* Longer text would make its row too high. */
    GENERAL_DIGITS = 11    /* The default format shows longer numbers as 1.23457E+11. */
};

static void set_widths(const sheet_writer *w) {
    const sheet_plan *plan = w->plan;
    for (size_t i = 0; i < plan->columns->len; i++) {
        const column_plan *column = sheet_plan_column(plan, i);
        lxw_col_t place = (lxw_col_t)sheet_plan_place(plan, i);
        bool stretched = w->report && i + 1 == plan->columns->len && plan->width < NARROWEST_REPORT;
        size_t width = column->width + (stretched ? NARROWEST_REPORT - plan->width : 0);
        worksheet_set_column_opt(w->sheet, place, place, (double)width, NULL,
                                 &(lxw_row_col_options){.hidden = column->hidden});
    }
}

static void set_pages(const sheet_writer *w) {
    if (w->plan->width > PORTRAIT_WIDTH)
        worksheet_set_landscape(w->sheet);
    if (w->plan->width <= ONE_PAGE_WIDTH)
        worksheet_fit_to_pages(w->sheet, 1, 0);
    else
        worksheet_set_print_scale(w->sheet, WIDE_SHEET_PERCENT);
    worksheet_set_margins(w->sheet, 0.4, 0.4, 0.5, 0.7); /* in inches */
    worksheet_set_footer(w->sheet, "&L&A&RPage &P of &N");
}

/* Keeps the titles, and the names too in a wide sheet, on the screen and on every page. */
static void keep_titles_in_view(const sheet_writer *w) {
    const sheet_plan *plan = w->plan;
    lxw_row_t header = (lxw_row_t)plan->header_row;
    bool across = plan->layout->places == PLACES_COLUMNS;
    lxw_col_t keys =
        (lxw_col_t)(across || plan->width > SCREEN_WIDTH ? sheet_plan_key_columns(plan) : 0);
    lxw_row_t frozen = plan->header_columns > 0 && header < MOST_FROZEN_ROWS ? header + 1 : 0;
    if (frozen > 0 || keys > 0)
        worksheet_freeze_panes(w->sheet, frozen, keys);
    if (keys > 0 && plan->width > ONE_PAGE_WIDTH)
        worksheet_repeat_columns(w->sheet, 0, keys - 1);
    if (plan->header_columns == 0)
        return;
    worksheet_repeat_rows(w->sheet, header, header);
    worksheet_autofilter(w->sheet, header, 0, MAX(header, (lxw_row_t)plan->last_item_row),
                         (lxw_col_t)(plan->header_columns - 1));
}

void sheet_writer_lay_out(const sheet_writer *w) {
    set_widths(w);
    set_pages(w);
    if (w->report)
        worksheet_gridlines(w->sheet, LXW_HIDE_ALL_GRIDLINES);
    else
        keep_titles_in_view(w);
}

static cell_style style_of(const sheet_writer *w, const column_plan *column, slice cell,
                           const cell_form *form) {
    bool numeric = column->numbers > column->texts;
    if (form->use == USE_HEADING)
        return (cell_style){.look = LOOK_HEADING};
    if (form->use == USE_TITLE)
        return (cell_style){.look = LOOK_TITLE,
                            .align = numeric && column->use != USE_TITLE ? LXW_ALIGN_RIGHT : 0,
                            /* This leaves room for the filter's button. */
                            .indent = numeric && !w->report && w->plan->header_columns ? 2 : 0,
                            .wrapped = true};
    return (cell_style){.look = form->mark == MARK_CHOSEN ? LOOK_CHOSEN
                                : form->mark == MARK_NONE ? LOOK_PLAIN
                                                          : LOOK_RULED,
                        .align = form->use == USE_AMOUNT ? LXW_ALIGN_RIGHT : 0,
                        .wrapped = form->mark != MARK_NONE && form->kind == CELL_TEXT &&
                                   cell.length + cell.length / 4 > WIDEST_COLUMN &&
                                   (w->report || cell.length <= LONGEST_WRAPPED)};
}

/* Returns the format of a number that has none from a workbook, or NULL for the default. The
 * amounts of a column get the same places. Other numbers may be years, so they get no separators.
 */
static char *format_code(const sheet_writer *w, const column_plan *column, const cell_value *value,
                         cell_use use) {
    bool by_cell = w->report || w->plan->layout->places == PLACES_COLUMNS;
    int places = by_cell || column->places > MOST_FIXED_PLACES ? value->places : column->places;
    if (value->percent)
        return g_strdup(value->places > 0 ? "0.0#####%" : "0%");
    if (*value->read.currency)
        return g_strdup_printf("[$%s]#,##0.00####", value->read.currency);
    if (value->whole_digits > PLAIN_DIGITS || places > MOST_FIXED_PLACES)
        return NULL;
    if (use == USE_AMOUNT)
        return g_strdup_printf("#,##0%.*s", places > 0 ? places + 1 : 0, ".000000");
    return value->whole_digits > GENERAL_DIGITS && value->places == 0 ? g_strdup("0") : NULL;
}

/* Escapes text that libxlsxwriter would take for markup (<r>), or a reader for an escape
 * (_x0041_). */
static gboolean escape(const GMatchInfo *match, GString *out, gpointer context) {
    g_autofree char *found = g_match_info_fetch(match, 0);
    (void)context;
    g_string_append_printf(out, "_x%04X_", g_utf8_get_char(found));
    return false;
}

static lxw_error put_text(const sheet_writer *w, lxw_row_t line, lxw_col_t place, const char *text,
                          cell_style style) {
    static GRegex *special;
    if (!special)
        special = g_regex_new("_(?=x[[:xdigit:]]{4}_)|\\A<(?=r>)|[\\x{fffe}\\x{ffff}]", 0, 0, NULL);
    g_autofree char *escaped = g_regex_replace_eval(special, text, -1, 0, 0, escape, NULL, NULL);
    return escaped ? worksheet_write_string(w->sheet, line, place, escaped,
                                            style_list_find(w->styles, style))
                   : LXW_ERROR_MEMORY_MALLOC_FAILED;
}

/* Merges the rest of the row for a note. No program fits a row's height to merged cells. */
static lxw_error put_note(const sheet_writer *w, lxw_row_t line, lxw_col_t place, slice text) {
    const sheet_plan *plan = w->plan;
    cell_style style = {.wrapped = true};
    size_t room = MAX(plan->width, NARROWEST_REPORT);
    for (size_t i = 0; i < place; i++)
        room -= sheet_plan_column(plan, i)->width;
    size_t lines = MIN(1 + text.length / room, LONGEST_WRAPPED / WIDEST_COLUMN);
    worksheet_set_row(w->sheet, line, LXW_DEF_ROW_HEIGHT * (double)lines, NULL);
    if (place + 1U < plan->columns->len)
        worksheet_merge_range(w->sheet, line, place, line, (lxw_col_t)(plan->columns->len - 1), "",
                              style_list_find(w->styles, style));
    return put_text(w, line, place, text.at, style);
}

static lxw_error put_cell(const sheet_writer *w, const row *r, lxw_row_t line, size_t i) {
    const cell_form *form = &r->forms[i];
    const column_plan *column = sheet_plan_column(w->plan, i);
    lxw_col_t place = (lxw_col_t)(form->use == USE_PREAMBLE ? i : sheet_plan_place(w->plan, i));
    slice cell = r->cells[i];
    cell_style style = style_of(w, column, cell, form);
    cell_value value;
    if (form->kind == CELL_BOOLEAN)
        return worksheet_write_boolean(w->sheet, line, place, form->number != 0,
                                       style_list_find(w->styles, style));
    if (form->kind == CELL_DATE || cell_value_read(w->plan->layout, cell, form, &value)) {
        g_autofree char *code = form->format ? NULL : format_code(w, column, &value, form->use);
        style.builtin = form->format ? form->format->builtin : 0;
        style.code = form->format ? form->format->code : code;
        return worksheet_write_number(w->sheet, line, place,
                                      form->format ? form->number : cell_value_stored(&value),
                                      style_list_find(w->styles, style));
    }
    if (cell.length == 0)
        return style.look == LOOK_PLAIN ? LXW_NO_ERROR
                                        : worksheet_write_blank(w->sheet, line, place,
                                                                style_list_find(w->styles, style));
    return form->use == USE_NOTE
               ? put_note(w, line, place, cell)
               : put_text(w, line, place, form->padded ? form->padded : cell.at, style);
}

bool sheet_writer_add_row(void *context, const row *r, GError **error) {
    sheet_writer *w = context;
    lxw_row_t line = w->plan->in_place ? r->line - 1 : (lxw_row_t)w->rows;
    w->rows++;
    worksheet_set_row_opt(w->sheet, line, LXW_DEF_ROW_HEIGHT, NULL,
                          &(lxw_row_col_options){.hidden = r->hidden});
    for (size_t i = 0; i < r->count; i++) {
        lxw_error cause = put_cell(w, r, line, i);
        if (cause != LXW_NO_ERROR)
            return fail(error, "line %u: %s", r->line, lxw_strerror(cause));
    }
    return true;
}
