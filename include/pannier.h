/* pannier: an exact 0/1 knapsack solver.
 *
 * Every function may be called from any number of threads at once. None keeps a pointer that it
 * was given after it returns. The library itself never prints, exits or aborts, but the OpenMP
 * runtime prints a message and ends the process if it cannot start a thread. A call with
 * options.threads = 1 starts none.
 *
 * The structs that you fill in start with their own size, and zero means the default in every
 * other field. Later releases add fields at the end only, so compiled programs keep working. */
#ifndef PANNIER_H
#define PANNIER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PANNIER_VERSION "0.3.0"

#if defined(_WIN32) && defined(PN_EXPORTING)
#define PANNIER_API __declspec(dllexport)
#elif defined(_WIN32)
#define PANNIER_API
#else
#define PANNIER_API __attribute__((visibility("default")))
#endif

/* A count that lets an item be taken any number of times. */
#define PANNIER_UNLIMITED INT64_MAX

/* Of one problem, with its own. */
#define PANNIER_MOST_CAPACITIES 32

/* Of one problem: its constraints, needs and conflicts together; and the items that they list. */
#define PANNIER_MOST_CONSTRAINTS 4000000
#define PANNIER_MOST_ENTRIES 40000000

/* Why a call failed. */
typedef enum pannier_error {
    PANNIER_OK = 0,
    PANNIER_ERROR_ARGUMENT = 1,   /* a missing array, a bad size field or a bad option */
    PANNIER_ERROR_NEGATIVE = 2,   /* a negative weight, count or capacity */
    PANNIER_ERROR_NOT_FINITE = 3, /* NaN or infinity */
    PANNIER_ERROR_OVERFLOW = 4,   /* the values total more than INT64_MAX, or too many items */
    PANNIER_ERROR_UNBOUNDED = 5,  /* an unlimited item of value that nothing limits */
    PANNIER_ERROR_MEMORY = 6,     /* no memory even for the result */
    PANNIER_ERROR_INTERNAL = 7    /* the final check failed: a bug in pannier */
} pannier_error;

/* How a search ended. The first five come with a proven bound, and with a selection that fits
 * unless rules kept one from being found in time. */
typedef enum pannier_status {
    PANNIER_OPTIMAL = 0,
    PANNIER_GAP_LIMIT = 1, /* within options.gap, or what rounded numbers leave open */
    PANNIER_TIME_LIMIT = 2,
    PANNIER_MEMORY_LIMIT = 3,
    PANNIER_INTERRUPTED = 4,
    PANNIER_FAILED = 5,    /* see the result's error and message */
    PANNIER_INFEASIBLE = 6 /* proved: no selection obeys the rules; the message says why */
} pannier_status;

typedef enum pannier_method {
    PANNIER_METHOD_AUTO = 0,
    PANNIER_METHOD_DENSE = 1 /* the plain recursion on dense rows, with no pruning by bounds */
} pannier_method;

/* digits * 10^exponent. `truncated` is nonzero if further nonzero digits did not fit. */
typedef struct pannier_decimal {
    int64_t digits;
    int32_t exponent;
    int32_t truncated;
} pannier_decimal;

/* A limit on a column's total. Set the field of that column's type. */
typedef struct pannier_number {
    int64_t whole;
    double real;
    pannier_decimal decimal;
} pannier_number;

/* A further limit, on other weights of the same items. Give them in one of the three arrays. */
typedef struct pannier_capacity {
    const int64_t *weights;
    const double *real_weights;
    const pannier_decimal *decimal_weights;
    pannier_number capacity;
} pannier_capacity;

/* For a constraint's flags. Each switches on the field of its name. */
enum { PANNIER_MIN = 1, PANNIER_MAX = 2 };

/* A linear rule:  min <= the sum of coefficients[k] * (copies taken of items[k]) <= max.
 * Give the coefficients in one of the three arrays, or in none if they are all 1, and the limits in
 * the field of the same type. Any sign is allowed. An item that is listed twice counts twice. */
typedef struct pannier_constraint {
    size_t count; /* length of each array */
    const size_t *items;
    const int64_t *coefficients;
    const double *real_coefficients;
    const pannier_decimal *decimal_coefficients;
    uint64_t flags; /* at least one */
    pannier_number min, max;
    const char *name; /* for messages; may be NULL */
} pannier_constraint;

/* The positions of two items. */
typedef struct pannier_pair {
    size_t first, second;
} pannier_pair;

/* For the rules' flags. The last three switch on the field of their name. */
enum {
    PANNIER_MINIMIZE = 1,       /* the least total value is best, and the bound is a floor */
    PANNIER_EXACT = 2,          /* the total weight equals the capacity */
    PANNIER_ONE_PER_GROUP = 4,  /* exactly one item of each group, not at most one */
    PANNIER_ALLOW_NEGATIVE = 8, /* weights and their limits may be negative */
    PANNIER_NO_CAPACITY = 16,   /* the problem's capacity is not read */
    PANNIER_MIN_WEIGHT = 32,
    PANNIER_MAX_ITEMS = 64,
    PANNIER_CUTOFF = 128
};

/* Any rule combines with any other. A selection is any choice that obeys them all, so the empty one
 * and those with worthless items count too. */
typedef struct pannier_rules {
    size_t size; /* sizeof(pannier_rules) */
    uint64_t flags;
    pannier_number min_weight;
    pannier_number cutoff;        /* only selections that are strictly better count */
    int64_t min_items, max_items; /* copies count */
    /* A label for each item; negative for none. A group takes copies of at most one of its items.
     * Labels that ascend are read fastest. */
    const int64_t *groups;
    const size_t *required; /* positions of items to be taken at least once */
    size_t required_count;
    const size_t *excluded;
    size_t excluded_count;
    size_t best; /* find this many best selections, or all if there are fewer */
    /* Beyond the problem's own, which alone may be exact, be left out or have a floor. */
    const pannier_capacity *capacities;
    size_t capacity_count;
    const pannier_constraint *constraints;
    size_t constraint_count;
    /* The last three concern whether an item is taken at all, and not its copies. */
    const pannier_pair *needs; /* the first is taken only if the second is */
    size_t need_count;
    const pannier_pair *conflicts; /* not both are taken */
    size_t conflict_count;
    /* With `best`: each further selection is the best that differs from every earlier one in at
     * least this many items. A swap counts two. */
    size_t differ_by;
} pannier_rules;

/* Give the values in one of their three arrays, and the weights in one of theirs. The capacity
 * goes in the field of the same type as the weights. */
typedef struct pannier_problem {
    size_t size; /* sizeof(pannier_problem) */
    size_t n;    /* length of each array */
    const int64_t *values;
    const int64_t *weights;
    int64_t capacity;
    const int64_t *counts; /* copies of each item, or PANNIER_UNLIMITED; NULL: one of each */
    const double *real_values;
    const double *real_weights;
    double real_capacity;
    const pannier_decimal *decimal_values;
    const pannier_decimal *decimal_weights;
    pannier_decimal decimal_capacity;
    const pannier_rules *rules; /* NULL: none */
} pannier_problem;

/* Set to zero, then share between a solve and whoever may cancel it. */
typedef struct pannier_cancel {
    int requested; /* write it only through pannier_cancel_request while a solve runs */
} pannier_cancel;

/* In the caller's units. Batches, frontiers and the search for infeasible rules report a value and
 * a bound of 0. The value is NaN while rules keep a first selection from being found. */
typedef struct pannier_progress {
    double seconds;
    double value;
    double bound;
} pannier_progress;

/* For the options' flags. The limits cover what these add to a call. */
enum {
    PANNIER_EXPLAIN = 1,            /* fill in the result's explanation; not for a frontier */
    PANNIER_SELECTIONS = 2,         /* give each point of a frontier its selection */
    PANNIER_NO_INFEASIBLE_RULES = 4 /* spend no time on finding which rules clash */
};

typedef struct pannier_options {
    size_t size;         /* sizeof(pannier_options) */
    int32_t method;      /* a pannier_method */
    int32_t threads;     /* 0: OMP_NUM_THREADS, else the cores that the process may use */
    double time_limit;   /* seconds; 0: none */
    size_t memory_limit; /* bytes of working memory; 0: under 256 MB unless the input needs more */
    double gap;          /* stop once (bound - value) / bound is at most this */
    const pannier_cancel *cancel;
    /* Called on the calling thread about every 50 ms. Return nonzero to interrupt the call. */
    int (*progress)(const pannier_progress *progress, void *context);
    void *context;
    size_t points;  /* pannier_frontier: at most this many evenly spread budgets; 0: every step */
    uint64_t stats; /* nonzero: fill in the result's counters, at a small cost in time */
    /* The seconds that you will spend on each runner-up, and on each item that it takes. The search
     * stops early enough that this fits the time limit too. */
    double rank_seconds, rank_item_seconds;
    uint64_t flags;
} pannier_options;

/* An integer x in a result stands for x * radix^exponent in the caller's units. Integer input has
 * exponent 0. `rounded` is nonzero if some input was not a whole multiple of the unit. */
typedef struct pannier_unit {
    int32_t radix;
    int32_t exponent;
    int32_t rounded;
} pannier_unit;

typedef struct pannier_point {
    int64_t weight;
    int64_t value;
} pannier_point;

/* A point in units of its own: each number is times radix^exponent, with its column's radix. */
typedef struct pannier_fine_point {
    int64_t weight, value;
    int32_t weight_exponent, value_exponent;
} pannier_fine_point;

/* How much of something one technique did, such as "dominance", "fixed", 120. The names describe
 * this release's algorithm, so later ones may add or drop some. */
typedef struct pannier_counter {
    const char *technique;
    const char *measure;
    uint64_t amount;
} pannier_counter;

typedef struct pannier_change {
    size_t item;
    int64_t count; /* copies taken; 0 if the item is left out */
} pannier_change;

/* A runner-up. It takes what the best selection takes, apart from its changes. */
typedef struct pannier_other {
    int64_t value, weight;
    double real_value, real_weight;
    size_t change_count;
    const pannier_change *changes; /* ascending by item */
} pannier_other;

/* How the best selection uses one of several capacities. */
typedef struct pannier_use {
    int64_t weight, capacity; /* in its own unit */
    double real_weight;
    pannier_unit unit;
    /* Nonzero if it is full, has a price in the linear relaxation, or is the only one without room
     * for some item of value that is left out. */
    int32_t binding;
} pannier_use;

/* A constraint's total over the best selection. */
typedef struct pannier_activity {
    int64_t total; /* in its own unit, which is rounded if the total has too many digits */
    double real_total;
    pannier_unit unit;
    /* Nonzero if it is at a limit, has a price in the linear relaxation, or is the only rule
     * without room for some item of value that is left out. */
    int32_t binding;
} pannier_activity;

/* The best selection of a scenario, which is the problem with one rule added or changed.
 *
 *     PANNIER_OPTIMAL      `value` is exact
 *     PANNIER_INFEASIBLE   the rules forbid the scenario
 *     PANNIER_FAILED       its totals overflow
 *     any other status     only `bound` is proved, and `value` is the best that was `found` */
typedef struct pannier_scenario {
    pannier_status status;
    int32_t found; /* nonzero if there is a selection */
    pannier_unit unit;
    int64_t value, bound;
    double real_value, real_bound;
    /* From the result's own selection, ascending by item. To save memory, `changes` is NULL if
     * there are more than 64 of them and also more than 2^22 / n. */
    size_t change_count;
    const pannier_change *changes;
} pannier_scenario;

/* What a little more of one capacity buys. */
typedef struct pannier_relaxation {
    size_t which;    /* 0 for the problem's own capacity, and i + 1 for rules.capacities[i] */
    int32_t percent; /* 1, 5 or 10 */
    /* In the field of its weights' type. It is rounded down to a whole number, or to as many places
     * as the capacity or one of its weights has. */
    pannier_number capacity;
    pannier_scenario best;
} pannier_relaxation;

typedef struct pannier_explanation {
    pannier_status status; /* PANNIER_OPTIMAL if every scenario is settled; else why one is not */
    /* For each of the n items, the scenario in which it must be left out if the result takes it,
     * and taken if the result does not. */
    const pannier_scenario *reversed;
    size_t relaxed_count; /* three for each capacity, in order */
    const pannier_relaxation *relaxed;
} pannier_explanation;

typedef enum pannier_rule_kind {
    PANNIER_RULE_CAPACITY = 0, /* `index` is as pannier_relaxation.which */
    PANNIER_RULE_EXACT = 1,    /* that the weight reaches the capacity */
    PANNIER_RULE_MIN_WEIGHT = 2,
    PANNIER_RULE_MIN_ITEMS = 3,
    PANNIER_RULE_MAX_ITEMS = 4,
    PANNIER_RULE_CUTOFF = 5,
    PANNIER_RULE_GROUP = 6, /* `index` is its label */
    /* For the rest, `index` is the place in the rules' array. */
    PANNIER_RULE_REQUIRED = 7,
    PANNIER_RULE_EXCLUDED = 8,
    PANNIER_RULE_CONSTRAINT = 9,
    PANNIER_RULE_NEED = 10,
    PANNIER_RULE_CONFLICT = 11
} pannier_rule_kind;

/* One of a problem's rules. */
typedef struct pannier_rule {
    pannier_rule_kind kind;
    int64_t index;
    const char *name; /* a constraint's own, or one such as "capacity" or "needs[0]" */
} pannier_rule;

/* Rules that no selection obeys together: an irreducible infeasible subset. Without PANNIER_EXPLAIN
 * the search for it takes at most ten times as long as the proof of infeasibility, plus 100 ms. */
typedef struct pannier_infeasible_rules {
    size_t count;
    const pannier_rule *rules; /* by kind and then by index */
    int32_t minimal;           /* zero if the search was cut short, so that some may be needless */
} pannier_infeasible_rules;

typedef struct pannier_selection {
    size_t item_count;
    const size_t *items;   /* ascending */
    const int64_t *counts; /* NULL if the problem has no counts */
} pannier_selection;

/* Allocated by the library; release it with pannier_result_free. */
typedef struct pannier_result {
    pannier_status status;
    pannier_error error;
    const char *message; /* why it failed or found no selection, naming the item; or "" */
    size_t error_item;   /* the position of that item, or SIZE_MAX */

    size_t item_count;
    const size_t *items;   /* positions of the chosen items, ascending */
    const int64_t *counts; /* copies taken of each; NULL if the problem has no counts */
    int64_t value, weight; /* totals of the chosen items */
    int64_t bound;         /* no selection is worth more */
    int64_t capacity;      /* the capacity, rounded down to the weight unit */
    pannier_unit value_unit, weight_unit;
    double real_value, real_weight, real_bound; /* the same in the caller's units */

    size_t point_count;
    const pannier_point *points; /* pannier_frontier only; ascending in weight */

    int64_t nanoseconds;
    size_t peak_bytes; /* most working memory held at once; the result itself is not counted */
    uint64_t cells;    /* row cells and states updated */
    int32_t threads;   /* threads used */
    const char *kernel;
    const char *allocator; /* "jemalloc" or "system" */

    size_t counter_count;
    const pannier_counter *counters; /* with options.stats: grouped by technique */

    /* 1, or more with rules.best. With 0 there is no selection, and its totals mean nothing. */
    size_t selection_count;
    const pannier_other *const *others; /* the second best onward, in order */
    int64_t error_group;                /* the label of the group that the message names, or -1 */

    size_t use_count;        /* 0 unless there are several capacities, and a selection */
    const pannier_use *uses; /* the problem's own comes first */

    /* The same points, if some are too small for the result's units to show; else NULL. */
    const pannier_fine_point *fine_points;

    /* The message in pieces, so that you can give items and rules names of your own. `cause` is a
     * list that ends with NULL. It has words at even positions and the name of a rule at odd ones,
     * as {"more items must be taken than ", "max_items", " allows", NULL}. It leaves out the item
     * or group, and the remedy. */
    const char *const *cause;
    const char *remedy; /* the rule or option that would permit what was refused, or NULL */

    size_t activity_count; /* one for each constraint, if there is a selection */
    const pannier_activity *activities;
    size_t
        error_constraint; /* the position of the constraint that the message names, or SIZE_MAX */

    const pannier_explanation *explanation; /* with PANNIER_EXPLAIN, if there is a selection */
    /* With PANNIER_INFEASIBLE, unless a flag forbids them or memory is too short to list them. */
    const pannier_infeasible_rules *infeasible_rules;
    const pannier_selection *point_selections; /* with PANNIER_SELECTIONS: of each point */
} pannier_result;

/* Chooses the items of greatest total value that fit. `options` may be NULL. Never returns NULL. */
PANNIER_API pannier_result *pannier_solve(const pannier_problem *problem,
                                          const pannier_options *options);

/* Solves `count` problems, spread over the threads, and stores a result for each. The limits
 * cover the whole call. Fails, storing nothing, only if an array is NULL or the first problem's
 * size field is wrong. */
PANNIER_API pannier_error pannier_solve_batch(const pannier_problem *problems, size_t count,
                                              const pannier_options *options,
                                              pannier_result **results);

/* Finds every weight up to the capacity at which the best value rises, from the least. If a limit
 * stops it, the result has that status and no points. Of the rules it takes groups, required and
 * excluded items, minimising and having no capacity. With options.points it takes every rule but
 * `best` and `differ_by`, and varies the problem's own capacity. Under PANNIER_EXACT each budget is
 * then an exact total, so a heavier point may be worse. Never returns NULL. */
PANNIER_API pannier_result *pannier_frontier(const pannier_problem *problem,
                                             const pannier_options *options);

/* Accepts NULL. */
PANNIER_API void pannier_result_free(pannier_result *result);

/* Interrupts every call that was given `cancel`. Safe in a signal handler. */
PANNIER_API void pannier_cancel_request(pannier_cancel *cancel);

/* Reads text such as "-12.5" or "3e8" in any locale. Returns PANNIER_ERROR_ARGUMENT unless all
 * `length` bytes form one number. */
PANNIER_API pannier_error pannier_decimal_parse(const char *text, size_t length,
                                                pannier_decimal *number);

/* Writes the sum of copies[i] * numbers[i] with all its digits, such as "100000000000000000000.3".
 * `copies` may be NULL for one of each. Returns PANNIER_ERROR_ARGUMENT for a missing array, or an
 * exponent that a problem could not have. */
#define PANNIER_TOTAL_BYTES 8192
PANNIER_API pannier_error pannier_decimal_total(const pannier_decimal *numbers,
                                                const int64_t *copies, size_t count,
                                                char text[PANNIER_TOTAL_BYTES]);

/* "optimal", "gap_limit", "time_limit", "memory_limit", "interrupted", "failed" or "infeasible". */
PANNIER_API const char *pannier_status_name(pannier_status status);

/* The bytes that the machine, and the container if there is one, have free for this process. */
PANNIER_API size_t pannier_available_memory(void);

/* The version of the library that is running. */
PANNIER_API const char *pannier_version(void);

#ifdef __cplusplus
}
#endif

#endif
