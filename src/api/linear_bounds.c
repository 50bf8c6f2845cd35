/* Chooses the constraints' units, propagates the rules from a worklist, and finds the needs. */
#include "api/linear_bounds.h"

#include "api/units.h"
#include "runtime/workspace.h"

enum {
    LENGTHS = 32,   /* lists of waiting rules, by the bits of their number of entries */
    MOST_PASSES = 8 /* the worklist reads the entries no more often than this, on average */
};

#define NOT_WAITING UINT32_MAX
#define END_OF_LIST (UINT32_MAX - 1)

/* Stands for any greater term. Those of one constraint still add up within 128 bits. */
static const pn_wide VAST = (pn_wide)1 << 95;

static bool load_copies(pn_linear_bounds *bounds) {
    const pn_index_map *map = bounds->map;
    const pn_input *input = map->input;
    if ((!bounds->most && !PN_NEW(input->run, bounds->most, input->n)) ||
        !pn_clear(input->run, bounds->most, input->n * sizeof *bounds->most))
        return false;
    bounds->has_unlimited = false;
    for (size_t j = 0; j < map->model.n; j++) {
        bounds->most[pn_position(map, j)] = pn_most(&map->model, j);
        bounds->has_unlimited |= pn_most(&map->model, j) == PANNIER_UNLIMITED;
    }
    return true;
}

typedef struct listed_copies {
    const size_t *items;
    const int64_t *most;
} listed_copies;

static int64_t copies_at_place(const void *context, size_t place) {
    const listed_copies *listed = context;
    return listed->most[listed->items[place]];
}

static bool choose_unit(const pn_linear_bounds *bounds, size_t rule) {
    pn_input *input = bounds->map->input;
    const pannier_constraint *own = &input->rules.constraints[rule];
    pn_scaled scaled = pn_read_constraint(own);
    listed_copies listed = {.items = own->items, .most = bounds->most};
    bool done = true;
    if (!pn_is_whole(own)) {
        for (size_t k = 0; k < own->count; k++)
            scaled.negative |= pn_sign_at(&scaled.column, k) < 0;
        done = pn_choose_unit(
            input, &scaled,
            (pn_candidates){.n = own->count, .copies = copies_at_place, .context = &listed});
    }
    input->units[rule] = scaled.unit;
    return done;
}

bool pn_choose_constraint_units(pn_linear_bounds *bounds) {
    pn_input *input = bounds->map->input;
    const pannier_rules *rules = &input->rules;
    size_t whole = 0;
    while (whole < rules->constraint_count && pn_is_whole(&rules->constraints[whole]))
        whole++;
    if (!load_copies(bounds))
        return false;
    if (whole == rules->constraint_count)
        return true;
    if (!input->units && !PN_NEW(input->run, input->units, rules->constraint_count))
        return false;
    input->rounds_constraints = false;
    for (size_t rule = 0, read = 0; rule < rules->constraint_count; rule++) {
        if (pn_stopped_after(input->run, &read, rules->constraints[rule].count) ||
            !choose_unit(bounds, rule))
            return false;
        input->rounds_constraints |= input->units[rule].rounded != 0;
    }
    return true;
}

/* The shortest waiting rule goes first, so that a long one is read again only once the short ones
 * have settled. */
typedef struct propagation {
    pn_linear_bounds *bounds;
    pn_input *input;
    uint32_t *next; /* for each rule, in its list; NULL unless rules are read again */
    uint32_t firsts[LENGTHS];
    bool narrowed;
} propagation;

static void enlist(propagation *state, uint32_t rule) {
    if (state->next[rule] != NOT_WAITING)
        return;
    uint32_t *first = &state->firsts[pn_bit_length(pn_entry_count(&state->input->rules, rule))];
    state->next[rule] = *first;
    *first = rule;
}

/* END_OF_LIST if none waits. */
static uint32_t take_shortest(propagation *state) {
    for (uint32_t *first = state->firsts; first < state->firsts + LENGTHS; first++) {
        uint32_t rule = *first;
        if (rule == END_OF_LIST)
            continue;
        *first = state->next[rule];
        state->next[rule] = NOT_WAITING;
        return rule;
    }
    return END_OF_LIST;
}

static int64_t least_copies(const propagation *state, size_t position) {
    return pn_marks_of(state->bounds->map, position) & PN_REQUIRED ? 1 : 0;
}

/* Rules such as x < y and y < x would lower a bound one by one, so an item's rules are read again
 * only if it was unlimited or has lost half its copies. */
static void lower_most(propagation *state, size_t position, pn_wide copies) {
    const pn_incidence *incidence = &state->bounds->incidence;
    int64_t before = state->bounds->most[position];
    if (copies >= before)
        return;
    state->bounds->most[position] = (int64_t)copies;
    state->narrowed = true;
    if (state->next && (before == PANNIER_UNLIMITED || copies <= before / 2))
        for (size_t k = incidence->starts[position]; k < incidence->starts[position + 1]; k++)
            enlist(state, incidence->entries[k].rule);
}

/* a[j] in the side's form  sum a[j] x[j] <= b,  for which a min is negated. It is rounded up if
 * `greatest`, and otherwise down. */
static inline pn_wide side_amount(const pn_scaled *scaled, int side, size_t place, bool greatest) {
    return side == PN_HIGH ? pn_coefficient_at(scaled, place, greatest)
                           : -pn_coefficient_at(scaled, place, !greatest);
}

static pn_wide side_limit(const pn_scaled *scaled, int side, bool inward) {
    return (side == PN_HIGH ? 1 : -1) * pn_scaled_limit(scaled, side, inward);
}

/* size * copies, or VAST. */
static inline pn_wide times_copies(pn_wide size, int64_t copies) {
    return copies == PANNIER_UNLIMITED && size > 0 ? VAST : pn_min_wide(size * copies, VAST);
}

/* With slack = b - the least activity, an item of positive a[j] has
 *     x[j] <= its least copies + floor(slack / a[j]).
 * False if the slack is negative. */
static bool propagate_side(propagation *state, const pannier_constraint *own,
                           const pn_scaled *scaled, int side) {
    const int64_t *most = state->bounds->most;
    pn_wide slack = side_limit(scaled, side, false);
    pn_wide widest = 0;
    for (size_t k = 0; k < own->count; k++) {
        pn_wide amount = side_amount(scaled, side, k, false);
        pn_wide all = times_copies(pn_abs(amount), most[own->items[k]]);
        if (amount < 0 && all == VAST)
            return true;
        slack += amount < 0 ? all : -amount * least_copies(state, own->items[k]);
        widest = pn_max_wide(widest, amount > 0 ? all : 0);
    }
    if (slack < 0)
        return false;
    for (size_t k = 0; k < own->count && widest > slack; k++) {
        pn_wide amount = side_amount(scaled, side, k, false);
        if (amount > 0 && amount * most[own->items[k]] > slack)
            lower_most(state, own->items[k], least_copies(state, own->items[k]) + slack / amount);
    }
    return true;
}

static bool rule_out(const propagation *state, const char *cause, size_t item) {
    return pn_rule_out(state->input, PN_CAUSE(cause), item, false);
}

static bool propagate_constraint(propagation *state, size_t rule) {
    const pannier_constraint *own = &state->input->rules.constraints[rule];
    pn_scaled scaled = pn_scaled_constraint(state->input, rule);
    if (scaled.has[PN_LOW] && scaled.has[PN_HIGH] && own->count > 0 &&
        pn_is_below(scaled.limits[PN_HIGH], scaled.limits[PN_LOW], scaled.unit.radix))
        return rule_out(state, "its min is above its max", SIZE_MAX);
    if (scaled.has[PN_HIGH] && !propagate_side(state, own, &scaled, PN_HIGH))
        return rule_out(state, "no choice of the items that can be taken is within its max",
                        SIZE_MAX);
    return !scaled.has[PN_LOW] || propagate_side(state, own, &scaled, PN_LOW) ||
           rule_out(state, "no choice of the items that can be taken reaches its min", SIZE_MAX);
}

static bool leave_out(propagation *state, size_t position, const char *cause) {
    if (least_copies(state, position) > 0)
        return rule_out(state, cause, position);
    lower_most(state, position, 0);
    return true;
}

static bool propagate_rule(propagation *state, size_t rule) {
    const pannier_rules *rules = &state->input->rules;
    if (rule < rules->constraint_count)
        return propagate_constraint(state, rule);
    pannier_pair pair = pn_pair_at(rules, rule);
    if (pn_is_need(rules, rule))
        return state->bounds->most[pair.second] > 0 ||
               leave_out(state, pair.first, "it is required, but needs one that cannot be taken");
    if (pair.first == pair.second)
        return leave_out(state, pair.first, "it is required, but conflicts with itself");
    const char *both = "it is required, and so is one that it conflicts with";
    return (least_copies(state, pair.second) == 0 || leave_out(state, pair.first, both)) &&
           (least_copies(state, pair.first) == 0 || leave_out(state, pair.second, both));
}

static bool run_worklist(propagation *state) {
    pn_input *input = state->input;
    size_t count = pn_rule_count(&input->rules);
    size_t most_read = MOST_PASSES * (input->entries + count);
    for (size_t length = 0; length < LENGTHS; length++)
        state->firsts[length] = END_OF_LIST;
    for (size_t rule = count; rule-- > 0;) {
        state->next[rule] = NOT_WAITING;
        enlist(state, (uint32_t)rule);
    }
    for (size_t read = 0, rule; read < most_read && (rule = take_shortest(state)) != END_OF_LIST;) {
        if (pn_stopped_after(input->run, &read, pn_entry_count(&input->rules, rule)))
            return false;
        if (!propagate_rule(state, rule))
            return pn_blame_rule(input, rule);
    }
    return true;
}

/* Reads every rule once, and then again from the worklist if that has lowered a bound. Where no
 * item has a count, the worklist is skipped, and further consequences are left to the search. */
static bool propagate(pn_linear_bounds *bounds) {
    pn_input *input = bounds->map->input;
    size_t count = pn_rule_count(&input->rules);
    propagation state = {.bounds = bounds, .input = input};
    for (size_t rule = 0, read = 0; rule < count; rule++) {
        if (pn_stopped_after(input->run, &read, pn_entry_count(&input->rules, rule)))
            return false;
        if (!propagate_rule(&state, rule))
            return pn_blame_rule(input, rule);
    }
    bounds->map->narrowed |= state.narrowed;
    if (!state.narrowed || !input->counts)
        return true;
    bool done = (bounds->incidence.starts || pn_incidence_begin(input, &bounds->incidence)) &&
                PN_NEW(input->run, state.next, count) && run_worklist(&state);
    PN_DELETE(input->run, state.next, count);
    return done;
}

/* With excess = the greatest activity - b, an item of negative a[j] meets the side with
 * ceil(excess / -a[j]) copies, whatever the others do. Profitable items are skipped, since their
 * copies are wanted anyway. */
static void raise_needs(const pn_linear_bounds *bounds, const pannier_constraint *own,
                        const pn_scaled *scaled, int side) {
    pn_wide excess = -side_limit(scaled, side, true);
    bool locks = false;
    for (size_t k = 0; k < own->count; k++) {
        excess += times_copies(pn_max_wide(side_amount(scaled, side, k, true), 0),
                               bounds->most[own->items[k]]);
        locks |= side_amount(scaled, side, k, false) < 0;
    }
    for (size_t k = 0; k < own->count && locks && excess > 0; k++) {
        int64_t *need = &bounds->needs[own->items[k]];
        if (side_amount(scaled, side, k, false) >= 0 ||
            pn_is_profitable(bounds->map->input, own->items[k]))
            continue;
        pn_wide relief = -side_amount(scaled, side, k, true);
        *need = relief > 0 && excess < VAST / 2
                    ? pn_clamp((excess - 1) / relief + 1, *need, PANNIER_UNLIMITED)
                    : PANNIER_UNLIMITED;
    }
}

static bool find_needs(pn_linear_bounds *bounds) {
    const pn_input *input = bounds->map->input;
    const pannier_rules *rules = &input->rules;
    if ((!bounds->needs && !PN_NEW(input->run, bounds->needs, input->n)) ||
        !pn_clear(input->run, bounds->needs, input->n * sizeof *bounds->needs))
        return false;
    for (size_t k = 0; k < rules->need_count; k++)
        bounds->needs[rules->needs[k].second] = 1;
    for (size_t rule = 0, read = 0; rule < rules->constraint_count; rule++) {
        pn_scaled scaled = pn_scaled_constraint(input, rule);
        if (pn_stopped_after(input->run, &read, rules->constraints[rule].count))
            return false;
        for (int side = PN_LOW; side <= PN_HIGH; side++)
            if (scaled.has[side])
                raise_needs(bounds, &rules->constraints[rule], &scaled, side);
    }
    return true;
}

bool pn_find_linear_bounds(pn_linear_bounds *bounds) {
    return pn_choose_constraint_units(bounds) && propagate(bounds) && find_needs(bounds);
}

void pn_linear_bounds_end(pn_linear_bounds *bounds) {
    const pn_input *input = bounds->map->input;
    PN_DELETE(input->run, bounds->most, input->n);
    PN_DELETE(input->run, bounds->needs, input->n);
    pn_incidence_end(input, &bounds->incidence);
}
