/* Bounds each item's copies by the constraints' activities, in a few rounds. */
#include "api/bound_tightening.h"

#include "api/infeasibility.h"
#include "api/linear_bounds.h"
#include "api/model_columns.h"

/* With counts, a limit on some items may give others one. Later rounds seldom gain anything,
 * unless linear rules pass a need along a chain of unlimited items. */
enum { ROUNDS_WITH_COUNTS = 4, ROUNDS_WHILE_UNLIMITED = 64 };

/* An activity this large may stand for an unlimited one (pn_find_span). */
static const pn_wide UNLIMITED_ACTIVITY = (pn_wide)1 << 94;

/* One side of a constraint as sum a[j] x[j] <= b, where a[j] is `sign` times an amount. */
typedef struct constraint_side {
    const int64_t *amounts[2]; /* rounded so that a[j] is least, and greatest */
    int sign;
    bool all_fit;   /* no assignment of a group uses up the slack */
    pn_wide slack;  /* b less the least activity */
    pn_wide excess; /* the greatest activity less b */
} constraint_side;

typedef struct tightening {
    pn_index_map *map;
    constraint_side sides[2 * PN_MOST_CONSTRAINTS]; /* those that some selection would break */
    size_t side_count;
    pn_linear_bounds linear; /* its arrays are NULL if there are no linear rules */
    atomic_bool changed;
} tightening;

static void add_side(tightening *state, const pn_model_column *column, int side,
                     pn_wide outward_limit, pn_wide inward_limit) {
    bool low = side == PN_LOW;
    int sign = low ? -1 : 1;
    pn_wide least = low ? -column->spans[1].greatest : column->spans[0].least;
    pn_wide greatest = low ? -column->spans[0].least : column->spans[1].greatest;
    pn_wide slack = sign * outward_limit - least;
    pn_wide excess = greatest - sign * inward_limit;
    if (pn_abs(outward_limit) < PN_INFINITY && excess > 0)
        state->sides[state->side_count++] =
            (constraint_side){.amounts = {column->amounts[low], column->amounts[!low]},
                              .sign = sign,
                              .all_fit = slack >= column->spans[low].widest,
                              .slack = slack,
                              .excess = excess};
}

static void list_sides(tightening *state) {
    const pn_index_map *map = state->map;
    const pn_input *input = map->input;
    pn_model_column copies = {.spans = {map->count_span, map->count_span}};
    state->side_count = 0;
    for (size_t i = 0; i < input->capacities; i++)
        for (int side = PN_LOW; side <= PN_HIGH; side++)
            add_side(state, &map->weights[i], side,
                     pn_scaled_limit(&input->weights[i], side, false),
                     pn_scaled_limit(&input->weights[i], side, true));
    if (input->rules.min_items > 0)
        add_side(state, &copies, PN_LOW, input->rules.min_items, input->rules.min_items);
    if (input->rules.max_items < PANNIER_UNLIMITED)
        add_side(state, &copies, PN_HIGH, input->rules.max_items, input->rules.max_items);
}

static void limit_copies(tightening *state, size_t item, pn_wide copies) {
    if (copies >= pn_most(&state->map->model, item))
        return;
    if (copies <= 0)
        state->map->dropped[item] = true;
    else
        state->map->most[item] = (int64_t)copies;
    atomic_store_explicit(&state->changed, true, memory_order_relaxed);
}

static bool is_unprofitable(const pn_index_map *map, size_t item) {
    return !pn_is_profitable(map->input, pn_position(map, item));
}

static bool has_unprofitable(const pn_index_map *map, size_t group) {
    bool found = false;
    for (size_t j = map->starts[group]; j < map->starts[group + 1]; j++)
        found |= is_unprofitable(map, j);
    return found;
}

/* With room = b - the least activity of the other groups,  x[j] <= floor(room / a[j]). */
static void limit_by_room(tightening *state, size_t group, const constraint_side *side,
                          pn_wide room) {
    const pn_model *model = &state->map->model;
    if (room >= UNLIMITED_ACTIVITY)
        return;
    for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        pn_wide amount = (pn_wide)side->sign * pn_amount(side->amounts[0], j);
        if (amount > 0 && amount * pn_most(model, j) > room)
            limit_copies(state, j, room / amount);
    }
}

/* The copies beyond which neither a linear rule nor differ_by gains by another. Under differ_by any
 * item may be taken just to differ. */
static int64_t linear_need(const tightening *state, size_t item) {
    const int64_t *needs = state->linear.needs;
    return pn_max(needs ? needs[pn_position(state->map, item)] : 0,
                  state->map->input->rules.differ_by > 0);
}

/* With excess = the greatest activity of the other groups - b, an item of negative a[j] meets that
 * side with ceil(excess / -a[j]) copies, whatever the others do. If it has no profit, a selection
 * with more than any side needs is as good with one fewer. So the K best have
 *     x[j] <= the greatest such need + K - 1.
 * Under differ_by, no two ranks differ only in their copies, so K is 1 here. */
static void limit_by_need(tightening *state, size_t group, const pn_wide *excesses) {
    const pn_model *model = &state->map->model;
    const pannier_rules *rules = &state->map->input->rules;
    pn_wide spare = rules->differ_by > 0 ? 0 : rules->best - 1;
    for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        if (!is_unprofitable(state->map, j))
            continue;
        pn_wide need = pn_max(model->exactly_one[group], linear_need(state, j));
        for (size_t i = 0; i < state->side_count; i++) {
            const constraint_side *side = &state->sides[i];
            pn_wide relief = -(pn_wide)side->sign * pn_amount(side->amounts[1], j);
            bool helps = (pn_wide)side->sign * pn_amount(side->amounts[0], j) < 0;
            if (helps && excesses[i] > 0)
                need = pn_max_wide(need, relief > 0 && excesses[i] < UNLIMITED_ACTIVITY
                                             ? (excesses[i] - 1) / relief + 1
                                             : PN_INFINITY);
        }
        limit_copies(state, j, need + spare);
    }
}

static void tighten_block(void *context, pn_block block) {
    tightening *state = context;
    const pn_model *model = &state->map->model;
    pn_wide rooms[2 * PN_MOST_CONSTRAINTS] = {0};
    pn_wide excesses[2 * PN_MOST_CONSTRAINTS] = {0};
    bool all_fit = !model->most;
    for (size_t i = 0; i < state->side_count; i++)
        all_fit &= state->sides[i].all_fit;
    for (size_t group = block.from; group < block.to; group++) {
        bool by_need =
            model->most || (!model->exactly_one[group] && state->map->input->rules.best == 1 &&
                            has_unprofitable(state->map, group));
        if (all_fit && !by_need)
            continue;
        for (size_t i = 0; i < state->side_count; i++) {
            const constraint_side *side = &state->sides[i];
            pn_span least = pn_span_of_group(model, side->amounts[0], group);
            pn_span most = side->amounts[1] == side->amounts[0]
                               ? least
                               : pn_span_of_group(model, side->amounts[1], group);
            rooms[i] = side->slack + (side->sign > 0 ? least.least : -least.greatest);
            excesses[i] = side->excess - (side->sign > 0 ? most.greatest : -most.least);
        }
        for (size_t i = 0; i < state->side_count; i++)
            limit_by_room(state, group, &state->sides[i], rooms[i]);
        if (by_need)
            limit_by_need(state, group, excesses);
    }
}

static void apply_linear_bounds(void *context, pn_block block) {
    tightening *state = context;
    for (size_t j = block.from; j < block.to; j++)
        limit_copies(state, j, state->linear.most[pn_position(state->map, j)]);
}

static bool is_unlimited(const pn_index_map *map, size_t item) {
    return pn_most(&map->model, item) == PANNIER_UNLIMITED;
}

/* Unlimited items of both signs can cancel out: |w[k]| copies of j against |w[j]| copies of k. If
 * none has a profit, a selection is as good without those. So in the K best, all items of one sign
 * have fewer than  few = K max |w| + min_items + max need + 1  copies, where the needs are those of
 * the linear rules, and those of the other sign
 *     x[j] <= few + (the limits + the other items' weights + their number * few max |w|) / |w[j]|.
 */
static bool limit_cancelling_items(const tightening *state) {
    pn_index_map *map = state->map;
    pn_input *input = map->input;
    const pn_scaled *weight = input->weights;
    const int64_t *weights = map->weights[0].amounts[0];
    pn_wide finite = pn_abs(pn_scaled_limit(weight, PN_LOW, false)) +
                     pn_abs(pn_scaled_limit(weight, PN_HIGH, false));
    pn_wide heaviest = 0;
    pn_wide unlimited = 0;
    int64_t need = 0;
    for (size_t j = 0; j < map->model.n; j++) {
        if (!is_unlimited(map, j)) {
            finite = pn_min_wide(finite + pn_abs(weights[j]) * map->most[j], PN_INFINITY);
            continue;
        }
        if (!is_unprofitable(map, j) || input->capacities > 1 || weight->unit.rounded ||
            weights[j] == 0 || linear_need(state, j) == PANNIER_UNLIMITED)
            return pn_refuse(input, PANNIER_ERROR_UNBOUNDED,
                             "its count is unlimited, and the rules set no limit on it",
                             pn_position(map, j));
        heaviest = pn_max_wide(heaviest, pn_abs(weights[j]));
        need = pn_max(need, linear_need(state, j));
        unlimited++;
    }
    pn_wide few =
        pn_min_wide(heaviest * input->rules.best + input->rules.min_items + need + 1, INT64_MAX);
    pn_wide total = finite + unlimited * pn_min_wide(few * heaviest, UNLIMITED_ACTIVITY);
    for (size_t j = 0; j < map->model.n; j++)
        if (is_unlimited(map, j))
            map->most[j] = pn_clamp(few + total / pn_abs(weights[j]), 1, INT64_MAX - 1);
    return unlimited == 0 || pn_convert_weights(map);
}

static int most_rounds(const tightening *state) {
    return state->linear.has_unlimited ? ROUNDS_WHILE_UNLIMITED
           : state->map->most          ? ROUNDS_WITH_COUNTS
                                       : 1;
}

static bool run_round(tightening *state, bool linear) {
    pn_index_map *map = state->map;
    state->changed = false;
    list_sides(state);
    if (!pn_check_spans(map) || (linear && !pn_find_linear_bounds(&state->linear)) ||
        !pn_pass_groups(&map->model, tighten_block, state) ||
        (linear && !pn_pass(map->model.run, map->model.n, apply_linear_bounds, state)))
        return false;
    return !state->changed ||
           (pn_remove_dropped(map, "it is required, but the other rules leave no room for it",
                              "the other rules leave no room for any of its items") &&
            pn_convert_weights(map));
}

/* The items that are left may allow finer units. And the first units took an unlimited item to stop
 * at the limits on its weight, which a linear rule may take it far past. */
static bool tighten(tightening *state, bool linear) {
    pn_index_map *map = state->map;
    size_t items = map->model.n;
    if (!pn_begin_dropping(map) || !pn_choose_weight_units(map) || !pn_convert_weights(map))
        return false;
    for (int round = 0; round < most_rounds(state) && state->changed; round++)
        if (!run_round(state, linear))
            return false;
    if (((map->model.n < items && pn_is_rounded(map->input)) || (linear && map->most)) &&
        !(pn_choose_weight_units(map) && pn_convert_weights(map)))
        return false;
    return (!map->most || limit_cancelling_items(state)) && pn_check_spans(map) &&
           (!map->input->units || pn_choose_constraint_units(&state->linear));
}

bool pn_tighten_counts(pn_index_map *map) {
    tightening state = {.map = map, .linear.map = map, .changed = true};
    bool linear = pn_rule_count(&map->input->rules) > 0;
    bool done = tighten(&state, linear);
    if (linear)
        pn_linear_bounds_end(&state.linear);
    return done;
}
