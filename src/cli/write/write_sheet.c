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
    MOST_LINES = 8,     /* of a row; a report may have twice as many */
    GENERAL_DIGITS = 11 /* The default format shows longer numbers as 1.23457E+11. */
};

/* The last column of a narrow report is stretched, to leave room for its notes. */
static size_t width_of(const sheet_writer *w, size_t i) {
    const sheet_plan *plan = w->plan;
    bool stretched = w->report && i + 1 == plan->columns->len && plan->width < NARROWEST_REPORT;
    return sheet_plan_column(plan, i)->width + (stretched ? NARROWEST_REPORT - plan->width : 0);
}

static void set_widths(const sheet_writer *w) {
    for (size_t i = 0; i < w->plan->columns->len; i++) {
        lxw_col_t place = (lxw_col_t)sheet_plan_place(w->plan, i);
        worksheet_set_column_opt(
            w->sheet, place, place, (double)width_of(w, i), NULL,
            &(lxw_row_col_options){.hidden = sheet_plan_column(w->plan, i)->hidden});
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
    if (!w->report) {
        keep_titles_in_view(w);
        return;
    }
    /* A row is repeated only on the pages after its own, and the last table is the long one. */
    lxw_row_t titles = (lxw_row_t)w->plan->last_title_row;
    if (titles > 0)
        worksheet_repeat_rows(w->sheet, titles, titles);
    worksheet_gridlines(w->sheet, LXW_HIDE_ALL_GRIDLINES);
}

static bool has_filter(const sheet_writer *w) { return !w->report && w->plan->header_columns > 0; }

/* Returns 1 for a cell that is not wrapped, such as one whose text would make its row too high. */
static size_t lines_of(const sheet_writer *w, const row *r, size_t i) {
    const cell_form *form = &r->forms[i];
    bool in_table = form->use == USE_TITLE || form->mark != MARK_NONE;
    if (form->kind != CELL_TEXT || !(in_table || form->use == USE_NOTE) ||
        sheet_plan_column(w->plan, i)->hidden)
        return 1;
    if (!w->report && r->cells[i].length > LONGEST_MEASURED)
        return 1;
    size_t width = width_of(w, i) - (form->use == USE_TITLE && has_filter(w) ? FILTER_BUTTON : 0);
    for (size_t k = i + 1; form->use == USE_NOTE && k < w->plan->columns->len; k++)
        width += width_of(w, k);
    size_t lines = wrapped_lines(r->cells[i], width);
    return w->report ? MIN(lines, 2 * (size_t)MOST_LINES) : lines <= MOST_LINES ? lines : 1;
}

static cell_style style_of(const sheet_writer *w, const row *r, size_t i, bool is_number) {
    const cell_form *form = &r->forms[i];
    const column_plan *column = sheet_plan_column(w->plan, i);
    bool wrapped = !is_number && lines_of(w, r, i) > 1;
    if (form->use == USE_TITLE) {
        bool right = column->numbers > column->texts && column->use != USE_TITLE;
        return (cell_style){.look = LOOK_TITLE,
                            .align = right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT,
                            .indent = !right          ? 1
                                      : has_filter(w) ? FILTER_BUTTON
                                                      : 0,
                            .wrapped = wrapped};
    }
    if (form->mark == MARK_NONE)
        return (cell_style){.look = form->use == USE_HEADING ? LOOK_HEADING : LOOK_PLAIN,
                            .wrapped = wrapped};
    bool right = is_number || form->use == USE_AMOUNT;
    return (cell_style){.look = form->mark == MARK_CHOSEN ? LOOK_CHOSEN : LOOK_RULED,
                        .align = right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT,
                        .indent = !right,
                        .wrapped = wrapped};
}

/* The amounts of a column get the same places. A report's columns mix counts with money, so there
 * each keeps its own, and blanks as wide as the missing digits line the points up. */
static char *amount_code(const sheet_writer *w, const column_plan *column, int places) {
    bool uniform = !w->report && w->plan->layout->places != PLACES_COLUMNS;
    int most = column->places <= MOST_FIXED_PLACES ? column->places : places;
    GString *code = g_string_new("#,##0");
    for (int k = 0; k < (uniform || w->report ? most : places); k++) {
        bool shown = uniform || k < places;
        g_string_append(code, k > 0 ? "" : shown ? "." : "_.");
        g_string_append(code, shown ? "0" : "_0");
    }
    return g_string_free(code, false);
}

/* Returns the format of a number that has none from a workbook, or NULL for the default. Numbers
 * that are no amounts may be years, so they get no separators. */
static char *format_code(const sheet_writer *w, const column_plan *column, const cell_value *value,
                         cell_use use) {
    if (value->percent)
        return g_strdup(value->places > 0 ? "0.0#####%" : "0%");
    if (*value->read.currency)
        return g_strdup_printf("[$%s]#,##0.00####", value->read.currency);
    if (value->whole_digits > PLAIN_DIGITS || value->places > MOST_FIXED_PLACES)
        return NULL;
    if (use == USE_AMOUNT)
        return amount_code(w, column, value->places);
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

static lxw_error put_cell(const sheet_writer *w, const row *r, lxw_row_t line, size_t i) {
    const cell_form *form = &r->forms[i];
    const column_plan *column = sheet_plan_column(w->plan, i);
    lxw_col_t place = (lxw_col_t)(form->use == USE_PREAMBLE ? i : sheet_plan_place(w->plan, i));
    slice cell = r->cells[i];
    cell_value value = {0};
    bool is_number =
        form->kind == CELL_DATE || cell_value_read(w->plan->layout, cell, form, &value);
    cell_style style = style_of(w, r, i, is_number);
    if (form->kind == CELL_BOOLEAN)
        return worksheet_write_boolean(w->sheet, line, place, form->number != 0,
                                       style_list_find(w->styles, style));
    if (is_number) {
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
    if (form->use == USE_NOTE)
        worksheet_merge_range(w->sheet, line, place, line, (lxw_col_t)(w->plan->columns->len - 1),
                              "", style_list_find(w->styles, style));
    return put_text(w, line, place, form->padded ? form->padded : cell.at, style);
}

bool sheet_writer_add_row(void *context, const row *r, GError **error) {
    sheet_writer *w = context;
    lxw_row_t line = w->plan->in_place ? r->line - 1 : (lxw_row_t)w->rows;
    w->rows++;
    /* Not every program fits a row to its text when it opens the workbook. */
    size_t lines = 1;
    for (size_t i = 0; i < r->count; i++)
        lines = MAX(lines, lines_of(w, r, i));
    worksheet_set_row_opt(w->sheet, line, LXW_DEF_ROW_HEIGHT * (double)lines, NULL,
                          &(lxw_row_col_options){.hidden = r->hidden});
    for (size_t i = 0; i < r->count; i++) {
        lxw_error cause = put_cell(w, r, line, i);
        if (cause != LXW_NO_ERROR)
            return fail(error, "line %u: %s", r->line, lxw_strerror(cause));
    }
    return true;
}
