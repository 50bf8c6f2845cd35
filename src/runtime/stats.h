/* What each technique did, and where the time went. Nothing is counted unless the caller asks.
 *
 * Tasks are timed as Cilkscale does. The work is the time of all of them together, and the span is
 * the longest chain that must run in order; their ratio is the most that threads could gain. */
#ifndef PN_STATS_H
#define PN_STATS_H

#include "runtime/run.h"
#include "runtime/tuning.h"

typedef enum pn_technique {
    PN_READING,
    PN_GREEDY,
    PN_FEW_ITEMS,
    PN_EXPANDING_CORE,
    PN_LINEAR_BOUND,
    PN_LATTICE_BOUND,
    PN_CARDINALITY_BOUND,
    PN_EQUAL_WEIGHTS,
    PN_DOMINANCE,
    PN_MERGING,
    PN_DIVISOR,
    PN_CORES,
    PN_CARDINALITY_BRANCHING,
    PN_FILLING,
    PN_NEAR_DIVISOR,
    PN_REMAINDERS,
    PN_CLUSTERS,
    PN_BEAM_SEARCH,
    PN_NESTED_CORE,
    PN_LATTICE_BRANCHING,
    PN_RECURSION,
    PN_ENUMERATION,
    PN_SPARSE_ROWS,
    PN_DENSE_ROWS,
    PN_BIT_ROWS,
    PN_FOUR_ROWS,
    PN_LOW_MEMORY_BRANCHING,
    PN_LAGRANGIAN_BOUND,
    PN_SIFTING,
    PN_GREEDY_REPAIR,
    PN_KNAPSACK_RELAXATION,
    PN_SUBSET_SUM,
    PN_PARTITION,
    PN_RESTRICTION,
    PN_COUNT_BRANCHING,
    PN_GROUP_BRANCHING,
    PN_STRONG_BRANCHING,
    PN_CORE_SOLVES,
    PN_ENTROPY,
    PN_OPTION_ROWS,
    PN_MEET_IN_THE_MIDDLE,
    PN_FEWEST_ITEMS,
    PN_ACTIVITY_TREE,
    PN_LINEAR_TREE,
    PN_TWO_LISTS,
    PN_NEIGHBOURHOODS,
    PN_ANNEALING,
    PN_PROPAGATION,
    PN_AGGREGATION,
    PN_GROUPING,
    PN_SPARSE_SIMPLEX,
    PN_DIVING,
    PN_PROPAGATING_TREE,
    PN_DIAGRAM_TREE,
    PN_RESTORING,
    PN_TECHNIQUES
} pn_technique;

extern const char *const pn_technique_names[PN_TECHNIQUES];

/* Always true, unless an ablation has switched the technique off; see tuning.h. */
static inline bool pn_uses(pn_technique technique) { return !(pn_tuning.without >> technique & 1); }

typedef enum pn_measure {
    PN_RUNS,
    PN_NANOSECONDS,
    PN_FIXED,      /* items fixed, or merged away */
    PN_DIVIDED,    /* items whose numbers it made smaller */
    PN_BOUNDS,     /* times that it lowered the bound */
    PN_SELECTIONS, /* times that it improved the incumbent */
    PN_SPLITS,     /* times that it split a capacity between two halves of the items */
    PN_CELLS,      /* row cells and states updated */
    PN_PRUNED,     /* states dropped by a bound */
    PN_MEASURES
} pn_measure;

/* Nanoseconds. */
typedef struct pn_times {
    int64_t work, span;
    int64_t serial; /* the part of the work beside which nothing else could run */
} pn_times;

/* One task, while it runs. */
typedef struct pn_strand {
    pn_technique technique;
    int64_t since;   /* time before this is accounted for */
    pn_times own;    /* with all that it has waited for */
    pn_times origin; /* of the chain of tasks in its group that led to it */
    struct pn_strand *outer;
} pn_strand;

typedef struct pn_stats {
    _Atomic uint64_t counts[PN_TECHNIQUES][PN_MEASURES];
    pn_strand whole;
} pn_stats;

/* The times of a group's tasks. */
typedef struct pn_fork {
    pn_technique technique;
    int64_t work, span;
    int64_t most_alone; /* the greatest work + serial of a chain of tasks */
} pn_fork;

/* Each run that counts calls these two on its own thread. */
void pn_stats_begin(pn_run *run, pn_stats *stats);
void pn_stats_end(pn_run *run);

/* Writes the public counters, and returns how many there are. */
enum { PN_COUNTERS = PN_TECHNIQUES * PN_MEASURES + 3 };
size_t pn_stats_list(const pn_stats *stats, pannier_counter *counters);

/* A timed group: the first and last on the thread that opens it, the others around each task. */
pn_fork pn_fork_begin(pn_run *run);
void pn_strand_begin(const pn_fork *fork, pn_times origin, pn_strand *strand);
void pn_strand_end(pn_run *run, pn_fork *fork, pn_strand *strand);
void pn_fork_end(const pn_fork *fork);

/* Brings the running task's times up to now, and returns the origin of a task that it spawns. */
pn_times pn_path_so_far(pn_run *run);

pn_technique pn_switch_technique(pn_run *run, pn_technique technique, bool starting);
void pn_tally_current(pn_run *run, pn_measure measure, uint64_t amount);

/* Time and tallies go to `technique` until pn_leave is given what this returns. */
static inline pn_technique pn_enter(pn_run *run, pn_technique technique) {
    return run->stats ? pn_switch_technique(run, technique, true) : technique;
}

/* The same for more of a run that has been counted. */
static inline pn_technique pn_resume(pn_run *run, pn_technique technique) {
    return run->stats ? pn_switch_technique(run, technique, false) : technique;
}

static inline void pn_leave(pn_run *run, pn_technique outer) {
    if (run->stats)
        pn_switch_technique(run, outer, false);
}

static inline void pn_tally(pn_run *run, pn_measure measure, uint64_t amount) {
    if (run->stats)
        pn_tally_current(run, measure, amount);
}

/* For a technique that works inside another's loop. */
static inline void pn_tally_for(pn_run *run, pn_technique technique, pn_measure measure,
                                uint64_t amount) {
    if (run->stats)
        run->stats->counts[technique][measure] += amount;
}

/* These count for the result whether or not the caller asks. */
static inline void pn_count_cells(pn_run *run, uint64_t cells) {
    atomic_fetch_add_explicit(&run->cells, cells, memory_order_relaxed);
    pn_tally(run, PN_CELLS, cells);
}

#endif
