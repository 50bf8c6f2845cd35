/* Splits delimited text into rows with libcsv. It is fed one line at a time, so that each row knows
 * its line, and so that each line can decide whether its quotes are syntax or text. */
#include "cli/read/csv_rows.h"

#include "cli/text/failure.h"

#include <csv.h>

typedef struct row_builder {
    struct csv_parser parser;
    GString *bytes;
    slice *cells; /* Only their lengths are set until the row ends, as the bytes may move. */
    size_t count, used;
    unsigned line;
    bool within, stopped;
    row_visitor *visit;
    void *context;
    GError **error;
} row_builder;

static void on_cell(void *text, size_t length, void *context) {
    row_builder *g = context;
    if (length == 0 && g->parser.delim_char == ' ')
        return;
    if (g->count == MOST_SHEET_COLUMNS) {
        g->stopped = !fail_at(g->error, g->line, "the row has more columns than the limit of %d",
                              MOST_SHEET_COLUMNS);
        return;
    }
    if (g->used + length >= g->bytes->len)
        g_string_set_size(g->bytes, 2 * (g->used + length + 1));
    *(char *)mempcpy(g->bytes->str + g->used, length > 0 ? text : "", length) = '\0';
    g->used += length + 1;
    g->cells[g->count++].length = length;
}

static void on_row(int terminator, void *context) {
    row_builder *g = context;
    (void)terminator;
    const char *at = g->bytes->str;
    for (size_t i = 0; i < g->count; at += g->cells[i++].length + 1)
        g->cells[i].at = at;
    if (g->count > 0 && !g->stopped)
        g->stopped = !g->visit(
            g->context, &(row){.line = g->line, .count = g->count, .cells = g->cells}, g->error);
    g->count = g->used = 0;
    g->within = false;
}

/* libcsv trims spaces and tabs around a cell. These keep it from trimming the delimiter. */
static int is_space(unsigned char c) { return c == ' '; }
static int is_tab(unsigned char c) { return c == '\t'; }

static void start(row_builder *g, char delimiter, bool strict) {
    csv_init(&g->parser, CSV_REPALL_NL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
    csv_set_delim(&g->parser, (unsigned char)delimiter);
    csv_set_blk_size(&g->parser, 1 << 20);
    csv_set_space_func(&g->parser, delimiter == '\t' ? is_space : delimiter == ' ' ? is_tab : NULL);
    g->count = g->used = 0;
}

/* Whether some cell of the line starts with a quote. If none does, quotes are text, as in 12"
 * ruler. */
static bool has_quoted_cell(slice line, char delimiter) {
    const char *end = line.at + line.length;
    for (const char *at = line.at; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > line.at && before[-1] != delimiter &&
               (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before == line.at || before[-1] == delimiter)
            return true;
    }
    return false;
}

static bool parse(row_builder *g, slice line) {
    return csv_parse(&g->parser, line.at, line.length, on_cell, on_row, g) == line.length;
}

static bool take_line(row_builder *g, const row_source *source, slice line, unsigned number) {
    if (g->within)
        return parse(g, line);
    g->line = number;
    g->within = true;
    csv_set_quote(&g->parser, has_quoted_cell(line, source->delimiter) ? '"' : '\0');
    if (parse(g, line))
        return true;
    if (!source->raw_quotes)
        return false;
    csv_free(&g->parser);
    start(g, source->delimiter, true);
    csv_set_quote(&g->parser, '\0');
    return parse(g, line);
}

static bool visit_lines(const row_source *source, bool preview, row_visitor *visit, void *context,
                        GError **error) {
    input *text = source->own;
    if (!input_rewind(text))
        return fail(error, "the start of a long pipe cannot be read twice; save it as a file, or "
                           "say --decimal point or --decimal comma");
    input head = preview ? input_head(text) : (input){0};
    text = preview ? &head : text;
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autofree slice *cells = g_new(slice, MOST_SHEET_COLUMNS);
    row_builder g = {
        .bytes = bytes, .cells = cells, .visit = visit, .context = context, .error = error};
    start(&g, source->delimiter, !preview);
    bool ok = true;
    slice line;
    while (ok && !g.stopped && input_next_line(text, &line))
        ok = take_line(&g, source, line, text->line) &&
             g.used + g.parser.entry_pos <= (size_t)LONGEST_LINE_MIB << 20;
    if (!g.stopped && !text->error && (!ok || csv_fini(&g.parser, on_cell, on_row, &g) != 0))
        set_failure(error, g.line,
                    "a quote is stray or never closed; put the cell in quotes, and double each "
                    "quote inside it");
    csv_free(&g.parser);
    return !*error && (!text->error || fail(error, "%s", text->error->message));
}

row_source csv_rows(input *text, char delimiter) {
    return (row_source){
        .visit = visit_lines, .own = text, .delimiter = delimiter, .raw_quotes = delimiter == '\t'};
}
