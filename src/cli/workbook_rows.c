/* The cells of a workbook's sheet, as rows. */
#include "cli/workbook.h"

#include "cli/cell_format.h"
#include "cli/failure.h"

#include <stdlib.h>

enum { GLANCED_ROWS = 200, LAST_LINE = 1 << 20 };

typedef struct gathering {
    workbook *book;
    slice *cells;
    cell_form *forms;
    GStringChunk *text; /* of this row */
    row row;
    size_t column; /* of the next cell */
    size_t rows_left;
    size_t expanded; /* cells, empty ones too, and the bytes that they show */
    char type[sizeof "inlineStr"];
    cell_form form;
    bool formula, stored;
    rich_text value;
    row_visitor *visit;
    void *context;
} gathering;

/* Reads a name such as AB12, and returns what follows it. */
static const char *read_place(const char *name, size_t *column, unsigned *line) {
    size_t letters = 0;
    for (name += *name == '$'; g_ascii_isalpha(*name) && letters <= MOST_SHEET_COLUMNS; name++)
        letters = 26 * letters + (size_t)(g_ascii_toupper(*name) - 'A' + 1);
    *column = letters > 0 ? letters - 1 : *column;
    char *end = NULL;
    *line = (unsigned)MIN(strtoul(name, &end, 10), LAST_LINE + 1);
    return end;
}

static bool start_row(gathering *g, const char **attributes, GError **error) {
    unsigned before = g->row.line;
    const char *name = xml_attribute(attributes, "r");
    g->row = (row){before + 1, 0, g->cells, g->forms, xml_is_true(attributes, "hidden")};
    if (*name)
        read_place(name, &g->column, &g->row.line);
    g->column = 0;
    return (g->row.line > before && g->row.line <= LAST_LINE) ||
           fail_at(error, before, "the rows are out of order, or more than the limit of %d",
                   LAST_LINE);
}

static bool start_cell(gathering *g, const char **attributes, GError **error) {
    const GArray *formats = g->book->formats;
    size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    unsigned line = 0;
    read_place(xml_attribute(attributes, "r"), &g->column, &line);
    g_strlcpy(g->type, xml_attribute(attributes, "t"), sizeof g->type);
    g->form = (cell_form){
        .format = style < formats->len ? &g_array_index(formats, cell_format, style) : NULL};
    g->formula = g->stored = false;
    g_string_truncate(g->value.text, 0);
    return (g->column >= g->row.count && g->column < MOST_SHEET_COLUMNS) ||
           fail_at(error, g->row.line,
                   "the cells are out of order, or more than the limit of %d columns",
                   MOST_SHEET_COLUMNS);
}

static void note_merge(gathering *g, const char *name) {
    cell_range range = {0};
    name = read_place(name, &range.first_column, &range.first_line);
    read_place(name + (*name == ':'), &range.last_column, &range.last_line);
    if (range.last_line > range.first_line && g->book->merged->len < LAST_LINE)
        g_array_append_val(g->book->merged, range);
}

static bool on_start(void *context, const char *name, const char **attributes, GError **error) {
    gathering *g = context;
    if (strcmp(name, "c") == 0)
        return start_cell(g, attributes, error);
    if (strcmp(name, "row") == 0)
        return start_row(g, attributes, error);
    if (strcmp(name, "mergeCell") == 0)
        note_merge(g, xml_attribute(attributes, "ref"));
    g->formula |= strcmp(name, "f") == 0;
    rich_text_start(&g->value, name);
    return true;
}

/* Libraries that cannot compute a formula store nothing for it, or a 0 and a request to
 * recalculate. NULL for a shared string that is not there. */
static const char *cell_text(gathering *g, char room[NUMERAL_BYTES]) {
    const GString *value = g->value.text;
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
        g->form = (cell_form){CELL_BOOLEAN, strchr("1tT", value->str[0]) != NULL};
        return g->form.number != 0 ? "TRUE" : "FALSE";
    }
    return numeric && cell_show((slice){value->str, value->len}, g->book->from_1904, &g->form, room)
               ? room
               : value->str;
}

static bool end_cell(gathering *g, GError **error) {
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
    for (; g->row.count <= column; g->row.count++) {
        g->cells[g->row.count] = slice_of("");
        g->forms[g->row.count] = (cell_form){0};
    }
    g->form.padded = text.length < strlen(whole) ? g_string_chunk_insert(g->text, whole) : NULL;
    g->form.format = g->form.kind == CELL_TEXT ? NULL : g->form.format;
    g->cells[column] =
        (slice){g_string_chunk_insert_len(g->text, text.at, (gssize)text.length), text.length};
    g->forms[column] = g->form;
    return true;
}

static bool on_end(void *context, const char *name, slice text, GError **error) {
    gathering *g = context;
    if (strcmp(name, "c") == 0)
        return end_cell(g, error);
    if (strcmp(name, "row") == 0 && g->row.count > 0) {
        bool more = g->visit(g->context, &g->row, error) && --g->rows_left > 0;
        g->row.count = 0;
        g_string_chunk_clear(g->text);
        return more;
    }
    bool value = strcmp(name, "v") == 0;
    g->stored |= value || strcmp(name, "is") == 0;
    return rich_text_end(&g->value, value ? "t" : name, text, error);
}

static bool visit_cells(const row_source *rows, bool glance, row_visitor *visit, void *context,
                        GError **error) {
    workbook *book = rows->own;
    g_autofree slice *cells = g_new(slice, MOST_SHEET_COLUMNS);
    g_autofree cell_form *forms = g_new(cell_form, MOST_SHEET_COLUMNS);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autoptr(GString) value = g_string_new(NULL);
    gathering g = {book,
                   cells,
                   forms,
                   text,
                   {.cells = cells, .forms = forms},
                   .rows_left = glance ? GLANCED_ROWS : SIZE_MAX,
                   .value = {value},
                   .visit = visit,
                   .context = context};
    g_array_set_size(book->merged, 0);
    return package_parse(&book->package, book->sheet->path, (xml_visitor){on_start, on_end}, &g,
                         error);
}

row_source workbook_rows(workbook *book) { return (row_source){visit_cells, book}; }
