/* What the columns of a sheet hold, as far as an example of a rule needs to know. */
#ifndef CLI_LINEAR_SAMPLE_H
#define CLI_LINEAR_SAMPLE_H

#include "cli/linear/builder.h"

typedef struct column_sample {
    const char *title;
    GPtrArray *labels; /* its distinct cells, in order, without placeholders */
    GHashTable *seen;
    bool repeats;     /* Two of its sampled cells are the same. */
    bool has_gaps;    /* Some item that is not excluded has no number in it. */
    bool has_percent; /* Some number has a percent sign. */
} column_sample;

/* Returns a column_sample for each column that a rule could name. */
GPtrArray *sample_columns(const builder *b);

#endif
