/* Writes the rows as an .xlsx workbook, with numbers as numbers, text as text, and no formulas. */
#include "cli/text/failure.h"
#include "cli/write/answer_rows.h"
#include "cli/write/overwrite.h"
#include "cli/write/save.h"
#include "cli/write/write.h"
#include "cli/xlsx/cell_format.h"

#include <unistd.h>
#include <xlsxwriter.h>

enum {
    MOST_WIDTH = 60, /* characters */
    /* Up to this size, libxlsxwriter holds the sheet and stores each text once. Larger sheets are
     * streamed. */
    MOST_HELD_CELLS = 500000
};

typedef struct column_style {
    size_t width;
    bool hidden;
} column_style;

typedef struct writer {
    const sheet_layout *layout;
    bool in_place; /* Rows keep the lines that they had in the input. */
    lxw_workbook *book;
    lxw_worksheet *sheet;
    lxw_format *bold;
    GHashTable *formats; /* maps a format's code to its lxw_format */
    GRegex *escaped;
    GArray *columns; /* of column_style */
    size_t rows;
} writer;

static lxw_format *format_for(writer *w, int builtin, const char *code) {
    g_autofree char *key = code ? g_strdup(code) : g_strdup_printf("\1%d", builtin);
    lxw_format *format = g_hash_table_lookup(w->formats, key);
    if (!format) {
        format = workbook_add_format(w->book);
        if (code && strlen(code) < LXW_FORMAT_FIELD_LEN)
            format_set_num_format(format, code);
        else if (!code && builtin >= 0 && builtin <= UINT8_MAX)
            format_set_num_format_index(format, (uint8_t)builtin);
        g_hash_table_insert(w->formats, g_steal_pointer(&key), format);
    }
    return format;
}

/* A number with more digits than a spreadsheet keeps stays text, so that none is lost. */
static bool is_short(pannier_decimal number) {
    while (number.digits != 0 && number.digits % 10 == 0)
        number.digits /= 10;
    return !number.truncated && ABS(number.exponent) < 290 &&
           ABS(number.digits) < INT64_C(1000000000000000);
}

/* Whether a cell in a column with no role is a quantity. 007, +49 30 123 and 12E3 are codes
 * instead. */
static bool is_quantity(const writer *w, slice cell, const numeral *n) {
    return (!n->doubt || (n->doubt == '.' && w->layout->delimiter == ',')) &&
           !(cell.at[0] == '0' && g_ascii_isdigit(cell.at[1])) &&
           !(cell.at[0] == '+' && !strchr(cell.at, '%')) &&
           (!strchr(cell.at, ' ') || *n->currency || strchr(cell.at, '%')) &&
           !strchr(".,", cell.at[cell.length - 1]) &&
           !strpbrk(cell.at, "eABCDEFGHIJKLMNOPQRSTUVWXYZ'(");
}

/* Writes a cell as a number, or returns false if it is to stay text. */
static bool put_number(writer *w, lxw_row_t line, lxw_col_t place, slice cell,
                       const cell_form *form) {
    numeral n;
    bool known = form->kind == CELL_NUMBER;
    char mark = (char)(known ? '.' : w->layout->mark);
    bool percent = !numeral_read(cell.at, cell.length, mark, &n);
    if ((percent && !numeral_read_percent(cell, mark, &n)) || !is_short(n.number) ||
        (!known && form->use != USE_AMOUNT && !is_quantity(w, cell, &n)))
        return false;
    char text[NUMERAL_BYTES];
    double number = g_ascii_strtod(
        numeral_write(text, n.number.digits, n.number.exponent - (percent ? 2 : 0)), NULL);
    g_autofree char *money = *n.currency ? g_strdup_printf("[$%s]#,##0.00####", n.currency) : NULL;
    const cell_format *own = form->format;
    worksheet_write_number(w->sheet, line, place, own ? form->number : number,
                           own       ? format_for(w, own->builtin, own->code)
                           : percent ? format_for(w, 0, n.number.exponent < 0 ? "0.0#####%" : "0%")
                           : money   ? format_for(w, 0, money)
                                     : NULL);
    return true;
}

/* Escapes text that libxlsxwriter would take for markup (<r>), or a reader for an escape
 * (_x0041_). */
static gboolean escape(const GMatchInfo *match, GString *out, gpointer context) {
    g_autofree char *found = g_match_info_fetch(match, 0);
    (void)context;
    g_string_append_printf(out, "_x%04X_", g_utf8_get_char(found));
    return false;
}

static bool put_cell(writer *w, const row *r, lxw_row_t line, lxw_col_t place, GError **error) {
    const cell_form *form = &r->forms[place];
    /* Only in a text file can a cell of text be a number. */
    bool numeric = form->kind == CELL_NUMBER ||
                   (w->layout->delimiter && (form->use == USE_AMOUNT || form->use == USE_OTHER));
    if (form->kind == CELL_DATE)
        return worksheet_write_number(w->sheet, line, place, form->number,
                                      format_for(w, form->format->builtin, form->format->code)) ==
               LXW_NO_ERROR;
    if (form->kind == CELL_BOOLEAN)
        return worksheet_write_boolean(w->sheet, line, place, form->number != 0, NULL) ==
               LXW_NO_ERROR;
    if (r->cells[place].length == 0 ||
        (numeric && put_number(w, line, place, r->cells[place], form)))
        return true;
    g_autofree char *text = g_regex_replace_eval(
        w->escaped, form->padded ? form->padded : r->cells[place].at, -1, 0, 0, escape, NULL, NULL);
    lxw_error cause = text ? worksheet_write_string(w->sheet, line, place, text,
                                                    form->use == USE_TITLE ? w->bold : NULL)
                           : LXW_ERROR_MEMORY_MALLOC_FAILED;
    return cause == LXW_NO_ERROR || fail(error, "line %u: %s", r->line, lxw_strerror(cause));
}

static bool put_row(void *context, const row *r, GError **error) {
    writer *w = context;
    lxw_row_t line = w->in_place ? r->line - 1 : (lxw_row_t)w->rows;
    if (line >= LXW_ROW_MAX || r->count > LXW_COL_MAX)
        return fail(error,
                    "a workbook's sheet has at most %d rows and %d columns; write CSV instead",
                    LXW_ROW_MAX, LXW_COL_MAX);
    w->rows++;
    worksheet_set_row_opt(w->sheet, line, LXW_DEF_ROW_HEIGHT, NULL,
                          &(lxw_row_col_options){.hidden = r->hidden});
    g_array_set_size(w->columns, (unsigned)MAX(w->columns->len, r->count));
    for (size_t i = 0; i < r->count; i++) {
        column_style *style = &g_array_index(w->columns, column_style, i);
        size_t shown = r->cells[i].length + (r->forms[i].kind == CELL_TEXT ? 3 : 8);
        if (r->forms[i].use != USE_PREAMBLE)
            style->width = MAX(style->width, shown);
        style->hidden |= r->forms[i].hidden;
        if (!put_cell(w, r, line, (lxw_col_t)i, error))
            return false;
    }
    return true;
}

static bool fill(writer *w, const answer *a, const source *from, GError **error) {
    const char *name = from->book ? from->book->sheet->name : NULL;
    w->sheet = workbook_add_worksheet(
        w->book,
        name && *name && workbook_validate_sheet_name(w->book, name) == LXW_NO_ERROR ? name : NULL);
    if (!w->sheet)
        return fail(error, "there is no room in the folder for temporary files");
    workbook_set_properties(w->book, &(lxw_doc_properties){.author = WORKBOOK_AUTHOR});
    w->bold = workbook_add_format(w->book);
    format_set_bold(w->bold);
    if (!answer_rows(a, from, put_row, w, error))
        return false;
    for (unsigned i = 0; i < w->columns->len; i++) {
        column_style style = g_array_index(w->columns, column_style, i);
        worksheet_set_column_opt(w->sheet, (lxw_col_t)i, (lxw_col_t)i,
                                 (double)CLAMP(style.width, 9, MOST_WIDTH), NULL,
                                 &(lxw_row_col_options){.hidden = style.hidden});
    }
    return true;
}

static bool count_row(void *context, const char *name, slice text, GError **error) {
    (void)text, (void)error;
    *(size_t *)context += strcmp(name, "row") == 0;
    return true;
}

/* Checks a written workbook, since libxlsxwriter does not notice if its temporary files are cut
 * short. */
static bool is_complete(slice bytes, size_t rows) {
    g_autoptr(GError) error = NULL;
    package p;
    size_t counted = 0;
    bool ok = package_open(&p, bytes, &(read_limits){0}, &error);
    for (size_t i = 0; ok && package_path(&p, i); i++)
        ok = package_parse(&p, package_path(&p, i), (xml_visitor){.end = count_row}, &counted,
                           &error);
    package_close(&p);
    return ok && counted == rows;
}

static GBytes *compose(const answer *a, const source *from, const char *scratch, GError **error) {
    g_autoptr(GHashTable) formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) escaped =
        g_regex_new("_(?=x[[:xdigit:]]{4}_)|\\A<(?=r>)|[\\x{fffe}\\x{ffff}]", 0, 0, NULL);
    g_autoptr(GArray) columns = g_array_new(false, true, sizeof(column_style));
    size_t cells = instance_size(a->in) * (a->in->sheet.width + a->result->selection_count);
    lxw_workbook_options options = {.constant_memory = cells > MOST_HELD_CELLS,
                                    .tmpdir = (char *)g_get_tmp_dir()};
    writer w = {.layout = &a->in->sheet,
                .in_place = from->book,
                .book = workbook_new_opt(scratch, &options),
                .formats = formats,
                .escaped = escaped,
                .columns = columns};
    char *bytes = NULL;
    size_t length = 0;
    if (!fill(&w, a, from, error)) {
        lxw_workbook_free(w.book);
        return NULL;
    }
    if (workbook_close(w.book) == LXW_NO_ERROR &&
        g_file_get_contents(scratch, &bytes, &length, NULL) &&
        is_complete((slice){.at = bytes, .length = length}, w.rows))
        return g_bytes_new_take(bytes, length);
    g_free(bytes);
    set_failure(error, 0, "there is no room in the folder for temporary files, %s",
                g_get_tmp_dir());
    return NULL;
}

bool write_workbook(const answer *a, const source *from, const char *path, GError **error) {
    g_autofree char *scratch = NULL;
    g_autoptr(GBytes) bytes = NULL;
    int descriptor = g_file_open_tmp("pannier-XXXXXX", &scratch, error);
    if (descriptor >= 0) {
        close(descriptor);
        bytes = compose(a, from, scratch, error);
        unlink(scratch);
    }
    g_prefix_error(error, "cannot write %s: ", path);
    return bytes &&
           save(path,
                (slice){.at = g_bytes_get_data(bytes, NULL), .length = g_bytes_get_size(bytes)},
                error);
}
