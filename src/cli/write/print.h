/* Prints an answer on standard output. The caller checks the stream for errors. */
#ifndef CLI_WRITE_PRINT_H
#define CLI_WRITE_PRINT_H

#include "cli/write/answer.h"

/* These are in print_json.c. */
void print_selection_json(const answer *a);
void print_frontier_json(const answer *a);

/* These are in print_table.c. */
void print_selection_table(const answer *a);
void print_frontier_table(const answer *a);

/* This is in print_explanation.c. It prints nothing if the answer has no explanation. */
void print_explanation(const answer *a);

/* This is in print_stats.c. */
void print_stats_table(const answer *a);

/* These are in print_rules.c. The first prints the constraints with their totals, and counts the
 * needs and conflicts. The second lists the rules that cannot hold together, if any are known. */
void print_rules_table(const answer *a);
void print_clash(const answer *a);

#endif
