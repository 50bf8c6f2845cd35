/* Splits delimited text into rows with libcsv. It is fed one line at a time, so that each row knows
 * its line, and so that each line can decide whether its quotes are syntax or text. */
#include "cli/read/csv_split.h"

#include "cli/read/input.h"
#include "cli/text/failure.h"

#include <csv.h>

struct csv_splitter {
    struct csv_parser parser;
    char delimiter;
    bool raw_quotes;
    csv_batch *batch;
    slice_queue cells; /* those of the batch's rows, and then those of the unfinished row */
    size_t row_start;  /* the offset of the unfinished row in them */
    split_row row;
    bool within; /* A row is unfinished. */
};

static void on_cell(void *text, size_t length, void *context) {
    csv_splitter *s = context;
    if (length == 0 && s->delimiter == ' ')
        return;
    if (s->row.count == MOST_SHEET_COLUMNS) {
        set_failure(&s->batch->fault, s->row.line, "the row has more columns than the limit of %d",
                    MOST_SHEET_COLUMNS);
        return;
    }
    slice_queue_add(&s->cells, (slice){.at = length > 0 ? text : "", .length = length});
    s->row.count++;
}

static void on_row(int terminator, void *context) {
    csv_splitter *s = context;
    (void)terminator;
    if (s->row.count > 0 && !s->batch->fault) {
        assert(s->batch->row_count <= BATCH_LINES);
        s->batch->rows[s->batch->row_count++] = s->row;
    }
    s->row.count = 0;
    s->row_start = s->cells.used;
    s->within = false;
}

/* libcsv trims spaces and tabs around a cell. These keep it from trimming the delimiter. */
static int is_space(unsigned char c) { return c == ' '; }
static int is_tab(unsigned char c) { return c == '\t'; }

/* Sets up the parser, and drops the unfinished row's cells. */
static void start(csv_splitter *s, bool strict) {
    csv_init(&s->parser, CSV_REPALL_NL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
    csv_set_delim(&s->parser, (unsigned char)s->delimiter);
    csv_set_blk_size(&s->parser, 1 << 20);
    csv_set_space_func(&s->parser, s->delimiter == '\t'  ? is_space
                                   : s->delimiter == ' ' ? is_tab
                                                         : NULL);
    s->row.count = 0;
    s->cells.used = s->row_start;
}

csv_splitter *csv_splitter_new(const row_source *source, bool strict) {
    csv_splitter *s = g_new(csv_splitter, 1);
    *s = (csv_splitter){.delimiter = source->delimiter, .raw_quotes = source->raw_quotes};
    start(s, strict);
    return s;
}

void csv_splitter_free(csv_splitter *s) {
    csv_free(&s->parser);
    g_free(s->cells.bytes);
    g_free(s);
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

static bool parse(csv_splitter *s, slice line) {
    return csv_parse(&s->parser, line.at, line.length, on_cell, on_row, s) == line.length;
}

static bool take_line(csv_splitter *s, slice line, unsigned number) {
    s->row.one_line = !s->within;
    if (s->within)
        return parse(s, line);
    s->row.line = number;
    s->within = true;
    csv_set_quote(&s->parser, has_quoted_cell(line, s->delimiter) ? '"' : '\0');
    if (parse(s, line))
        return true;
    if (!s->raw_quotes)
        return false;
    csv_free(&s->parser);
    start(s, true);
    csv_set_quote(&s->parser, '\0');
    return parse(s, line);
}

/* Gives the batch its cells, and keeps a copy of the unfinished row's. If any row has ended, the
 * unfinished one began in this batch, so no cell is copied twice. */
static void hand_over(csv_splitter *s, csv_batch *batch) {
    if (batch->row_count == 0)
        return;
    slice_queue all = s->cells;
    s->cells = batch->cells;
    batch->cells = all;
    s->cells.used = 0;
    for (size_t offset = s->row_start; offset < all.used;)
        slice_queue_add(&s->cells, slice_queue_read(&all, &offset));
    s->row_start = 0;
}

void csv_split(csv_batch *batch) {
    csv_splitter *s = batch->splitter;
    unsigned number = batch->first_line;
    bool ok = true;
    s->batch = batch;
    batch->row_count = 0;
    for (size_t offset = 0; ok && !batch->fault && offset < batch->lines.used; number++)
        ok = take_line(s, slice_queue_read(&batch->lines, &offset), number) &&
             s->cells.used - s->row_start + s->parser.entry_pos <= (size_t)LONGEST_LINE_MIB << 20;
    if (!ok || (batch->last && csv_fini(&s->parser, on_cell, on_row, s) != 0))
        set_failure(&batch->fault, s->row.line,
                    "a quote is stray or never closed; put the cell in quotes, and double each "
                    "quote inside it");
    hand_over(s, batch);
}
