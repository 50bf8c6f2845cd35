/* Prints the table of --stats. */
#include "cli/write/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const COLUMNS[] = {"runs",       "fixed",  "divided", "bounds",
                                      "selections", "splits", "cells",   "pruned"};

static uint64_t amount(const pannier_result *r, const char *technique, const char *measure) {
    for (const pannier_counter *c = r->counters; c < r->counters + r->counter_count; c++)
        if (strcmp(c->technique, technique) == 0 && strcmp(c->measure, measure) == 0)
            return c->amount;
    return 0;
}

static void print_technique(const pannier_result *r, const char *technique, double work) {
    double time = (double)amount(r, technique, "nanoseconds");
    printf("  %-17s %10.3f %5.1f%%", technique, time * 1e-6, 100 * time / work);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        printf(" %10" PRIu64, amount(r, technique, COLUMNS[i]));
    putchar('\n');
}

void print_stats_table(const answer *a) {
    const pannier_result *r = a->result;
    double work = (double)MAX(amount(r, "tasks", "work_nanoseconds"), 1);
    printf("\n  %-17s %10s %6s", "technique", "ms", "share");
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        printf(" %10s", COLUMNS[i]);
    putchar('\n');
    for (const pannier_counter *c = r->counters; c < r->counters + r->counter_count; c++)
        if (strcmp(c->measure, "runs") == 0)
            print_technique(r, c->technique, work);
    printf("\nWork %.3f ms on %d thread%s, %.1f%% of it serial; work over span %.1f.\n",
           work * 1e-6, r->threads, r->threads == 1 ? "" : "s",
           100 * (double)amount(r, "tasks", "serial_nanoseconds") / work,
           work / (double)MAX(amount(r, "tasks", "span_nanoseconds"), 1));
}
