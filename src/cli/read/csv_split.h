/* Splits batches of delimited lines into rows of cells. A splitter touches only itself and its
 * batch, so it can run on a thread of its own. */
#ifndef CLI_READ_CSV_SPLIT_H
#define CLI_READ_CSV_SPLIT_H

#include "cli/sheet/rows.h"
#include "cli/text/slice_queue.h"

enum { BATCH_LINES = 1 << 14 };

typedef struct csv_splitter csv_splitter;

/* A row whose cells are the next `count` of its batch. */
typedef struct split_row {
    unsigned line, count;
    bool one_line;
} split_row;

typedef struct csv_batch {
    /* The caller sets these. Two threads' batches must not share a cache line. */
    _Alignas(128) csv_splitter *splitter;
    slice_queue lines; /* at most BATCH_LINES */
    unsigned first_line;
    bool last; /* No line follows. */
    /* csv_split sets these. */
    split_row *rows; /* those that end in this batch; it has room for BATCH_LINES + 1 */
    size_t row_count;
    slice_queue cells;
    GError *fault; /* what is wrong after those rows */
} csv_batch;

/* Unless it is strict, faults in the quoting are ignored. */
csv_splitter *csv_splitter_new(const row_source *source, bool strict);
void csv_splitter_free(csv_splitter *s);

/* Splits the lines, which must follow those of the splitter's previous batch. */
void csv_split(csv_batch *batch);

#endif
