#include "support/linear_cases.h"

#include <math.h>
#include <string.h>

enum { FINE_BITS = 60 /* of the unit in which doubles such as 0.1 are exact */ };

static bool chance(uint64_t *seed, int64_t one_in) { return draw(seed, 1, one_in) == 1; }

typedef struct drawing {
    uint64_t *seed;
    rule_case *r;
    bool strict;                 /* every rule holds for the witness */
    int64_t seen;                /* selections */
    int64_t witness[RULE_ITEMS]; /* the copies in one of them */
} drawing;

static void sample(void *context, const int64_t *copies, pn_wide weight, pn_wide value) {
    drawing *d = context;
    (void)weight, (void)value;
    if (chance(d->seed, ++d->seen))
        memcpy(d->witness, copies, d->r->c.n * sizeof *copies);
}

static size_t any_item(const drawing *d) {
    return (size_t)draw(d->seed, 0, (int64_t)d->r->c.n - 1);
}

/* With no entries yet. */
static exact_constraint *new_constraint(const drawing *d, pannier_constraint **own) {
    rule_case *r = d->r;
    exact_constraint *exact = &r->exact[r->rules.constraint_count];
    *own = &r->constraints[r->rules.constraint_count++];
    **own = (pannier_constraint){.items = exact->items};
    return exact;
}

static void add_entry(pannier_constraint *own, exact_constraint *exact, size_t item,
                      pn_wide coefficient) {
    exact->items[own->count] = item;
    exact->coefficients[own->count++] = coefficient;
}

/* Around the witness's total. */
static void draw_limits(const drawing *d, pannier_constraint *own, exact_constraint *exact) {
    pn_wide total = 0;
    pn_wide spread = 0;
    for (size_t k = 0; k < own->count; k++) {
        total += exact->coefficients[k] * d->witness[exact->items[k]];
        spread = chance(d->seed, 3) ? pn_abs(exact->coefficients[k]) : spread;
    }
    int64_t kind = draw(d->seed, 0, 7);
    int64_t least = d->strict ? 0 : -1;
    own->flags = kind < 4 ? PANNIER_MAX : kind < 6 ? PANNIER_MIN : PANNIER_MIN | PANNIER_MAX;
    exact->min =
        total - (kind == 7 ? 0 : spread * draw(d->seed, 0, 4) / 2 + draw(d->seed, least, 1));
    exact->max =
        total + (kind == 7 ? 0 : spread * draw(d->seed, 0, 4) / 2 + draw(d->seed, least, 1));
}

/* Sets a limit to the nearest that its field holds. */
static pannier_number state_limit(const pannier_constraint *own, pn_wide *limit, int exponent) {
    if (own->real_coefficients) {
        double real = (double)*limit;
        *limit = (pn_wide)real;
        return (pannier_number){.real = ldexp(real, exponent)};
    }
    int64_t digits = pn_clamp(*limit, INT64_MIN, INT64_MAX);
    *limit = digits;
    return own->decimal_coefficients
               ? (pannier_number){.decimal = {.digits = digits, .exponent = exponent}}
               : (pannier_number){.whole = digits};
}

static void state_limits(pannier_constraint *own, exact_constraint *exact, int exponent) {
    if (own->flags & PANNIER_MIN)
        own->min = state_limit(own, &exact->min, exponent);
    if (own->flags & PANNIER_MAX)
        own->max = state_limit(own, &exact->max, exponent);
}

/* As whole numbers, or scaled, as decimals or doubles that need no rounding. */
static void state_exactly(const drawing *d, pannier_constraint *own, exact_constraint *exact) {
    bool ones = true;
    bool small = true;
    int exponent = (int)draw(d->seed, -4, 0);
    for (size_t k = 0; k < own->count; k++) {
        int64_t whole = exact->wholes[k] = (int64_t)exact->coefficients[k];
        exact->reals[k] = ldexp((double)whole, exponent);
        exact->decimals[k] = whole % 10 ? (pannier_decimal){whole, exponent}
                                        : (pannier_decimal){whole / 10, exponent + 1};
        ones &= whole == 1;
        small &= pn_abs(whole) < INT64_C(1) << 40;
    }
    int64_t type = small ? draw(d->seed, 0, 7) : 2;
    own->real_coefficients = type == 0 ? exact->reals : NULL;
    own->decimal_coefficients = type == 1 ? exact->decimals : NULL;
    own->coefficients = type == 2 || (type > 2 && !ones) ? exact->wholes : NULL;
    state_limits(own, exact, exponent);
}

/* Doubles with all their digits, and too far apart in size for 63 bits. */
static void add_rounded_constraint(const drawing *d) {
    static const double reals[] = {0.1, 0.2, 0.3, 1.0 / 3, 0.7, 1, 1000, 1000.1, 4096};
    pannier_constraint *own = NULL;
    exact_constraint *exact = new_constraint(d, &own);
    bool negative = chance(d->seed, 2);
    for (size_t i = 0; i < d->r->c.n; i++) {
        double real = reals[draw(d->seed, 0, 8)] * (negative && chance(d->seed, 3) ? -1 : 1);
        exact->reals[own->count] = real;
        if (!chance(d->seed, 4))
            add_entry(own, exact, i, (pn_wide)ldexp(real, FINE_BITS));
    }
    own->real_coefficients = exact->reals;
    draw_limits(d, own, exact);
    state_limits(own, exact, -FINE_BITS);
    d->r->rounded = true;
}

/* A quota, a budget or a share. It may list an item twice, every item or none. */
static void add_constraint(const drawing *d, bool budget) {
    pannier_constraint *own = NULL;
    exact_constraint *exact = new_constraint(d, &own);
    int64_t kind = draw(d->seed, 0, 9);
    int64_t range = kind == 0 ? INT64_C(1) << 62 : INT64_C(1) << draw(d->seed, 1, 8);
    bool negative = chance(d->seed, budget ? 6 : 2);
    bool repeats = kind > 0 && chance(d->seed, 6);
    int64_t share = budget ? draw(d->seed, 7, 10) : draw(d->seed, 0, 8);
    for (size_t i = 0; i < d->r->c.n; i++) {
        int64_t coefficient = kind > 6    ? 1
                              : kind == 6 ? draw(d->seed, negative ? -1 : 1, 1)
                                          : draw(d->seed, negative ? -range / 2 : 0, range);
        if (draw(d->seed, 0, 7) < share)
            add_entry(own, exact, repeats ? any_item(d) : i, coefficient);
    }
    draw_limits(d, own, exact);
    state_exactly(d, own, exact);
}

/* Sets of items with none in common, each with a quota, which is often one. */
static void add_partition(const drawing *d) {
    int64_t sets = draw(d->seed, 1, 4);
    int64_t kind = draw(d->seed, 0, 3);
    int64_t labels[RULE_ITEMS] = {0};
    for (size_t i = 0; i < d->r->c.n; i++)
        labels[i] = draw(d->seed, -(kind % 2), sets - 1);
    for (int64_t set = 0; set < sets; set++) {
        pannier_constraint *own = NULL;
        exact_constraint *exact = new_constraint(d, &own);
        for (size_t i = 0; i < d->r->c.n; i++)
            if (labels[i] == set)
                add_entry(own, exact, i, 1);
        draw_limits(d, own, exact);
        if (kind < 3) {
            own->flags = kind == 0 ? PANNIER_MIN | PANNIER_MAX : PANNIER_MAX;
            exact->min = exact->max = 1;
        }
        state_exactly(d, own, exact);
    }
}

static void add_pair(const drawing *d, bool need, pannier_pair pair) {
    rule_case *r = d->r;
    size_t *count = need ? &r->rules.need_count : &r->rules.conflict_count;
    bool broken = d->witness[pair.first] > 0 && (d->witness[pair.second] > 0) != need;
    if (*count < MOST_PAIRS && !(broken && d->strict))
        (need ? r->needs : r->conflicts)[(*count)++] = pair;
}

/* Any graph, a path that may close into a cycle, or a clique. */
static void add_pairs(const drawing *d, bool need) {
    int64_t kind = draw(d->seed, 0, 3);
    size_t length = (size_t)draw(d->seed, 1, kind == 0 ? 4 : (int64_t)d->r->c.n + 1);
    size_t items[RULE_ITEMS];
    for (size_t k = 0; k < length; k++)
        items[k] = any_item(d);
    for (size_t k = 0; k < length; k++) {
        for (size_t earlier = 0; earlier < k && kind == 0; earlier++)
            add_pair(d, need, (pannier_pair){items[k], items[earlier]});
        if (kind == 1 && (k + 1 < length || chance(d->seed, 2)))
            add_pair(d, need, (pannier_pair){items[k], items[(k + 1) % length]});
        if (kind > 1)
            add_pair(d, need, (pannier_pair){items[k], any_item(d)});
    }
}

/* One kind alone is often what some other option would state. */
static void add_one_kind(const drawing *d) {
    int64_t kind = draw(d->seed, 0, 4);
    for (int64_t k = kind < 2 ? draw(d->seed, 1, 1 + 2 * kind) : 0; k > 0; k--)
        add_constraint(d, true);
    if (kind == 2)
        add_partition(d);
    if (kind > 2 && d->r->c.n > 0)
        add_pairs(d, kind == 3);
}

static void add_mix(const drawing *d) {
    for (int64_t k = draw(d->seed, 0, chance(d->seed, 4) ? 7 : 2); k > 0; k--)
        add_constraint(d, chance(d->seed, 4));
    if (chance(d->seed, 4))
        add_partition(d);
    if (chance(d->seed, 8))
        add_rounded_constraint(d);
    for (int k = 0; k < 4 && d->r->c.n > 0; k++)
        if (chance(d->seed, 3))
            add_pairs(d, k % 2);
}

void add_linear_rules(uint64_t *seed, rule_case *r) {
    drawing d = {.seed = seed, .r = r, .strict = !chance(seed, 4)};
    each_selection(r, sample, &d);
    r->rules.constraints = r->constraints;
    r->rules.needs = r->needs;
    r->rules.conflicts = r->conflicts;
    if (chance(seed, 3))
        add_one_kind(&d);
    else
        add_mix(&d);
    if (chance(seed, r->rules.best > 1 ? 2 : 10)) {
        r->rules.differ_by = (size_t)draw(seed, 1, 5);
        r->rules.best = r->rules.best > 1 || chance(seed, 4) ? r->rules.best : 4;
    }
}

/* Leaves a plain problem, or one with no capacity, apart from its counts and its signs. */
static void loosen(uint64_t *seed, rule_case *r) {
    r->rules.flags &= PANNIER_MINIMIZE | PANNIER_ALLOW_NEGATIVE;
    r->rules = (pannier_rules){sizeof r->rules, .flags = r->rules.flags, .best = r->rules.best};
    pn_wide size = 0;
    for (size_t i = 0; i < r->c.n; i++)
        size += pn_abs(r->c.weights[i]) * r->counts[i];
    r->problem.capacity = pn_clamp(size * draw(seed, 1, 8) / 8, 0, INT64_MAX);
    r->rules.flags |= size <= INT64_MAX && chance(seed, 3) ? PANNIER_NO_CAPACITY : 0;
}

void make_linear_case(uint64_t *seed, rule_case *r) {
    do
        make_rule_case(seed, r);
    while (!r->tiny);
    for (size_t i = 1; i < r->c.n && chance(seed, 2); i++) { /* alike but for the linear rules */
        r->c.values[i] = r->c.values[0] = pn_clamp(r->c.values[0], -1000, 1000);
        r->c.weights[i] = r->c.weights[0] = pn_clamp(r->c.weights[0], -1000, 1000);
    }
    if (chance(seed, 2))
        loosen(seed, r);
    add_linear_rules(seed, r);
}

const char *check_linear_seed(uint64_t seed, int threads) {
    return check_made_case(make_linear_case, seed, threads);
}
