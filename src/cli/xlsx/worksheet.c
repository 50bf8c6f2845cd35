/* Parses a worksheet's XML, and collects its cells into rows. */
#include "cli/xlsx/worksheet.h"

#include "cli/text/failure.h"
#include "cli/xlsx/cell_format.h"
#include "cli/xlsx/formula.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 200 };

typedef struct row_builder {
    workbook *book;
    slice *cells;
    cell_form *forms;
    GStringChunk *text; /* holds the current row's text */
    row row;
    size_t column; /* the column of the next cell */
    size_t rows_left;
    size_t expanded; /* counts the cells, empty ones too, and the bytes of their text */
    char type[sizeof "inlineStr"];
    cell_form form;
    bool in_data; /* The parser is in sheetData. Other elements have rows too. */
    bool formula, stored, inline_text; /* The cell has an <f>, a <v>, an <is>. */
    char *shared_id;                   /* the id of the cell's shared formula, or "" */
    rich_text value, string;           /* the text of the <v>, and of the <is> */
    GHashTable *shared_sums; /* maps the id of a shared formula that is a sum to its direction */
    GArray *totals;          /* of cell_range: the totals rows of tables */
    bool *hidden;            /* whether each column is hidden */
    row_visitor *visit;
    void *context;
} row_builder;

static bool start_row(row_builder *g, const char **attributes, GError **error) {
    unsigned before = g->row.line;
    const char *name = xml_attribute(attributes, "r");
    g->row = (row){.line = before + 1,
                   .count = 0,
                   .cells = g->cells,
                   .forms = g->forms,
                   .hidden = xml_is_true(attributes, "hidden")};
    if (*name)
        cell_place_of(name, &g->column, &g->row.line);
    g->column = 0;
    return (g->row.line > before && g->row.line <= LAST_LINE) ||
           fail_at(error, before, "the rows are out of order, or more than the limit of %d",
                   LAST_LINE);
}

static bool start_cell(row_builder *g, const char **attributes, GError **error) {
    const GArray *formats = g->book->formats;
    size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    unsigned line = 0;
    cell_place_of(xml_attribute(attributes, "r"), &g->column, &line);
    g_strlcpy(g->type, xml_attribute(attributes, "t"), sizeof g->type);
    g->form = (cell_form){
        .format = style < formats->len ? &g_array_index(formats, cell_format, style) : NULL};
    g->formula = g->stored = g->inline_text = false;
    g_string_truncate(g->string.text, 0);
    g_string_truncate(g->value.text, 0);
    return (g->column >= g->row.count && g->column < MOST_SHEET_COLUMNS) ||
           fail_at(error, g->row.line,
                   "the cells are out of order, or more than the limit of %d columns",
                   MOST_SHEET_COLUMNS);
}

static void note_merge(row_builder *g, const char *name) {
    cell_range range = cell_range_of(name);
    if (g->book->merged->len < LAST_LINE)
        g_array_append_val(g->book->merged, range);
}

static void note_columns(row_builder *g, const char **attributes) {
    guint64 first = g_ascii_strtoull(xml_attribute(attributes, "min"), NULL, 10);
    guint64 last =
        MIN(g_ascii_strtoull(xml_attribute(attributes, "max"), NULL, 10), MOST_SHEET_COLUMNS);
    if (first > 0 && first <= last &&
        (xml_is_true(attributes, "hidden") || strcmp(xml_attribute(attributes, "width"), "0") == 0))
        memset(g->hidden + first - 1, true, last - first + 1);
}

static bool on_start(void *context, const char *name, const char **attributes, GError **error) {
    row_builder *g = context;
    if (!g->in_data) {
        g->in_data = strcmp(name, "sheetData") == 0;
        if (strcmp(name, "mergeCell") == 0)
            note_merge(g, xml_attribute(attributes, "ref"));
        if (strcmp(name, "col") == 0)
            note_columns(g, attributes);
        return true;
    }
    if (strcmp(name, "c") == 0)
        return start_cell(g, attributes, error);
    if (strcmp(name, "row") == 0)
        return start_row(g, attributes, error);
    if (strcmp(name, "f") == 0) {
        g->formula = true;
        g_free(g->shared_id);
        g->shared_id = g_strdup(xml_attribute(attributes, "si"));
    }
    rich_text_start(&g->string, name);
    return true;
}

/* Only the first of the cells that share a formula spells it out. */
static void end_formula(row_builder *g, slice text) {
    if (text.length == 0) {
        g->form.sums = GPOINTER_TO_UINT(g_hash_table_lookup(g->shared_sums, g->shared_id));
        return;
    }
    g->form.sums = formula_sums(text.at, g->row.line, g->column);
    if (g->form.sums && *g->shared_id) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        g_hash_table_insert(g->shared_sums, g_strdup(g->shared_id), GUINT_TO_POINTER(g->form.sums));
}

/* Returns the current cell's text, or NULL for a shared string that is missing. A formula counts as
 * uncomputed if it has no stored value, or has 0 in a workbook that asks to be recalculated, as
 * libraries that cannot compute formulas write it. */
static const char *cell_text(row_builder *g, char room[NUMERAL_BYTES]) {
    const GString *value = g->value.text;
    if (g->inline_text && (value->len == 0 || strcmp(g->type, "inlineStr") == 0))
        return g->string.text->str;
    if (strcmp(g->type, "d") == 0 && cell_show_iso_date(value->str, &g->form, room))
        return room;
    bool numeric = !*g->type || strcmp(g->type, "n") == 0;
    if (g->formula &&
        (!g->stored ||
         (numeric && (value->len == 0 || (g->book->stale && strcmp(value->str, "0") == 0))))) {
        g->form.kind = CELL_UNCOMPUTED;
        return "";
    }
    if (value->len > 0 && strcmp(g->type, "s") == 0) {
        size_t place = strtoul(value->str, NULL, 10);
        return place < g->book->strings->len ? g->book->strings->pdata[place] : NULL;
    }
    if (value->len > 0 && strcmp(g->type, "b") == 0) {
        g->form = (cell_form){.kind = CELL_BOOLEAN, .number = strchr("1tT", value->str[0]) != NULL};
        return g->form.number != 0 ? "TRUE" : "FALSE";
    }
    return numeric && cell_show((slice){.at = value->str, .length = value->len}, g->book->from_1904,
                                &g->form, room)
               ? room
               : value->str;
}

static void extend_row(row_builder *g, size_t column) {
    for (; g->row.count <= column; g->row.count++) {
        g->cells[g->row.count] = slice_of("");
        g->forms[g->row.count] = (cell_form){.hidden = g->hidden[g->row.count]};
    }
}

static bool end_cell(row_builder *g, GError **error) {
    char room[NUMERAL_BYTES];
    const char *whole = cell_text(g, room);
    if (!whole)
        return fail_at(error, g->row.line,
                       "the workbook is damaged (a text is missing); save it again");
    size_t column = g->column++;
    slice text = slice_of(whole + strspn(whole, " \t"));
    while (text.length > 0 && strchr(" \t", text.at[text.length - 1]))
        text.length--;
    if (text.length == 0 && g->form.kind != CELL_UNCOMPUTED)
        return true;
    g->expanded += g->column - g->row.count + strlen(whole);
    if (g->expanded > (size_t)MOST_EXPANDED_MIB << 20 || column >= MOST_SHEET_COLUMNS)
        return fail_at(error, g->row.line, "the sheet expands to more than the limit of %d MiB",
                       MOST_EXPANDED_MIB);
    extend_row(g, column);
    g->form.hidden = g->hidden[column];
    g->form.padded = text.length < strlen(whole) ? g_string_chunk_insert(g->text, whole) : NULL;
    g->form.format = g->form.kind == CELL_TEXT ? NULL : g->form.format;
    g->cells[column] =
        (slice){.at = g_string_chunk_insert_len(g->text, text.at, (gssize)text.length),
                .length = text.length};
    g->forms[column] = g->form;
    return true;
}

static bool end_row(row_builder *g, GError **error) {
    for (unsigned i = 0; i < g->totals->len; i++) {
        cell_range range = g_array_index(g->totals, cell_range, i);
        if (g->row.line < range.first_line || g->row.line > range.last_line)
            continue;
        for (size_t k = range.first_column; k <= range.last_column && k < MOST_SHEET_COLUMNS; k++) {
            extend_row(g, k);
            g->forms[k].sums |= SUMS_DOWN;
        }
    }
    bool more = g->visit(g->context, &g->row, error) && --g->rows_left > 0;
    g->row.count = 0;
    g_string_chunk_clear(g->text);
    return more;
}

static bool on_end(void *context, const char *name, slice text, GError **error) {
    row_builder *g = context;
    g->in_data = g->in_data && strcmp(name, "sheetData") != 0;
    if (!g->in_data)
        return true;
    if (strcmp(name, "c") == 0)
        return end_cell(g, error);
    if (strcmp(name, "row") == 0)
        return g->row.count == 0 || end_row(g, error);
    if (strcmp(name, "f") == 0)
        end_formula(g, text);
    g->inline_text |= strcmp(name, "is") == 0;
    if (strcmp(name, "v") != 0)
        return rich_text_end(&g->string, name, text, error);
    g->stored = true;
    return rich_text_end(&g->value, "t", text, error);
}

static bool visit_cells(const row_source *rows, bool preview, row_visitor *visit, void *context,
                        GError **error) {
    workbook *book = rows->own;
    slice *cells = g_new(slice, MOST_SHEET_COLUMNS);
    cell_form *forms = g_new(cell_form, MOST_SHEET_COLUMNS);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) string = g_string_new(NULL);
    g_autoptr(GHashTable) shared_sums =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(cell_range));
    bool *hidden = g_new0(bool, MOST_SHEET_COLUMNS);
    row_builder g = {.book = book,
                     .cells = cells,
                     .forms = forms,
                     .text = text,
                     .row = {.cells = cells, .forms = forms},
                     .rows_left = preview ? PREVIEW_ROWS : SIZE_MAX,
                     .value = {.text = value},
                     .string = {.text = string},
                     .shared_sums = shared_sums,
                     .totals = totals,
                     .hidden = hidden,
                     .visit = visit,
                     .context = context};
    g_array_set_size(book->merged, 0);
    bool ok = (preview || workbook_find_totals(book, totals, error)) &&
              package_parse(&book->package, book->sheet->path,
                            (xml_visitor){.start = on_start, .end = on_end}, &g, error);
    g_free(g.shared_id);
    g_free(cells);
    g_free(forms);
    g_free(hidden);
    return ok;
}

row_source workbook_rows(workbook *book) { return (row_source){.visit = visit_cells, .own = book}; }
