/* Keeps every row of a source, and then visits its columns. */
#include "cli/sheet/transpose.h"

#include "cli/text/failure.h"

typedef struct grid {
    read_limits *limits;
    GArray *rows; /* of row, each with arrays of its own */
    GStringChunk *text;
    size_t width, bytes;
    bool formed; /* The rows have forms. */
} grid;

static void clear_row(gpointer cleared) {
    g_free((gpointer)((row *)cleared)->cells);
    g_free((gpointer)((row *)cleared)->forms);
}

static bool keep_row(void *context, const row *r, GError **error) {
    grid *g = context;
    slice *cells = g_memdup2(r->cells, r->count * sizeof *cells);
    cell_form *forms = r->forms ? g_memdup2(r->forms, r->count * sizeof *forms) : NULL;
    for (size_t i = 0; i < r->count; i++) {
        cells[i].at = g_string_chunk_insert_len(g->text, cells[i].at, (gssize)cells[i].length);
        if (forms && forms[i].padded)
            forms[i].padded = g_string_chunk_insert(g->text, forms[i].padded);
        g->bytes += sizeof *cells + cells[i].length + (forms ? sizeof *forms + cells[i].length : 0);
    }
    row own = {
        .line = r->line, .count = r->count, .cells = cells, .forms = forms, .hidden = r->hidden};
    g_array_append_val(g->rows, own);
    g->width = MAX(g->width, r->count);
    g->formed = forms;
    return (r->line <= MOST_SHEET_COLUMNS ||
            fail(error, "--transpose takes at most %d rows, since they become columns",
                 MOST_SHEET_COLUMNS)) &&
           read_limits_check(g->limits, g->bytes, error);
}

/* Returns a cell's form after transposition, which swaps what is true of its row and of its
 * column. */
static cell_form turned(const row *r, size_t i) {
    cell_form form = i < r->count ? r->forms[i] : (cell_form){0};
    form.sums =
        (form.sums & SUMS_DOWN ? SUMS_ACROSS : 0) | (form.sums & SUMS_ACROSS ? SUMS_DOWN : 0);
    form.hidden = r->hidden;
    return form;
}

static void visit_columns(const grid *g, row_visitor *visit, void *context, GError **error) {
    const row *first = (const row *)g->rows->data;
    const row *end = first + g->rows->len;
    size_t height = end[-1].line;
    slice *cells = g_new(slice, height);
    cell_form *forms = g->formed ? g_new0(cell_form, height) : NULL;
    for (size_t k = 0; k < height; k++)
        cells[k] = slice_of("");
    bool more = true;
    for (size_t i = 0; i < g->width && more; i++) {
        row own = {.line = (unsigned)i + 1, .count = height, .cells = cells, .forms = forms};
        for (const row *r = first; r < end; r++) {
            cells[r->line - 1] = row_cell(r, i);
            if (forms)
                forms[r->line - 1] = turned(r, i);
            own.hidden |= forms && i < r->count && r->forms[i].hidden;
        }
        more = read_limits_check(g->limits, g->bytes, error) && visit(context, &own, error);
    }
    g_free(cells);
    g_free(forms);
}

/* A preview may be trying the wrong delimiter, so it ignores a faulty line and uses the rows before
 * it. */
static bool visit_transposed(const row_source *source, bool preview, row_visitor *visit,
                             void *context, GError **error) {
    const transposition *from = source->own;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(row));
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_array_set_clear_func(rows, clear_row);
    grid g = {.limits = from->limits, .rows = rows, .text = text};
    from->rows->delimiter = source->delimiter;
    from->rows->raw_quotes = source->raw_quotes;
    if (!from->rows->visit(from->rows, false, keep_row, &g, error)) {
        if (!preview || !failure_is(*error, FAILURE_AT_LINE))
            return false;
        g_clear_error(error);
    }
    if (rows->len > 0)
        visit_columns(&g, visit, context, error);
    return !*error;
}

row_source transposed_rows(transposition *from) {
    return (row_source){.visit = visit_transposed,
                        .own = from,
                        .delimiter = from->rows->delimiter,
                        .places = PLACES_COLUMNS};
}
