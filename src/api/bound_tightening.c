/* Bounds each item's copies by the capacities and the other rules. */
#include "api/bound_tightening.h"

#include "api/infeasibility.h"
#include "api/model_columns.h"

/* One side of a constraint, turned round if need be so that it is a high one. */
typedef struct side {
    const int64_t *amounts[2]; /* rounded to seem least, and most */
    int sign;
    pn_wide room;   /* above the least that the groups can total */
    bool roomy;     /* every pick fits in that */
    pn_wide excess; /* of the most that they can total */
} side;

typedef struct clipper {
    pn_index_map *map;
    side sides[2 * PN_MOST_CONSTRAINTS];
    size_t count;
    atomic_bool changed;
} clipper;

/* A total this large may stand for an unlimited one. */
static const pn_wide VAST = (pn_wide)1 << 94;

static void add_side(clipper *k, const pn_rounded *column, int sign, pn_wide perhaps,
                     pn_wide surely) {
    bool low = sign < 0;
    pn_wide least = low ? -column->spans[1].greatest : column->spans[0].least;
    pn_wide greatest = low ? -column->spans[0].least : column->spans[1].greatest;
    if (pn_abs(perhaps) < PN_INFINITY && greatest > sign * surely)
        k->sides[k->count++] = (side){{column->amounts[low], column->amounts[!low]},
                                      sign,
                                      sign * perhaps - least,
                                      sign * perhaps - least >= column->spans[low].widest,
                                      greatest - sign * surely};
}

static void list_sides(clipper *k) {
    const pn_index_map *map = k->map;
    const pn_input *input = map->input;
    pn_rounded count = {.spans = {map->count_span, map->count_span}};
    k->count = 0;
    for (size_t r = 0; r < input->capacities; r++)
        for (int end = PN_LOW; end <= PN_HIGH; end++)
            add_side(k, &map->weights[r], end == PN_LOW ? -1 : 1,
                     pn_scaled_limit(&input->weights[r], end, false),
                     pn_scaled_limit(&input->weights[r], end, true));
    if (input->rules.min_items > 0)
        add_side(k, &count, -1, input->rules.min_items, input->rules.min_items);
    if (input->rules.max_items < PANNIER_UNLIMITED)
        add_side(k, &count, 1, input->rules.max_items, input->rules.max_items);
}

static void limit_to(clipper *k, size_t item, pn_wide copies) {
    if (copies >= pn_most(&k->map->model, item))
        return;
    if (copies <= 0)
        k->map->dropped[item] = true;
    else
        k->map->most[item] = (int64_t)copies;
    atomic_store_explicit(&k->changed, true, memory_order_relaxed);
}

static inline bool is_worthless(const pn_index_map *map, size_t item) {
    const pn_scaled *value = &map->input->value;
    int64_t digits = pn_column_number(&value->column, pn_position(map, item)).digits;
    return value->sign > 0 ? digits <= 0 : digits >= 0;
}

static bool has_worthless(const pn_index_map *map, size_t group) {
    bool found = false;
    for (size_t i = map->starts[group]; i < map->starts[group + 1]; i++)
        found |= is_worthless(map, i);
    return found;
}

/* What the other groups leave at most. */
static void clip_to_room(clipper *k, size_t group, const side *own, pn_wide room) {
    const pn_model *model = &k->map->model;
    for (size_t i = model->starts[group]; i < model->starts[group + 1] && room < VAST; i++) {
        pn_wide amount = (pn_wide)own->sign * pn_amount(own->amounts[0], i);
        if (amount > 0 && amount * pn_most(model, i) > room)
            limit_to(k, i, room / amount);
    }
}

/* Beyond the copies that meet every side whatever the other groups do, one fewer is as good. Each
 * runner-up may have one more. */
static void clip_to_use(clipper *k, size_t group, const pn_wide *excesses) {
    const pn_model *model = &k->map->model;
    const pn_input *input = k->map->input;
    for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
        if (!is_worthless(k->map, i))
            continue;
        pn_wide need = model->exactly_one[group];
        for (size_t s = 0; s < k->count; s++) {
            pn_wide relief = -(pn_wide)k->sides[s].sign * pn_amount(k->sides[s].amounts[1], i);
            bool helps = (pn_wide)k->sides[s].sign * pn_amount(k->sides[s].amounts[0], i) < 0;
            if (helps && excesses[s] > 0)
                need = pn_max_wide(need, relief > 0 && excesses[s] < VAST
                                             ? (excesses[s] - 1) / relief + 1
                                             : PN_INFINITY);
        }
        limit_to(k, i, need + (pn_wide)input->rules.best - 1);
    }
}

static void clip_block(void *context, pn_block block) {
    clipper *k = context;
    const pn_model *model = &k->map->model;
    pn_wide rooms[2 * PN_MOST_CONSTRAINTS] = {0};
    pn_wide excesses[2 * PN_MOST_CONSTRAINTS] = {0};
    bool roomy = !model->most;
    for (size_t s = 0; s < k->count; s++)
        roomy &= k->sides[s].roomy;
    for (size_t group = block.from; group < block.to; group++) {
        bool useless =
            model->most || (!model->exactly_one[group] && k->map->input->rules.best == 1 &&
                            has_worthless(k->map, group));
        if (roomy && !useless)
            continue;
        for (size_t s = 0; s < k->count; s++) {
            const side *own = &k->sides[s];
            pn_span least = pn_span_of_group(model, own->amounts[0], group);
            pn_span most = own->amounts[1] == own->amounts[0]
                               ? least
                               : pn_span_of_group(model, own->amounts[1], group);
            rooms[s] = own->room + (own->sign > 0 ? least.least : -least.greatest);
            excesses[s] = own->excess - (own->sign > 0 ? most.greatest : -most.least);
        }
        for (size_t s = 0; s < k->count; s++)
            clip_to_room(k, group, &k->sides[s], rooms[s]);
        if (useless)
            clip_to_use(k, group, excesses);
    }
}

static bool is_unlimited(const pn_index_map *map, size_t item) {
    return pn_most(&map->model, item) == PANNIER_UNLIMITED;
}

/* Unlimited items of both signs can cancel out. If none has any value, a best selection does not
 * have so many of one of each sign that some cancel, and that limits both. */
static bool limit_cancelling(pn_index_map *map) {
    const pn_input *input = map->input;
    const pn_scaled *scaled = input->weights;
    const int64_t *weights = map->weights[0].amounts[0];
    pn_wide finite = pn_abs(pn_scaled_limit(scaled, PN_LOW, false)) +
                     pn_abs(pn_scaled_limit(scaled, PN_HIGH, false));
    pn_wide heaviest = 0;
    pn_wide unlimited = 0;
    for (size_t i = 0; i < map->model.n; i++) {
        size_t position = pn_position(map, i);
        if (!is_unlimited(map, i)) {
            finite = pn_min_wide(finite + pn_abs(weights[i]) * map->most[i], PN_INFINITY);
            continue;
        }
        if (!is_worthless(map, i) || input->capacities > 1 || scaled->unit.rounded ||
            weights[i] == 0)
            return pn_refuse(map->setback, PANNIER_ERROR_UNBOUNDED,
                             "its count is unlimited, and the rules set no limit on it", position);
        heaviest = pn_max_wide(heaviest, pn_abs(weights[i]));
        unlimited++;
    }
    pn_wide few = pn_min_wide(heaviest * input->rules.best + input->rules.min_items + 1, INT64_MAX);
    pn_wide total = finite + unlimited * pn_min_wide(few * heaviest, VAST);
    for (size_t i = 0; i < map->model.n; i++)
        if (is_unlimited(map, i))
            map->most[i] = pn_clamp(few + total / pn_abs(weights[i]), 1, INT64_MAX - 1);
    return unlimited == 0 || pn_convert_weights(map);
}

/* With counts, a limit on some items may give others one, so there are a few rounds. */
bool pn_tighten_counts(pn_index_map *map) {
    clipper k = {map, .changed = true};
    size_t items = map->model.n;
    if (!pn_choose_weight_units(map) || !pn_convert_weights(map))
        return false;
    for (int round = 0; round < (map->most ? 4 : 1) && k.changed; round++) {
        k.changed = false;
        list_sides(&k);
        if (!pn_check_spans(map) || !pn_pass_groups(&map->model, clip_block, &k))
            return false;
        if (k.changed &&
            !(pn_remove_dropped(map, "it is required, but the other rules leave no room for it",
                                "the other rules leave no room for any of its items") &&
              pn_convert_weights(map)))
            return false;
    }
    if (map->model.n < items &&
        pn_is_rounded(map->input) && /* what is left may allow finer units */
        !(pn_choose_weight_units(map) && pn_convert_weights(map)))
        return false;
    return (!map->most || limit_cancelling(map)) && pn_check_spans(map);
}
