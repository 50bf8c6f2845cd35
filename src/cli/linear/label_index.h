/* The labels in a kept column, each with its items, for `where` and `per`. */
#ifndef CLI_LINEAR_LABEL_INDEX_H
#define CLI_LINEAR_LABEL_INDEX_H

#include "cli/linear/builder.h"

typedef struct label {
    char *spelling;  /* the first */
    bool is_none;    /* It is an empty cell, or a placeholder such as n/a. */
    GArray *items;   /* of size_t, ascending; empty if only rows that were left out have it */
    unsigned number; /* its place among the labels */
} label;

typedef struct label_index {
    bool folded;
    GPtrArray *labels;         /* in the order of their first rows */
    GHashTable *by_comparable; /* the label for each text as it is compared */
    const label **of_items;
} label_index;

label_index *label_index_new(const builder *b, const kept_column *column);
void label_index_free(gpointer freed);

/* Returns NULL if no row has this value. */
const label *label_index_find(const label_index *index, const char *value);

#endif
