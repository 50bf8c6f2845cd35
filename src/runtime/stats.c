/* Keeps the counters of the techniques, and lists them for the result. */
#include "runtime/stats.h"

#include <string.h>

const char *const pn_technique_names[PN_TECHNIQUES] = {
    [PN_READING] = "reading",
    [PN_GREEDY] = "greedy",
    [PN_FEW_ITEMS] = "few_items",
    [PN_EXPANDING_CORE] = "expanding_core",
    [PN_LINEAR_BOUND] = "linear_bound",
    [PN_LATTICE_BOUND] = "lattice_bound",
    [PN_CARDINALITY_BOUND] = "cardinality_bound",
    [PN_EQUAL_WEIGHTS] = "equal_weights",
    [PN_DOMINANCE] = "dominance",
    [PN_MERGING] = "merging",
    [PN_DIVISOR] = "divisor",
    [PN_CORES] = "cores",
    [PN_CARDINALITY_BRANCHING] = "cardinality_branching",
    [PN_FILLING] = "filling",
    [PN_NEAR_DIVISOR] = "near_divisor",
    [PN_REMAINDERS] = "remainders",
    [PN_CLUSTERS] = "clusters",
    [PN_BEAM_SEARCH] = "beam_search",
    [PN_NESTED_CORE] = "nested_core",
    [PN_LATTICE_BRANCHING] = "lattice_branching",
    [PN_RECURSION] = "recursion",
    [PN_ENUMERATION] = "enumeration",
    [PN_SPARSE_ROWS] = "sparse_rows",
    [PN_DENSE_ROWS] = "dense_rows",
    [PN_BIT_ROWS] = "bit_rows",
    [PN_FOUR_ROWS] = "four_rows",
    [PN_LOW_MEMORY_BRANCHING] = "low_memory_branching",
    [PN_LAGRANGIAN_BOUND] = "lagrangian_bound",
    [PN_SIFTING] = "sifting",
    [PN_GREEDY_REPAIR] = "greedy_repair",
    [PN_KNAPSACK_RELAXATION] = "knapsack_relaxation",
    [PN_SUBSET_SUM] = "subset_sum",
    [PN_PARTITION] = "partition",
    [PN_RESTRICTION] = "restriction",
    [PN_COUNT_BRANCHING] = "count_branching",
    [PN_GROUP_BRANCHING] = "group_branching",
    [PN_STRONG_BRANCHING] = "strong_branching",
    [PN_CORE_SOLVES] = "core_solves",
    [PN_ENTROPY] = "entropy",
    [PN_OPTION_ROWS] = "option_rows",
    [PN_MEET_IN_THE_MIDDLE] = "meet_in_the_middle",
    [PN_FEWEST_ITEMS] = "fewest_items",
    [PN_ACTIVITY_TREE] = "activity_tree",
    [PN_LINEAR_TREE] = "linear_tree",
    [PN_TWO_LISTS] = "two_lists",
    [PN_NEIGHBOURHOODS] = "neighbourhoods",
    [PN_ANNEALING] = "annealing",
    [PN_PROPAGATION] = "propagation",
    [PN_AGGREGATION] = "aggregation",
    [PN_GROUPING] = "grouping",
    [PN_SPARSE_SIMPLEX] = "sparse_simplex",
    [PN_DIVING] = "diving",
    [PN_PROPAGATING_TREE] = "propagating_tree",
    [PN_DIAGRAM_TREE] = "diagram_tree",
    [PN_RESTORING] = "restoring",
};

static const char *const measures[PN_MEASURES] = {
    [PN_RUNS] = "runs",     [PN_NANOSECONDS] = "nanoseconds",
    [PN_FIXED] = "fixed",   [PN_DIVIDED] = "divided",
    [PN_BOUNDS] = "bounds", [PN_SELECTIONS] = "selections",
    [PN_SPLITS] = "splits", [PN_CELLS] = "cells",
    [PN_PRUNED] = "pruned",
};

static _Thread_local pn_strand *current;

static void account(pn_run *run, pn_strand *strand) {
    int64_t now = pn_now();
    int64_t time = now - strand->since;
    run->stats->counts[strand->technique][PN_NANOSECONDS] += (uint64_t)time;
    strand->since = now;
    strand->own.work += time;
    strand->own.span += time;
    strand->own.serial += time;
}

void pn_stats_begin(pn_run *run, pn_stats *stats) {
    memset(stats, 0, sizeof *stats);
    stats->counts[PN_READING][PN_RUNS] = 1;
    stats->whole = (pn_strand){PN_READING, pn_now(), .outer = current};
    current = &stats->whole;
    run->stats = stats;
}

void pn_stats_end(pn_run *run) {
    account(run, current);
    current = current->outer;
}

size_t pn_stats_list(const pn_stats *stats, pannier_counter *counters) {
    pannier_counter *next = counters;
    for (int t = 0; t < PN_TECHNIQUES; t++)
        for (int m = 0; m < PN_MEASURES; m++)
            if (stats->counts[t][m] > 0)
                *next++ = (pannier_counter){.technique = pn_technique_names[t],
                                            .measure = measures[m],
                                            .amount = stats->counts[t][m]};
    *next++ = (pannier_counter){"tasks", "work_nanoseconds", (uint64_t)stats->whole.own.work};
    *next++ = (pannier_counter){"tasks", "span_nanoseconds", (uint64_t)stats->whole.own.span};
    *next++ = (pannier_counter){"tasks", "serial_nanoseconds", (uint64_t)stats->whole.own.serial};
    return (size_t)(next - counters);
}

pn_technique pn_switch_technique(pn_run *run, pn_technique technique, bool starting) {
    pn_technique before = current->technique;
    account(run, current);
    current->technique = technique;
    run->stats->counts[technique][PN_RUNS] += starting;
    return before;
}

void pn_tally_current(pn_run *run, pn_measure measure, uint64_t amount) {
    run->stats->counts[current->technique][measure] += amount;
}

pn_fork pn_fork_begin(pn_run *run) {
    account(run, current);
    return (pn_fork){.technique = current->technique};
}

static pn_times path_of(const pn_strand *strand) {
    return (pn_times){.work = strand->origin.work + strand->own.work,
                      .span = strand->origin.span + strand->own.span,
                      .serial = strand->origin.serial + strand->own.serial};
}

pn_times pn_path_so_far(pn_run *run) {
    account(run, current);
    return path_of(current);
}

void pn_strand_begin(const pn_fork *fork, pn_times origin, pn_strand *strand) {
    *strand = (pn_strand){
        .technique = fork->technique, .since = pn_now(), .origin = origin, .outer = current};
    current = strand;
}

/* The strand that this thread goes back to has not been working meanwhile. */
void pn_strand_end(pn_run *run, pn_fork *fork, pn_strand *strand) {
    pn_times path = pn_path_so_far(run);
    current = strand->outer;
    if (current)
        current->since = strand->since;
    pn_lock(run);
    fork->work += strand->own.work;
    fork->span = pn_max(fork->span, path.span);
    fork->most_alone = pn_max(fork->most_alone, path.work + path.serial);
    pn_unlock(run);
}

/* A chain's serial time stays serial as far as it outlasts the work of all the other tasks. */
void pn_fork_end(const pn_fork *fork) {
    current->own.work += fork->work;
    current->own.span += fork->span;
    current->own.serial += pn_max(fork->most_alone - fork->work, 0);
    current->since = pn_now();
}
