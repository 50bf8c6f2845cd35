/* A solved instance, and the ways to show it. */
#ifndef CLI_ANSWER_H
#define CLI_ANSWER_H

#include "cli/instance.h"

typedef struct answer {
    const char *name;
    const instance *in;
    const pannier_result *result;
} answer;

static inline int64_t answer_copies(const answer *a, size_t chosen) {
    return a->result->counts ? a->result->counts[chosen] : 1;
}

/* These print on standard output. */
void print_selection_json(const answer *a);
void print_frontier_json(const answer *a);
void print_selection_table(const answer *a);
void print_frontier_table(const answer *a);
void print_stats_table(const answer *a);

/* The input's rows with a `chosen` column. `source` is the file that the instance came from. */
bool write_sheet(const answer *a, const text_file *source, const char *path, GError **error);

bool write_plot(const answer *a, const char *path, GError **error);

#endif
