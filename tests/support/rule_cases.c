#include "support/rule_cases.h"

#include "support/checks.h"
#include "support/clashes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool chance(uint64_t *seed, int64_t one_in) { return draw(seed, 1, one_in) == 1; }

static void add_groups(uint64_t *seed, rule_case *r) {
    int64_t size = draw(seed, 1, 5);
    bool mixed = chance(seed, 2);
    bool partly = chance(seed, 3);
    for (int64_t i = 0; i < (int64_t)r->c.n; i++) {
        int64_t label = mixed ? draw(seed, 0, (int64_t)r->c.n / size) * 1000003 : i / size;
        r->groups[i] = partly && chance(seed, 3) ? -1 : label;
    }
    r->rules.groups = r->groups;
    r->rules.flags |= chance(seed, 2) ? PANNIER_ONE_PER_GROUP : 0;
}

/* Some are equal or proportional to the first, sparse, or near 2^62. */
static void add_capacities(uint64_t *seed, rule_case *r, const int64_t *copies) {
    r->rules.capacities = r->capacities;
    r->rules.capacity_count = (size_t)draw(seed, 1, chance(seed, 12) ? MORE_CAPACITIES : 4);
    for (size_t k = 0; k < r->rules.capacity_count; k++) {
        int64_t kind = draw(seed, 0, 7);
        int64_t range = kind == 0 ? INT64_C(1) << 62 : INT64_C(1) << draw(seed, 1, 10);
        bool negative = r->rules.flags & PANNIER_ALLOW_NEGATIVE && kind > 0;
        pn_wide total = (pn_wide)draw(seed, 0, 2) * draw(seed, 0, range / 2);
        for (size_t i = 0; i < r->c.n; i++) {
            int64_t weight = kind == 1   ? r->c.weights[i]
                             : kind == 2 ? r->c.weights[i] / 2
                                         : draw(seed, negative ? -range / 3 : 0, range);
            r->more_weights[k][i] = kind == 3 && chance(seed, 2) ? 0 : weight;
            total += (pn_wide)copies[i] * r->more_weights[k][i];
        }
        r->capacities[k] = (pannier_capacity){r->more_weights[k],
                                              .capacity = {pn_clamp(total, INT64_MIN, INT64_MAX)}};
    }
}

/* The limits lie around the totals of some selection, so that most mixes have an answer. */
static void add_limits(uint64_t *seed, rule_case *r) {
    pannier_rules *rules = &r->rules;
    int64_t weight = 0;
    int64_t value = 0;
    int64_t count = 0;
    int64_t share = draw(seed, 1, 7);
    int64_t spread = 1;
    bool taken[RULE_ITEMS] = {false};
    int64_t all[RULE_ITEMS];
    for (size_t i = 0; i < r->c.n; i++) {
        bool grouped = rules->groups && r->groups[i] >= 0;
        taken[i] = draw(seed, 0, 7) < share || (grouped && rules->flags & PANNIER_ONE_PER_GROUP);
        for (size_t j = 0; j < i && grouped; j++)
            taken[i] &= !taken[j] || r->groups[j] != r->groups[i];
        int64_t copies = taken[i] && r->counts[i] > 0 ? draw(seed, 1, r->counts[i]) : 0;
        weight += copies * r->c.weights[i];
        value += copies * r->c.values[i];
        count += all[i] = copies;
        spread = chance(seed, 3) ? (int64_t)pn_abs(r->c.weights[i]) / 2 + 1 : spread;
    }
    int64_t least = rules->flags & PANNIER_ALLOW_NEGATIVE ? INT64_MIN : 0;
    int64_t kind = draw(seed, 0, 7);
    r->problem.capacity =
        pn_clamp((pn_wide)weight + (kind == 0 ? draw(seed, 0, 7) / 7 : draw(seed, -1, spread)),
                 least, INT64_MAX);
    rules->flags |= kind == 0 || kind == 1 ? PANNIER_EXACT : 0;
    if (kind == 2 || kind == 3 || chance(seed, 30)) {
        rules->flags |= PANNIER_MIN_WEIGHT | (kind == 3 ? PANNIER_NO_CAPACITY : 0);
        rules->min_weight.whole =
            pn_clamp((pn_wide)weight - draw(seed, -1, spread), least, INT64_MAX);
    }
    if (r->tiny && chance(seed, 3))
        add_capacities(seed, r, all);
    bool exactly = chance(seed, 6);
    if (exactly || chance(seed, 5))
        rules->min_items = pn_max(count - !exactly * draw(seed, -1, 2), 0);
    if (exactly || chance(seed, 5)) {
        rules->flags |= PANNIER_MAX_ITEMS;
        rules->max_items = pn_max(count + !exactly * draw(seed, -1, 2), 0);
    }
    if (chance(seed, 5)) {
        rules->flags |= PANNIER_CUTOFF;
        rules->cutoff.whole = value - (value > 0) + draw(seed, 0, 1);
    }
}

void add_rules(uint64_t *seed, rule_case *r) {
    size_t n = r->c.n;
    pannier_rules *rules = &r->rules;
    *rules = (pannier_rules){sizeof *rules, .required = r->required, .excluded = r->excluded};
    r->rounded = false;
    r->problem = to_problem(&r->c);
    r->problem.rules = rules;
    bool counted = chance(seed, 3);
    bool negative = chance(seed, 4);
    for (size_t i = 0; i < n; i++)
        negative |= r->c.weights[i] < 0;
    bool worthless = chance(seed, 4);
    bool marked = chance(seed, 4);
    int64_t selections = 1;
    pn_wide size = 0;
    for (size_t i = 0; i < n; i++)
        size += pn_abs(r->c.weights[i]) + pn_abs(r->c.values[i]);
    for (size_t i = 0; i < n; i++) {
        int64_t most = r->tiny ? (selections << (n - i) < 600 ? 13 : 1) : chance(seed, 9) ? 11 : 2;
        r->counts[i] = counted && size < INT64_MAX / 13 ? draw(seed, !chance(seed, 9), most) : 1;
        selections *= r->counts[i] + 1;
        r->c.weights[i] *= negative && chance(seed, 3) ? -1 : !(worthless && chance(seed, 9));
        r->c.values[i] *= worthless && chance(seed, 3) ? -draw(seed, 0, 1) : 1;
        if (marked && chance(seed, 9))
            r->required[rules->required_count++] = i;
        if (marked && chance(seed, 9))
            r->excluded[rules->excluded_count++] = i;
    }
    r->problem.counts = counted ? r->counts : NULL;
    rules->flags |=
        (negative ? PANNIER_ALLOW_NEGATIVE : 0) | (chance(seed, 3) ? PANNIER_MINIMIZE : 0);
    rules->best = chance(seed, 3) ? (size_t)draw(seed, 2, r->tiny ? MOST_BEST : 6) : 0;
    if (chance(seed, 2))
        add_groups(seed, r);
    add_limits(seed, r);
}

void make_rule_case(uint64_t *seed, rule_case *r) {
    r->tiny = !chance(seed, 6);
    size_t n = (size_t)(r->tiny ? draw(seed, 0, 11) : draw(seed, 10, 30));
    bool small = !r->tiny || chance(seed, 2);
    int64_t factor = draw(seed, 1, INT64_C(1) << 46);
    r->c = make_case(seed, n, small ? draw(seed, 2, 12) : any_range(seed, n));
    int64_t kind = draw(seed, 0, 11);
    for (size_t i = 0; i < n; i++) {
        if (kind == 0)
            r->c.values[i] = 1;
        if (kind == 1 && !r->tiny)
            r->c.values[i] = (r->c.values[i] << 45) + draw(seed, 0, 1);
        if (kind > 8 && small) /* ties that rounded costs must not break */
            r->c.values[i] *= factor;
    }
    add_rules(seed, r);
    for (size_t i = 0; i < n && kind == 2; i++) /* the fewest items win */
        r->c.values[i] = r->rules.flags & PANNIER_MINIMIZE ? 3 : -1;
}

static bool is_listed(const size_t *positions, size_t count, size_t i) {
    while (count-- > 0)
        if (positions[count] == i)
            return true;
    return false;
}

static bool obeys_item_rules(const rule_case *r, const int64_t *copies) {
    const pannier_rules *rules = &r->rules;
    for (size_t i = 0; i < r->c.n; i++) {
        if (copies[i] < 0 || copies[i] > r->counts[i] ||
            is_listed(copies[i] ? r->excluded : r->required,
                      copies[i] ? rules->excluded_count : rules->required_count, i))
            return false;
        int taken = 0;
        for (size_t j = 0; j < r->c.n && rules->groups && r->groups[i] >= 0; j++)
            taken += r->groups[j] == r->groups[i] && copies[j] > 0;
        if (rules->groups && r->groups[i] >= 0 &&
            (taken > 1 || (taken == 0 && rules->flags & PANNIER_ONE_PER_GROUP)))
            return false;
    }
    return true;
}

static int sense(const rule_case *r) { return r->rules.flags & PANNIER_MINIMIZE ? -1 : 1; }

static bool obeys_limits(const rule_case *r, pn_wide weight, pn_wide value, int64_t count) {
    const pannier_rules *rules = &r->rules;
    uint64_t flags = rules->flags;
    return (flags & PANNIER_NO_CAPACITY || weight <= r->problem.capacity) &&
           (!(flags & PANNIER_EXACT) || weight == r->problem.capacity) &&
           (!(flags & PANNIER_MIN_WEIGHT) || weight >= rules->min_weight.whole) &&
           count >= rules->min_items &&
           (!(flags & PANNIER_MAX_ITEMS) || count <= rules->max_items) &&
           (!(flags & PANNIER_CUTOFF) || sense(r) * (value - rules->cutoff.whole) > 0);
}

static pn_wide other_weight(const rule_case *r, size_t k, const int64_t *copies) {
    pn_wide total = 0;
    for (size_t i = 0; i < r->c.n; i++)
        total += (pn_wide)copies[i] * r->more_weights[k][i];
    return total;
}

static bool fits_the_others(const rule_case *r, const int64_t *copies) {
    for (size_t k = 0; k < r->rules.capacity_count; k++)
        if (other_weight(r, k, copies) > r->capacities[k].capacity.whole)
            return false;
    return true;
}

static pn_wide total_of(const rule_case *r, size_t i, const int64_t *copies) {
    pn_wide total = 0;
    for (size_t k = 0; k < r->constraints[i].count; k++)
        total += r->exact[i].coefficients[k] * copies[r->exact[i].items[k]];
    return total;
}

static bool obeys_linear_rules(const rule_case *r, const int64_t *copies) {
    for (size_t i = 0; i < r->rules.need_count; i++)
        if (copies[r->needs[i].first] && !copies[r->needs[i].second])
            return false;
    for (size_t i = 0; i < r->rules.conflict_count; i++)
        if (copies[r->conflicts[i].first] && copies[r->conflicts[i].second])
            return false;
    for (size_t i = 0; i < r->rules.constraint_count; i++) {
        pn_wide total = total_of(r, i, copies);
        if ((r->constraints[i].flags & PANNIER_MIN && total < r->exact[i].min) ||
            (r->constraints[i].flags & PANNIER_MAX && total > r->exact[i].max))
            return false;
    }
    return true;
}

bool obeys(const rule_case *r, const int64_t *copies, pn_wide *weight, pn_wide *value) {
    int64_t count = 0;
    *weight = *value = 0;
    for (size_t i = 0; i < r->c.n; i++) {
        *weight += (pn_wide)copies[i] * r->c.weights[i];
        *value += (pn_wide)copies[i] * r->c.values[i];
        count += copies[i];
    }
    return obeys_limits(r, *weight, *value, count) && fits_the_others(r, copies) &&
           obeys_linear_rules(r, copies) && obeys_item_rules(r, copies);
}

void each_selection(const rule_case *r,
                    void (*visit)(void *context, const int64_t *copies, pn_wide weight,
                                  pn_wide value),
                    void *context) {
    int64_t copies[RULE_ITEMS] = {0};
    for (size_t i = 0;; copies[i]++) {
        pn_wide weight = 0;
        pn_wide value = 0;
        if (obeys(r, copies, &weight, &value))
            visit(context, copies, weight, value);
        for (i = 0; i < r->c.n && copies[i] == r->counts[i]; i++)
            copies[i] = 0;
        if (i == r->c.n)
            return;
    }
}

/* Keeps the best of a list, in order. */
static void insert(const rule_case *r, int64_t *values, size_t *count, int64_t value) {
    size_t wanted = pn_max_size(r->rules.best, 1);
    size_t at = *count;
    *count += *count < wanted;
    for (; at > 0 && sense(r) * values[at - 1] < sense(r) * value; at--)
        if (at < wanted)
            values[at] = values[at - 1];
    if (at < wanted)
        values[at] = value;
}

typedef struct contest {
    const rule_case *r;
    podium top;
} contest;

static void contend(void *context, const int64_t *copies, pn_wide weight, pn_wide value) {
    contest *c = context;
    (void)copies, (void)weight;
    insert(c->r, c->top.values, &c->top.count, (int64_t)value);
}

typedef struct cell {
    size_t count;
    int64_t values[6];
} cell;

/* The textbook table, with a cell for each count and weight. */
typedef struct table {
    const rule_case *r;
    int64_t lightest, width, counts;
    cell *cells, *next;
} table;

static void add_option(const table *t, size_t item, int64_t copies) {
    int64_t shift = (t->counts > 1 ? copies * t->width : 0) + copies * t->r->c.weights[item];
    for (int64_t i = 0; i < t->width * t->counts; i++)
        for (size_t k = 0; k < t->cells[i].count; k++)
            insert(t->r, t->next[i + shift].values, &t->next[i + shift].count,
                   t->cells[i].values[k] + copies * t->r->c.values[item]);
}

/* Item `first` and the later ones of its group. */
static void add_choice(table *t, size_t first, bool *done) {
    const rule_case *r = t->r;
    bool grouped = r->rules.groups && r->groups[first] >= 0;
    size_t required = 0;
    for (size_t i = first; i < r->c.n; i++)
        required += (i == first || (grouped && r->groups[i] == r->groups[first])) &&
                    is_listed(r->required, r->rules.required_count, i);
    memset(t->next, 0, (size_t)(t->width * t->counts) * sizeof(cell));
    if (required == 0 && !(grouped && r->rules.flags & PANNIER_ONE_PER_GROUP))
        add_option(t, first, 0);
    for (size_t i = first; i < r->c.n; i++) {
        if (i > first && !(grouped && r->groups[i] == r->groups[first]))
            continue;
        done[i] = true;
        if (is_listed(r->excluded, r->rules.excluded_count, i) ||
            required != is_listed(r->required, r->rules.required_count, i))
            continue;
        for (int64_t copies = 1; copies <= r->counts[i]; copies++)
            add_option(t, i, copies);
    }
    cell *before = t->cells;
    t->cells = t->next;
    t->next = before;
}

static podium fill_table(const rule_case *r) {
    table t = {r, 0, 1, 1};
    for (size_t i = 0; i < r->c.n; i++) {
        t.lightest += pn_min(r->c.weights[i], 0) * r->counts[i];
        t.width += (int64_t)pn_abs(r->c.weights[i]) * r->counts[i];
        t.counts += r->rules.min_items || r->rules.flags & PANNIER_MAX_ITEMS ? r->counts[i] : 0;
    }
    t.cells = calloc((size_t)(t.width * t.counts), sizeof(cell));
    t.next = calloc((size_t)(t.width * t.counts), sizeof(cell));
    t.cells[-t.lightest].count = 1;
    bool done[RULE_ITEMS] = {false};
    for (size_t i = 0; i < r->c.n; i++)
        if (!done[i])
            add_choice(&t, i, done);
    podium top = {0};
    for (int64_t i = 0; i < t.width * t.counts; i++)
        for (size_t k = 0; k < t.cells[i].count; k++)
            if (obeys_limits(r, i % t.width + t.lightest, t.cells[i].values[k], i / t.width))
                insert(r, top.values, &top.count, t.cells[i].values[k]);
    free(t.cells);
    free(t.next);
    return top;
}

podium best_selections(const rule_case *r) {
    contest c = {r};
    if (!r->tiny)
        return fill_table(r);
    each_selection(r, contend, &c);
    return c.top;
}

void copies_in(const pannier_result *result, size_t rank, size_t n, int64_t *copies) {
    memset(copies, 0, n * sizeof *copies);
    for (size_t i = 0; i < result->item_count; i++)
        copies[result->items[i]] = result->counts ? result->counts[i] : 1;
    for (size_t i = 0; rank > 0 && i < result->others[rank - 1]->change_count; i++)
        copies[result->others[rank - 1]->changes[i].item] =
            result->others[rank - 1]->changes[i].count;
}

static int64_t value_at(const pannier_result *result, size_t rank) {
    return rank > 0 ? result->others[rank - 1]->value : result->value;
}

static bool differ_enough(const rule_case *r, const int64_t *a, const int64_t *b) {
    size_t distance = 0;
    for (size_t i = 0; i < r->c.n; i++)
        distance += (a[i] > 0) != (b[i] > 0);
    return distance >= r->rules.differ_by;
}

/* Ties may go either way, so under differ_by each rank is compared with the best that differs from
 * the result's own earlier ones. */
typedef struct rivalry {
    const rule_case *r;
    size_t ranks;
    int64_t copies[MOST_BEST][RULE_ITEMS];
    podium top;
} rivalry;

static void rival(void *context, const int64_t *copies, pn_wide weight, pn_wide value) {
    rivalry *v = context;
    (void)weight;
    for (size_t rank = 0; rank < v->r->rules.best; rank++) {
        if (rank == v->top.count || sense(v->r) * (value - v->top.values[rank]) > 0)
            v->top.values[rank] = (int64_t)value;
        v->top.count += rank == v->top.count;
        if (rank == v->ranks || !differ_enough(v->r, copies, v->copies[rank]))
            return;
    }
}

static const podium *best_rivals(const rule_case *r, const pannier_result *result) {
    static _Thread_local rivalry v;
    v.r = r;
    v.ranks = pn_min_size(result->selection_count, MOST_BEST);
    v.top.count = 0;
    for (size_t rank = 0; rank < v.ranks; rank++)
        copies_in(result, rank, r->c.n, v.copies[rank]);
    each_selection(r, rival, &v);
    return &v.top;
}

static const char *check_activities(const rule_case *r, const pannier_result *result,
                                    const int64_t *copies) {
    if (result->activity_count != r->rules.constraint_count ||
        result->use_count != (r->rules.capacity_count > 0 ? r->rules.capacity_count + 1 : 0))
        return "the number of activities or uses is wrong";
    for (size_t i = 0; i < result->activity_count; i++) {
        const pannier_constraint *own = &r->constraints[i];
        const pannier_activity *activity = &result->activities[i];
        pn_wide total = total_of(r, i, copies);
        long double real = 0;
        long double size = 0;
        for (size_t k = 0; k < own->count; k++) {
            const pannier_decimal *decimal = &r->exact[i].decimals[k];
            long double each = own->real_coefficients ? r->exact[i].reals[k]
                               : own->decimal_coefficients
                                   ? decimal->digits * powl(10, decimal->exponent)
                                   : r->exact[i].wholes[k];
            real += each * copies[own->items[k]];
            size += fabsl(each) * copies[own->items[k]];
        }
        bool whole = !own->real_coefficients && !own->decimal_coefficients;
        if (fabsl(activity->real_total - real) > 1e-14L * size ||
            fabsl(pn_to_real(activity->total, activity->unit) - real) > 1e-14L * size ||
            (whole && pn_abs(total) < INT64_MAX && activity->total != total))
            return "an activity does not add up";
        if (!activity->binding && ((own->flags & PANNIER_MIN && total == r->exact[i].min) ||
                                   (own->flags & PANNIER_MAX && total == r->exact[i].max)))
            return "a constraint at its limit does not bind";
    }
    return NULL;
}

static const char *check_selections(const rule_case *r, const pannier_result *result) {
    static _Thread_local int64_t copies[MOST_BEST][RULE_ITEMS];
    for (size_t i = 0; i < result->item_count; i++)
        if ((i > 0 && result->items[i] <= result->items[i - 1]) ||
            (r->problem.counts && result->counts[i] <= 0))
            return "the items are not ascending, or have no copies";
    for (size_t rank = 0; rank < result->selection_count; rank++) {
        pn_wide weight = 0;
        pn_wide value = 0;
        copies_in(result, rank, r->c.n, copies[rank]);
        if (!obeys(r, copies[rank], &weight, &value))
            return "a selection breaks a rule";
        if (value != value_at(result, rank) ||
            weight != (rank > 0 ? result->others[rank - 1]->weight : result->weight))
            return "a selection does not add up";
        for (size_t k = 0; k < r->rules.capacity_count && rank == 0; k++)
            if (result->uses[k + 1].weight != other_weight(r, k, copies[0]))
                return "the use of a capacity does not add up";
        for (size_t earlier = 0; earlier < rank; earlier++)
            if (memcmp(copies[earlier], copies[rank], r->c.n * sizeof(int64_t)) == 0 ||
                !differ_enough(r, copies[earlier], copies[rank]) ||
                sense(r) * (value_at(result, earlier) - value) < 0)
                return "the selections are too alike, or are out of order";
    }
    return result->selection_count > 0 ? check_activities(r, result, copies[0]) : NULL;
}

const char *check_ruled_result(const rule_case *r, const podium *expected,
                               const pannier_result *result, double gap) {
    bool ended =
        result->status == PANNIER_OPTIMAL || (result->status == PANNIER_GAP_LIMIT && !r->rounded);
    if (result->error)
        return result->message;
    if (r->rules.differ_by > 0 && r->rules.best > 1)
        expected = best_rivals(r, result);
    if (result->status == PANNIER_INFEASIBLE)
        return expected->count > 0 || result->selection_count > 0 || !*result->message
                   ? "it is called infeasible"
                   : NULL;
    if (result->selection_count > expected->count ||
        (ended && (result->selection_count < expected->count || expected->count == 0)))
        return "the number of selections is wrong";
    if (expected->count > 0 && sense(r) * result->bound < sense(r) * expected->values[0])
        return "the bound is wrong";
    if (result->status == PANNIER_OPTIMAL ? result->bound != result->value : ended && gap == 0)
        return "the status is wrong";
    for (size_t rank = 0; rank < result->selection_count && ended; rank++) {
        pn_wide best = rank == 0 ? result->bound : expected->values[rank];
        long double allowed =
            result->status == PANNIER_OPTIMAL ? 0 : gap * (long double)pn_abs(best);
        if ((long double)pn_abs(best - value_at(result, rank)) > allowed)
            return "a value is not the best of its rank";
    }
    return check_selections(r, result);
}

static bool same_selections(const rule_case *r, const pannier_result *a, const pannier_result *b) {
    int64_t copies[2][RULE_ITEMS];
    bool same = a->selection_count == b->selection_count;
    for (size_t rank = 0; rank < a->selection_count && same; rank++) {
        copies_in(a, rank, r->c.n, copies[0]);
        copies_in(b, rank, r->c.n, copies[1]);
        same = memcmp(copies[0], copies[1], r->c.n * sizeof(int64_t)) == 0;
    }
    return same;
}

const char *check_rule_seed(uint64_t seed, int threads) {
    return check_made_case(make_rule_case, seed, threads);
}

const char *check_made_case(void (*make)(uint64_t *seed, rule_case *r), uint64_t seed,
                            int threads) {
    static _Thread_local rule_case r;
    bool starved = seed % 4 == 0;
    seed = pn_mix(~seed);
    if (starved)
        starve_cores(&seed);
    else
        lower_thresholds(&seed);
    pn_tuning.greedy_items = seed % 3 ? pn_default_tuning.greedy_items : 0;
    make(&seed, &r);
    podium expected = best_selections(&r);
    pannier_options options = {sizeof options, .threads = threads,
                               .stats = starved || seed % 4 == 0};
    options.gap = chance(&seed, 5) ? 0.5 / (double)(1 << draw(&seed, 0, 8)) : 0;
    pn_kernel_choose(any_kernel(&seed));
    pannier_result *result = pannier_solve(&r.problem, &options);
    note_effects(result);
    const char *fault = check_ruled_result(&r, &expected, result, options.gap);
    if (!fault && result->status > PANNIER_GAP_LIMIT && result->status != PANNIER_INFEASIBLE)
        fault = "it stopped for no reason";
    if (!fault && r.tiny && result->infeasible_rules)
        fault = check_infeasible_rules(&r, result->infeasible_rules);
    if (!fault && threads > 1) {
        options.threads = 1;
        pn_kernel_choose(any_kernel(&seed));
        pannier_result *alone = pannier_solve(&r.problem, &options);
        fault = same_selections(&r, result, alone) ? NULL : "the selections depend on the threads";
        pannier_result_free(alone);
    }
    fault = result->error ? "the solver failed" : fault;
    pn_tuning.greedy_items = pn_default_tuning.greedy_items;
    pannier_result_free(result);
    return fault;
}
