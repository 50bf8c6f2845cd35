/* Visits the rows of delimited text, a batch of lines at a time. Splitting takes as long as all the
 * rest of reading, so a second thread splits the next batch while this one's rows are visited. */
#include "cli/read/csv_rows.h"

#include "cli/read/csv_split.h"
#include "cli/text/failure.h"

enum {
    FIRST_LINES = 128,
    BATCH_BYTES = 1 << 19 /* A batch ends with the line that reaches this. */
};

static csv_batch new_batch(csv_splitter *splitter) {
    return (csv_batch){.splitter = splitter, .rows = g_new(split_row, BATCH_LINES + 1)};
}

static void clear_batch(csv_batch *batch) {
    g_free(batch->lines.bytes);
    g_free(batch->rows);
    g_free(batch->cells.bytes);
    g_clear_error(&batch->fault);
}

/* Batches start small and double, since a preview wants only a few rows. */
static void take_lines(csv_batch *batch, input *text) {
    size_t most = CLAMP(text->line, FIRST_LINES, BATCH_LINES);
    batch->first_line = text->line + 1;
    batch->lines.used = 0;
    for (size_t i = 0; i < most && batch->lines.used < BATCH_BYTES; i++) {
        slice line;
        if (!input_next_line(text, &line)) {
            batch->last = true;
            return;
        }
        slice_queue_add(&batch->lines, line);
    }
}

static gpointer split_batch(gpointer batch) {
    csv_split(batch);
    return NULL;
}

typedef struct visitor {
    row_visitor *visit;
    void *context;
    slice *cells; /* room for those of one row */
} visitor;

/* Returns false if the visitor stops, or the batch has a fault. */
static bool visit_batch(csv_batch *batch, const visitor *v, GError **error) {
    size_t offset = 0;
    for (const split_row *own = batch->rows; own < batch->rows + batch->row_count; own++) {
        row r = {
            .line = own->line, .count = own->count, .cells = v->cells, .one_line = own->one_line};
        for (size_t i = 0; i < r.count; i++)
            v->cells[i] = slice_queue_read(&batch->cells, &offset);
        if (!v->visit(v->context, &r, error))
            return false;
    }
    if (!batch->fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&batch->fault));
    return false;
}

/* Two batches take turns: while one is split, the other is visited and then refilled. Lines are
 * taken at the same points with a second thread as without, so the outcome is the same. */
static void visit_batches(input *text, csv_splitter *splitter, bool overlap, const visitor *v,
                          GError **error) {
    csv_batch batches[2] = {new_batch(splitter), new_batch(splitter)};
    take_lines(&batches[0], text);
    take_lines(&batches[1], text);
    csv_split(&batches[0]);
    bool more = true;
    for (size_t turn = 0; more; turn = 1 - turn) {
        csv_batch *ready = &batches[turn];
        csv_batch *next = &batches[1 - turn];
        more = !ready->last && !ready->fault;
        bool large = next->first_line > BATCH_LINES || next->lines.used >= BATCH_BYTES;
        GThread *thread =
            more && overlap && large ? g_thread_try_new("csv", split_batch, next, NULL) : NULL;
        more = visit_batch(ready, v, error) && more;
        if (more)
            take_lines(ready, text);
        if (thread)
            g_thread_join(thread);
        else if (more)
            csv_split(next);
    }
    clear_batch(&batches[0]);
    clear_batch(&batches[1]);
}

static bool visit_lines(const row_source *source, bool preview, row_visitor *visit, void *context,
                        GError **error) {
    input *text = source->own;
    if (!input_rewind(text))
        return fail(error, "the start of a long pipe cannot be read twice; save it as a file, or "
                           "say --decimal point or --decimal comma");
    bool overlap = !preview && text->limits->second_thread;
    input head = preview ? input_head(text) : (input){0};
    text = preview ? &head : text;
    visitor v = {.visit = visit, .context = context, .cells = g_new(slice, MOST_SHEET_COLUMNS)};
    csv_splitter *splitter = csv_splitter_new(source, !preview);
    visit_batches(text, splitter, overlap, &v, error);
    csv_splitter_free(splitter);
    g_free(v.cells);
    if (!text->error)
        return !*error;
    g_clear_error(error); /* It may only be that the text was cut short. */
    return fail(error, "%s", text->error->message);
}

row_source csv_rows(input *text, char delimiter) {
    return (row_source){
        .visit = visit_lines, .own = text, .delimiter = delimiter, .raw_quotes = delimiter == '\t'};
}
