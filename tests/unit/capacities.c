/* Several capacities through the public interface, with too many items to enumerate. The oracle is
 * a textbook branch and bound that shares nothing with the solver. */
#include "runtime/stats.h"
#include "runtime/tuning.h"
#include "support/checks.h"
#include "support/rule_cases.h"

#include <criterion/criterion.h>

enum { MOST_ITEMS = 30, MOST_CAPACITIES = 10 };

typedef struct oracle {
    const rule_case *r;
    size_t m, wanted;
    const int64_t *weights[MOST_CAPACITIES];
    int64_t rooms[MOST_CAPACITIES];
    int64_t sizes[MOST_ITEMS]; /* the sum of an item's weights; positive */
    size_t order[MOST_ITEMS];  /* by descending value over size */
    bool used[MOST_ITEMS];     /* for each group */
    podium best;
} oracle;

/* Dantzig's bound for the sum of the capacities, on the items from this depth on. */
static int64_t surrogate_bound(const oracle *o, size_t depth) {
    int64_t room = 0;
    int64_t bound = 0;
    for (size_t i = 0; i < o->m; i++)
        room += o->rooms[i];
    for (; depth < o->r->c.n; depth++) {
        size_t j = o->order[depth];
        if (o->sizes[j] * o->r->counts[j] > room)
            return bound + (int64_t)((pn_wide)room * o->r->c.values[j] / o->sizes[j]);
        room -= o->sizes[j] * o->r->counts[j];
        bound += o->r->c.values[j] * o->r->counts[j];
    }
    return bound;
}

static void record(oracle *o, int64_t value) {
    o->best.count += o->best.count < o->wanted;
    size_t at = o->best.count - 1;
    for (; at > 0 && o->best.values[at - 1] < value; at--)
        o->best.values[at] = o->best.values[at - 1];
    o->best.values[at] = value;
}

/* Returns whether they fit. */
static bool add_copies(oracle *o, size_t j, int64_t copies) {
    bool fits = true;
    for (size_t i = 0; i < o->m; i++)
        fits &= (o->rooms[i] -= copies * o->weights[i][j]) >= 0;
    return fits;
}

static void descend(oracle *o, size_t depth, int64_t value) {
    if (o->best.count == o->wanted &&
        value + surrogate_bound(o, depth) <= o->best.values[o->wanted - 1])
        return;
    if (depth == o->r->c.n) {
        record(o, value);
        return;
    }
    size_t j = o->order[depth];
    bool *used = &o->used[o->r->groups[j]];
    for (int64_t copies = *used ? 0 : o->r->counts[j]; copies > 0; copies--) {
        *used = true;
        if (add_copies(o, j, copies))
            descend(o, depth + 1, value + copies * o->r->c.values[j]);
        add_copies(o, j, -copies);
        *used = false;
    }
    descend(o, depth + 1, value);
}

static podium branch_and_bound(const rule_case *r) {
    oracle o = {.r = r, .m = r->rules.capacity_count + 1, .wanted = r->rules.best};
    for (size_t i = 0; i < o.m; i++) {
        o.weights[i] = i > 0 ? r->more_weights[i - 1] : r->c.weights;
        o.rooms[i] = i > 0 ? r->capacities[i - 1].capacity.whole : r->c.capacity;
    }
    for (size_t j = 0; j < r->c.n; j++) {
        for (size_t i = 0; i < o.m; i++)
            o.sizes[j] += o.weights[i][j];
        size_t at = j;
        for (; at > 0 && (pn_wide)r->c.values[o.order[at - 1]] * o.sizes[j] <
                             (pn_wide)r->c.values[j] * o.sizes[o.order[at - 1]];
             at--)
            o.order[at] = o.order[at - 1];
        o.order[at] = j;
    }
    descend(&o, 0, 0);
    return o.best;
}

/* The values follow the weights, more or less closely, as in Chu and Beasley's instances. */
static void make_capacity_case(uint64_t *seed, rule_case *r) {
    size_t n = (size_t)draw(seed, 20, MOST_ITEMS);
    size_t m = (size_t)draw(seed, 2, MOST_CAPACITIES);
    int64_t range = INT64_C(1) << (draw(seed, 0, 1) ? draw(seed, 3, 10) : draw(seed, 11, 50));
    int64_t noise = range >> draw(seed, 0, 2);
    int64_t percent = draw(seed, 20, 60);
    bool grouped = draw(seed, 0, 2) == 0;
    bool counted = draw(seed, 0, 2) == 0;
    *r = (rule_case){.c.n = n};
    for (size_t j = 0; j < n; j++) {
        r->c.values[j] = draw(seed, 1, noise);
        r->counts[j] = counted && draw(seed, 0, 4) == 0 ? draw(seed, 2, 5) : 1;
        r->groups[j] = grouped && j > 0 && draw(seed, 0, 3) == 0 ? r->groups[j - 1] : (int64_t)j;
    }
    for (size_t i = 0; i < m; i++) {
        int64_t *weights = i > 0 ? r->more_weights[i - 1] : r->c.weights;
        int64_t capacity = 0;
        for (size_t j = 0; j < n; j++) {
            weights[j] = draw(seed, 1, range);
            r->c.values[j] += weights[j] / (int64_t)m;
            capacity += weights[j] * percent;
        }
        if (i > 0)
            r->capacities[i - 1] =
                (pannier_capacity){.weights = weights, .capacity.whole = capacity / 100};
        else
            r->c.capacity = capacity / 100;
    }
    r->rules = (pannier_rules){.size = sizeof r->rules,
                               .groups = grouped ? r->groups : NULL,
                               .best = draw(seed, 0, 1) ? 1 : (size_t)draw(seed, 2, 20),
                               .capacities = r->capacities,
                               .capacity_count = m - 1};
    r->problem = to_problem(&r->c);
    r->problem.counts = counted ? r->counts : NULL;
    r->problem.rules = &r->rules;
}

/* Each instance is solved with both forms of tree and with each alone, and then once more with
 * lowered thresholds. */
Test(capacities, twenty_to_thirty_items_match_branch_and_bound) {
    static const uint64_t without[] = {0, UINT64_C(1) << PN_LINEAR_TREE,
                                       UINT64_C(1) << PN_ACTIVITY_TREE};
    static rule_case r;
    for (uint64_t turn = 0, seed = 1; turn < 36; turn++) {
        make_capacity_case(&seed, &r);
        podium expected = branch_and_bound(&r);
        for (uint64_t setting = 0; setting < 4; setting++) {
            pn_tuning = pn_default_tuning;
            if (setting == 3)
                lower_thresholds(&seed);
            pn_tuning.without = without[(turn + setting) % 3];
            pn_kernel_choose(any_kernel(&seed));
            pannier_options options = {.size = sizeof options, .threads = turn % 8 ? 1 : 3};
            pannier_result *result = pannier_solve(&r.problem, &options);
            const char *fault = check_ruled_result(&r, &expected, result, 0);
            cr_assert(!fault && result->status == PANNIER_OPTIMAL, "case %lu, setting %lu: %s",
                      turn, setting, fault ? fault : "it is not proved");
            pannier_result_free(result);
        }
    }
}
