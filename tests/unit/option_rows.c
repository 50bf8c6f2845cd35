/* Option rows and their parts, each against brute force: the fathoming test, steps and their
 * chunks, dominance, the join index, the meet in the middle, and recovery by the recursion. */
#include "bound/simplex.h"
#include "dp/halves.h"
#include "dp/join_index.h"
#include "dp/meet_in_the_middle.h"
#include "dp/option_dominance.h"
#include "dp/option_step.h"
#include "dp/recursion.h"
#include "runtime/lifetime.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { GROUPS = 9, GROUP_ITEMS = 3, ITEMS = GROUPS * GROUP_ITEMS, SELECTIONS = 1500, STATES = 40 };

/* What some flips add to the base, with the weight's sign as in the rows. */
typedef struct totals {
    pn_wide weight;
    int64_t count, value;
} totals;

/* One set of a core's flips. */
typedef struct selection {
    pn_assignment assignments[GROUPS]; /* for each stage */
    int64_t costs[GROUPS];             /* likewise */
    int64_t value;                     /* less the base's */
    bool sought;                       /* it is feasible, and reaches the cutoff */
    int offers;
} selection;

/* A random model, its core for a cutoff, and every set of that core's flips. It points into itself,
 * so it is never copied. */
typedef struct instance {
    int64_t values[ITEMS], weights[ITEMS], most[ITEMS];
    uint32_t starts[GROUPS + 1], keys[GROUPS], least_costs[GROUPS];
    uint8_t exactly_one[GROUPS];
    pn_assignment base[GROUPS], feasible[GROUPS];
    pn_model model;
    pn_lagrangian lagrangian;
    pn_core core;
    pn_stage_order order;
    pn_option_completion completions[GROUPS + 1];
    int64_t cutoff; /* less the base's value */
    selection selections[SELECTIONS];
    size_t count;
    pn_parents parents;
    pn_option_row row;
    size_t stages;    /* that the row has taken */
    uint64_t history; /* a hash of the offers, in their order */
} instance;

static instance t;

/* Groups of up to three items, some with copies, for as long as the selections stay few. Small
 * ranges make ties, and large ones make costs that must be rounded. */
static void draw_groups(uint64_t *seed) {
    int64_t range = INT64_C(1) << (draw(seed, 0, 3) ? draw(seed, 1, 7) : draw(seed, 30, 54));
    int64_t noise = draw(seed, 0, 1) ? range : range / 8;
    int64_t lightest = draw(seed, 0, 3) ? 0 : -range;
    int64_t items = draw(seed, 1, GROUP_ITEMS);
    size_t n = 0;
    size_t group = 0;
    for (int64_t selections = 1; group < GROUPS; group++) {
        t.starts[group] = (uint32_t)n;
        t.exactly_one[group] = draw(seed, 0, 3) == 0;
        int64_t assignments = !t.exactly_one[group];
        for (int64_t i = draw(seed, 1, items); i > 0; i--, n++) {
            t.weights[n] = draw(seed, lightest, range);
            t.values[n] = t.weights[n] + draw(seed, -noise, noise);
            assignments += t.most[n] = draw(seed, 0, 3) ? 1 : draw(seed, 2, 13);
        }
        if ((selections *= assignments) > SELECTIONS)
            break;
    }
    t.starts[group] = group < GROUPS ? t.starts[group] : (uint32_t)n;
    t.model = (pn_model){.run = test_run(),
                         .n = t.starts[group],
                         .groups = group,
                         .values = t.values,
                         .most = t.most,
                         .starts = t.starts,
                         .exactly_one = t.exactly_one,
                         .capacities = 1};
    cr_assert(pn_find_span(&t.model, t.values, &t.model.value_span));
}

/* A ceiling, a floor, a window or an equation, which the feasible selection obeys. */
static void draw_constraint(uint64_t *seed, const int64_t *amounts) {
    pn_constraint *own = &t.model.constraints[t.model.constraint_count++];
    pn_wide total = 0;
    for (size_t group = 0; group < t.model.groups; group++)
        total += pn_amount_of(amounts, t.feasible[group]);
    *own = (pn_constraint){.amounts = amounts};
    cr_assert(pn_find_span(&t.model, amounts, &own->span));
    int64_t kind = draw(seed, 0, 4);
    int64_t width = kind == 4 ? 0 : (int64_t)(own->span.size / 16) + 1;
    own->low = kind <= 1 ? -PN_INFINITY : total - draw(seed, 0, width);
    own->high = kind == 2 ? PN_INFINITY : total + draw(seed, 0, width);
    pn_tighten_constraint(own, pn_find_stride(&t.model, amounts));
}

static pn_assignment base_of_stage(size_t stage) {
    return t.base[t.order.options[t.order.stages[stage].from].flip->assignment.group];
}

/* From the model's own numbers, and not from the options'. */
static totals totals_of(const pn_assignment *assignments, size_t count) {
    totals sum = {0};
    for (const pn_assignment *own = assignments; own < assignments + count; own++) {
        pn_assignment base = t.base[own->group];
        sum.weight +=
            t.order.sign * (pn_amount_of(t.weights, *own) - pn_amount_of(t.weights, base));
        sum.count += t.model.constraint_count > PN_COUNT ? own->copies - base.copies : 0;
        sum.value += (int64_t)(pn_amount_of(t.values, *own) - pn_amount_of(t.values, base));
    }
    return sum;
}

static void list_selections(selection *own, size_t stage) {
    if (stage == t.order.stage_count) {
        totals sum = totals_of(own->assignments, stage);
        pn_wide whole[PN_MOST_CONSTRAINTS] = {t.lagrangian.totals[PN_WEIGHT] +
                                                  t.order.sign * sum.weight,
                                              t.lagrangian.totals[PN_COUNT] + sum.count};
        own->value = sum.value;
        own->sought = pn_is_feasible(&t.model, whole) && sum.value >= t.cutoff;
        cr_assert_lt(t.count, SELECTIONS);
        t.selections[t.count++] = *own;
        return;
    }
    own->assignments[stage] = base_of_stage(stage);
    own->costs[stage] = 0;
    list_selections(own, stage + 1);
    for (uint32_t i = t.order.stages[stage].from; i < t.order.stages[stage].to; i++) {
        const pn_flip *flip = t.order.options[i].flip;
        for (int64_t times = 0; times <= flip->repeats; times++) {
            own->assignments[stage] = pn_assignment_along(flip, times);
            own->costs[stage] = flip->cost + times * flip->unit_cost;
            list_selections(own, stage + 1);
        }
    }
}

/* The cutoff is between a feasible value and the bound. The base is usually the linear optimum. */
static void begin_instance(uint64_t seed) {
    lower_thresholds(&seed);
    draw_groups(&seed);
    int64_t value = 0;
    for (size_t group = 0; group < t.model.groups; group++) {
        size_t item = (size_t)draw(&seed, t.starts[group], t.starts[group + 1] - 1);
        t.feasible[group] =
            pn_assignment_of(group, item, draw(&seed, t.exactly_one[group], t.most[item]));
        value += (int64_t)pn_amount_of(t.values, t.feasible[group]);
    }
    draw_constraint(&seed, t.weights);
    if (draw(&seed, 0, 1))
        draw_constraint(&seed, NULL);
    pn_basis basis = {.keys = t.keys};
    double work = 0;
    t.lagrangian = (pn_lagrangian){.base = t.base, .least_costs = t.least_costs};
    cr_assert(pn_run_simplex(&t.model, &basis, &work));
    cr_assert_eq(pn_evaluate_lagrangian(&t.model, &basis, draw(&seed, 0, 3) ? NULL : t.feasible,
                                        &t.lagrangian),
                 PN_OPEN);
    int64_t bound = pn_clamp(t.lagrangian.bound / t.lagrangian.scale, value, INT64_MAX / 4);
    value += draw(&seed, 0, 1) * draw(&seed, 0, bound - value);
    t.cutoff = value - t.lagrangian.value;
    cr_assert(pn_list_core(&t.model, &t.lagrangian, value, SIZE_MAX, INT64_MAX, &t.core) &&
              pn_order_stages(&t.core, &t.order));
    t.completions[t.order.stage_count] = PN_EMPTY_COMPLETION;
    for (size_t i = t.order.stage_count; i-- > 0;) {
        t.completions[i] = t.completions[i + 1];
        pn_add_completion(&t.completions[i], &t.order.stages[i].completion);
    }
    t.count = t.stages = t.history = 0;
    list_selections(&(selection){0}, 0);
    t.parents = (pn_parents){.run = t.model.run};
    t.row = (pn_option_row){.order = &t.order,
                            .goal = t.order.goal,
                            .k_best = 1,
                            .gap = pn_gap_for(&t.core, value),
                            .wanted = t.cutoff};
    cr_assert(pn_option_row_begin(&t.row));
}

static void end_instance(void) {
    pn_option_row_end(&t.row);
    pn_parents_end(&t.parents);
    pn_stage_order_end(&t.order);
    pn_core_end(&t.core);
    pn_run_end(t.model.run);
}

/* The states that are tested are those with a flip still to come. */
Test(option_rows, fathoming_keeps_every_state_that_can_be_completed) {
    size_t completable = 0;
    size_t fathomed = 0;
    size_t fathomed_by_rate = 0;
    for (uint64_t seed = 0; seed < 2500; seed++) {
        begin_instance(seed);
        for (const selection *own = t.selections; own < t.selections + t.count; own++) {
            size_t end = t.order.stage_count;
            while (end > 0 && pn_same_assignment(own->assignments[end - 1], base_of_stage(end - 1)))
                end--;
            int64_t cost = 0;
            for (size_t i = 0; i < end && cost <= INT32_MAX; cost += own->costs[i++]) {
                totals sum = totals_of(own->assignments, i);
                pn_option_state state = {.key = pn_key(sum.count, sum.weight),
                                         .cost = (int32_t)cost};
                pn_fathoming_test test =
                    pn_fathoming_test_for(t.order.goal, &t.completions[i], sum.count);
                bool survives = pn_survives(&test, &state, t.row.gap);
                /* Any key of a piece may have been its first. */
                pn_wide first = state.key - (pn_wide)(pn_mix(seed + i) >> (seed % 24 + 40));
                pn_fathoming_piece piece = pn_fathoming_piece_at(&test, first);
                if (piece.last < state.key)
                    piece = pn_fathoming_piece_at(&test, first = state.key);
                if (pn_survives_in(&piece, state.key, t.row.gap - cost) != survives ||
                    pn_is_at_goal(&test, first) != pn_is_at_goal(&test, state.key))
                    cr_assert_fail("a piece differs: seed %lu, after %zu stages", seed, i);
                if (own->sought && !survives)
                    cr_assert_fail("seed %lu, after %zu stages", seed, i);
                completable += own->sought;
                fathomed += !survives;
                fathomed_by_rate += !survives && state.key >= test.low && state.key <= test.high &&
                                    test.least_cost <= t.row.gap - cost;
            }
        }
        end_instance();
    }
    cr_assert(completable > 10000 && fathomed > 10000 && fathomed_by_rate > 1000);
}

/* The selection with these flips, which must be in distinct groups. */
static selection *find_selection(const pn_assignment *flips, size_t count) {
    pn_assignment by_group[GROUPS];
    memcpy(by_group, t.base, sizeof by_group);
    for (const pn_assignment *flip = flips; flip < flips + count; flip++) {
        if (!pn_same_assignment(by_group[flip->group], t.base[flip->group]))
            return NULL;
        by_group[flip->group] = *flip;
    }
    for (selection *own = t.selections; own < t.selections + t.count; own++) {
        size_t i = 0;
        while (i < t.order.stage_count &&
               pn_same_assignment(own->assignments[i], by_group[own->assignments[i].group]))
            i++;
        if (i == t.order.stage_count)
            return own;
    }
    return NULL;
}

static void note_offer(pn_link last, const pn_assignment *later, size_t count, int64_t value) {
    pn_assignment flips[2 * GROUPS];
    for (size_t i = 0; i < count; i++)
        flips[i] = later[i];
    count += pn_parents_follow(&t.parents, &t.order, last, flips + count);
    selection *own = find_selection(flips, count);
    if (!own || !own->sought || own->value != value)
        cr_assert_fail("an offer is not what it claims to be");
    own->offers++;
    t.history = pn_mix(t.history + (uint64_t)(own - t.selections) + 1);
}

static void note_state(void *context, const pn_option_state *state, pn_link last) {
    (void)context;
    note_offer(last, NULL, 0, state->value);
}

static void note_pair(void *context, const pn_option_state *state, const pn_assignment *flips,
                      size_t count, int64_t value) {
    (void)context;
    note_offer((pn_link){.parent = state->link, .option = PN_NOTHING}, flips, count, value);
}

/* The list is in order, and each state has the totals of the flips that its link leads to. */
static bool is_sound(const pn_option_list *list) {
    for (const pn_option_state *state = list->states; state < list->states + list->length;
         state++) {
        pn_assignment flips[GROUPS];
        pn_link last = {.parent = state->link, .option = PN_NOTHING};
        totals sum = totals_of(flips, pn_parents_follow(&t.parents, &t.order, last, flips));
        if (pn_weight_in(state->key) != sum.weight || pn_count_in(state->key) != sum.count ||
            state->value != sum.value || state->cost < 0 || state->cost > t.row.gap ||
            (state > list->states && state[-1].key > state->key))
            return false;
    }
    return true;
}

/* With parent pointers, and K from 1 to more than there are selections. The base is no new state,
 * so it counts as offered. */
static void sweep_with_parents(uint64_t seed, size_t stages) {
    t.row.k_best = (size_t[]){1, 1, 2, 5, SELECTIONS}[seed % 5];
    t.row.parents = &t.parents;
    t.row.offer = note_state;
    t.selections[0].offers = t.selections[0].sought;
    for (; t.stages < stages; t.stages++) {
        cr_assert(
            pn_option_row_step(&t.row, &t.order.stages[t.stages], &t.completions[t.stages + 1]));
        pn_parents_collect(&t.parents, &t.row.list);
        cr_assert(is_sound(&t.row.list), "seed %lu, stage %zu", seed, t.stages);
    }
}

static int descending(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a;
    int64_t y = *(const int64_t *)b;
    return (x < y) - (x > y);
}

/* Whether two collections of values have the same K greatest. */
static bool have_same_best(int64_t *a, size_t a_count, int64_t *b, size_t b_count, size_t k_best) {
    qsort(a, a_count, sizeof *a, descending);
    qsort(b, b_count, sizeof *b, descending);
    size_t count = pn_min_size(a_count, k_best);
    return count == pn_min_size(b_count, k_best) && memcmp(a, b, count * sizeof *a) == 0;
}

/* Returns how many selections are sought. */
static size_t check_offers(uint64_t seed, int most_offers) {
    static int64_t sought[SELECTIONS];
    static int64_t offered[SELECTIONS];
    size_t sought_count = 0;
    size_t offered_count = 0;
    for (const selection *own = t.selections; own < t.selections + t.count; own++) {
        if (own->offers > most_offers)
            cr_assert_fail("seed %lu: a selection was made %d times", seed, own->offers);
        if (own->sought)
            sought[sought_count++] = own->value;
        if (own->offers > 0)
            offered[offered_count++] = own->value;
    }
    cr_assert(have_same_best(sought, sought_count, offered, offered_count, t.row.k_best),
              "seed %lu", seed);
    return sought_count;
}

/* A merge in chunks offers its likeliest states in advance, and then again. */
Test(option_rows, steps_offer_the_k_best) {
    size_t crowded = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        begin_instance(seed);
        bool whole = seed % 2;
        pn_tuning.chunk_states = whole ? SELECTIONS : pn_tuning.chunk_states;
        sweep_with_parents(seed, t.order.stage_count);
        crowded += check_offers(seed, whole ? 1 : 2) > t.row.k_best;
        end_instance();
    }
    cr_assert_gt(crowded, 1000);
}

/* A hash of the row's totals. */
static uint64_t hash_totals(void) {
    uint64_t hash = 0;
    for (const pn_option_state *own = t.row.list.states;
         own < t.row.list.states + t.row.list.length; own++)
        hash = pn_mix(pn_mix(hash + (uint64_t)own->key + (uint64_t)pn_count_in(own->key)) +
                      (uint64_t)own->value);
    return hash;
}

/* With K = 1 and no floor, or K > 1 and a floor, the undominated totals are unique. */
Test(option_rows, chunks_leave_the_states_of_a_whole_merge) {
    size_t cut = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        uint64_t hashes[2] = {0};
        double work[2];
        for (int whole = 0; whole < 2; whole++) {
            begin_instance(seed);
            pn_tuning.chunk_states = whole ? SELECTIONS : pn_tuning.chunk_states;
            t.row.k_best = pn_has_floor(t.order.goal) ? 2 : 1;
            for (size_t i = 0; i < t.order.stage_count; i++) {
                cr_assert(pn_option_row_step(&t.row, &t.order.stages[i], &t.completions[i + 1]));
                hashes[whole] = pn_mix(hashes[whole] + hash_totals());
            }
            work[whole] = t.row.work;
            end_instance();
        }
        cr_assert_eq(hashes[0], hashes[1], "seed %lu", seed);
        cut += work[0] != work[1];
    }
    cr_assert_gt(cut, 200);
}

/* A set of one flip is listed twice. */
Test(option_rows, a_meet_in_the_middle_finds_what_the_row_has_not) {
    size_t met = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        begin_instance(seed);
        sweep_with_parents(seed, seed / 5 % (t.order.stage_count + 1));
        if (t.row.list.length > 0) {
            cr_assert_eq(pn_meet_in_the_middle(&t.row, t.stages, INFINITY, note_pair), PN_NONE);
            met += t.stages > 0 && t.stages + 1 < t.order.stage_count;
        }
        check_offers(seed, 2);
        end_instance();
    }
    cr_assert_gt(met, 1000);
}

/* The meet has a limit on its work in half of the instances, so that it matters where it stops. */
Test(option_rows, threads_change_neither_offers_nor_work) {
    size_t shared = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        uint64_t hashes[2];
        double work[2];
        for (int many = 0; many < 2; many++) {
            begin_instance(seed);
            pn_tuning.meet_round_work = 1 + seed % 3;
            pn_tuning.shared_meet_work = 32;
            t.model.run->options.threads = many ? 3 : 1;
            sweep_with_parents(seed, seed / 5 % (t.order.stage_count + 1));
            pn_outcome outcome =
                t.row.list.length == 0
                    ? PN_NONE
                    : pn_meet_in_the_middle(&t.row, t.stages, seed % 2 ? INFINITY : 150, note_pair);
            if (outcome == PN_NONE)
                check_offers(seed, 2);
            hashes[many] = t.history + hash_totals() + outcome;
            work[many] = t.row.work;
            shared += t.model.run->shared;
            end_instance();
        }
        cr_assert(hashes[0] == hashes[1] && work[0] == work[1], "seed %lu", seed);
    }
    cr_assert_gt(shared, 200);
}

static void recover(const pn_option_state *state, size_t stages, pn_assignment *assignments) {
    pn_stage_problem root = {
        .order = &t.order, .to = stages, .target = *state, .assignments = assignments};
    memset(assignments, 0xff, stages * sizeof *assignments);
    cr_assert_eq(pn_recurse_stages(&root), PN_FOUND);
}

/* Without a floor, a lighter selection serves as well. */
static bool is_recovered(const pn_option_state *state, size_t stages, const pn_assignment *found) {
    for (size_t i = 0; i < stages; i++)
        if (found[i].group != base_of_stage(i).group)
            return false;
    totals sum = totals_of(found, stages);
    pn_wide weight = pn_weight_in(state->key);
    return find_selection(found, stages) && sum.count == pn_count_in(state->key) &&
           sum.value >= state->value &&
           (pn_has_floor(t.order.goal) ? sum.weight == weight : sum.weight <= weight);
}

/* Some states of each row, whether or not they are at the goal. In every eighth instance the run
 * has threads, which must not change the flips. */
Test(option_rows, the_recursion_recovers_any_state) {
    size_t deep = 0;
    for (uint64_t seed = 0; seed < 2500; seed++) {
        begin_instance(seed);
        t.model.run->options.threads = seed % 8 ? 1 : 3;
        for (size_t stages = 1; stages <= t.order.stage_count; stages++) {
            pn_option_completion after = t.completions[stages];
            after.cheapest = 0;
            cr_assert(pn_option_row_step(&t.row, &t.order.stages[stages - 1], &after));
            for (size_t i = seed % 2; i < t.row.list.length; i += 1 + t.row.list.length / 4) {
                const pn_option_state *state = &t.row.list.states[i];
                pn_assignment found[2][GROUPS];
                pn_tuning.task_work = INFINITY;
                recover(state, stages, found[0]);
                cr_assert(is_recovered(state, stages, found[0]), "seed %lu", seed);
                deep += stages > 4;
                if (seed % 8)
                    continue;
                pn_tuning.task_work = 0;
                recover(state, stages, found[1]);
                cr_assert_arr_eq(found[0], found[1], stages * sizeof **found, "seed %lu", seed);
            }
        }
        end_instance();
    }
    cr_assert_gt(deep, 1000);
}

static int by_key(const void *a, const void *b) {
    const pn_option_state *x = a;
    const pn_option_state *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : descending(&x->value, &y->value);
}

enum { FAR_COUNT = 2, FAR_WEIGHT = 12 }; /* of a drawn state, on either side of 0 */

/* Weights are multiples of `unit`, and each state's link is its own. */
static pn_option_list draw_list(uint64_t *seed, pn_option_state *states, pn_wide unit,
                                uint32_t first_link) {
    size_t length = (size_t)draw(seed, 1, STATES);
    int64_t counts = draw(seed, 0, FAR_COUNT);
    int64_t values = INT64_C(1) << draw(seed, 1, 6);
    for (uint32_t i = 0; i < length; i++)
        states[i] = (pn_option_state){
            .key = pn_key(draw(seed, -counts, counts), unit * draw(seed, -FAR_WEIGHT, FAR_WEIGHT)),
            .value = draw(seed, -values, values),
            .link = first_link + i};
    qsort(states, length, sizeof *states, by_key);
    return (pn_option_list){.states = states, .length = length, .room = length};
}

/* Appends the values of the states whose keys are in a range. */
static size_t values_within(const pn_option_list *list, pn_wide low, pn_wide high,
                            int64_t *values) {
    size_t count = 0;
    for (const pn_option_state *state = list->states; state < list->states + list->length; state++)
        if (state->key >= low && state->key <= high)
            values[count++] = state->value;
    return count;
}

/* A completion moves the window of weights, so it is tried at every place, for each count. A width
 * of -1 stands for no floor. */
static bool serves_every_window(const pn_option_list lists[2], const pn_option_list *merged,
                                int64_t width, size_t k_best) {
    for (int64_t count = -FAR_COUNT; count <= FAR_COUNT; count++) {
        for (int64_t top = -FAR_WEIGHT; top <= FAR_WEIGHT + width + 1; top++) {
            pn_wide low = pn_key(count, width < 0 ? -FAR_WEIGHT : top - width);
            pn_wide high = pn_key(count, top);
            int64_t all[2 * STATES];
            int64_t kept[2 * STATES];
            size_t all_count = values_within(&lists[0], low, high, all);
            all_count += values_within(&lists[1], low, high, all + all_count);
            if (!have_same_best(all, all_count, kept, values_within(merged, low, high, kept),
                                k_best))
                return false;
        }
    }
    return true;
}

/* By the rules in option_dominance.h, among the states that were kept. */
static bool is_dominated(const pn_option_list *list, size_t i, int64_t width, size_t k_best) {
    const pn_option_state *own = &list->states[i];
    size_t better = 0;
    for (const pn_option_state *other = list->states; other < own; other++)
        better +=
            other->value >= own->value &&
            (width < 0 ? pn_count_in(other->key) == pn_count_in(own->key) : other->key == own->key);
    return better >= k_best || (k_best == 1 && width >= 0 && i > 0 && i + 1 < list->length &&
                                own[1].key - own[-1].key <= width + 1 &&
                                own->value <= pn_min(own[-1].value, own[1].value));
}

Test(option_rows, dominance_drops_what_no_window_needs) {
    pn_run *run = test_run();
    for (uint64_t turn = 0, seed = 1; turn < 4000; turn++) {
        pn_option_state states[4 * STATES];
        pn_option_list lists[2];
        lists[0] = draw_list(&seed, states, 1, 0);
        lists[1] = draw_list(&seed, states + STATES, 1, STATES);
        pn_option_list merged = {.states = states + 2 * (size_t)STATES, .room = 2 * (size_t)STATES};
        size_t k_best = turn % 2 ? 1 : (size_t)draw(&seed, 2, turn % 16 ? 6 : 2 * STATES);
        int64_t width = draw(&seed, 0, 1) ? -1 : draw(&seed, 0, FAR_WEIGHT);
        pn_goal goal = {.low = width < 0 ? -PN_INFINITY : 5 - width, .high = 5};
        cr_assert(pn_merge_undominated(run, &goal, k_best, &lists[0], &lists[1], &merged));
        cr_assert(serves_every_window(lists, &merged, width, k_best), "turn %lu", turn);
        bool seen[2 * STATES] = {0};
        for (size_t i = 0; i < merged.length; i++) {
            const pn_option_state *own = &merged.states[i];
            if (seen[own->link] || (i > 0 && by_key(own - 1, own) > 0) ||
                is_dominated(&merged, i, width, k_best))
                cr_assert_fail("turn %lu, state %zu", turn, i);
            seen[own->link] = true;
        }
    }
    pn_run_end(run);
}

/* Merges a list in stretches that end where the key changes, and joins those at their seams. */
static size_t merge_apart(pn_run *run, uint64_t *seed, const pn_option_list *list, pn_seam seam,
                          pn_option_list *joined) {
    pn_option_state states[STATES];
    pn_option_list parts[STATES];
    size_t count = 0;
    size_t trimmed = 0;
    for (size_t from = 0, to = 0; from < list->length; from = to, count++) {
        to = pn_min_size(from + (size_t)draw(seed, 1, 8), list->length);
        while (to < list->length && list->states[to].key == list->states[to - 1].key)
            to++;
        pn_option_list stretch = {.states = list->states + from, .length = to - from};
        parts[count] = (pn_option_list){.states = states + from, .room = to - from};
        cr_assert(pn_merge_undominated(run, seam.weight, seam.k_best, &stretch,
                                       &(pn_option_list){.states = states}, &parts[count]));
        trimmed += parts[count].length;
        pn_trim_at_seam(&seam, &parts[count]);
    }
    for (const pn_option_list *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < part->length; i++)
            joined->states[joined->length++] = part->states[i];
    return trimmed - joined->length;
}

Test(option_rows, seams_keep_what_some_window_needs) {
    pn_run *run = test_run();
    size_t trimmed[2][2] = {0};
    for (uint64_t turn = 0, seed = 3; turn < 4000; turn++) {
        pn_option_state states[2 * STATES];
        pn_option_list lists[2] = {draw_list(&seed, states, 1, 0), {.states = states}};
        pn_option_list joined = {.states = states + STATES};
        size_t k_best = turn % 2 ? 1 : (size_t)draw(&seed, 2, 4);
        int64_t width = draw(&seed, 0, 1) ? -1 : draw(&seed, 0, FAR_WEIGHT);
        pn_goal goal = {.low = width < 0 ? -PN_INFINITY : 5 - width, .high = 5};
        trimmed[width >= 0][k_best > 1] +=
            merge_apart(run, &seed, lists, (pn_seam){.weight = &goal, .k_best = k_best}, &joined);
        cr_assert(serves_every_window(lists, &joined, width, k_best), "turn %lu", turn);
        for (size_t i = 0; i < joined.length && k_best == 1 && width < 0; i++)
            cr_assert_not(is_dominated(&joined, i, width, k_best), "turn %lu", turn);
    }
    cr_assert(trimmed[0][0] > 100 && trimmed[0][1] > 100 && trimmed[1][0] > 100);
    pn_run_end(run);
}

static void count_visit(void *context, const pn_option_state *match) {
    ((int *)context)[match->link]++;
}

static pn_goal draw_goal(uint64_t *seed, int64_t far, pn_wide unit) {
    pn_wide low = unit * draw(seed, -far, far) + draw(seed, -1, 1);
    pn_wide high = low + unit * draw(seed, 0, far);
    return (pn_goal){.low = draw(seed, 0, 3) ? low : -PN_INFINITY,
                     .high = draw(seed, 0, 3) ? high : PN_INFINITY};
}

static bool is_within(const pn_goal *goal, pn_wide total) {
    return total >= goal->low && total <= goal->high;
}

Test(option_rows, the_join_index_visits_each_match_once) {
    pn_run *run = test_run();
    run->options.threads = 3;
    pn_tuning.team_work = pn_tuning.handover_work = pn_tuning.task_work = 0;
    size_t matches = 0;
    for (uint64_t turn = 0, seed = 2; turn < 3000; turn++) {
        pn_wide unit = turn % 2 ? 1 : (pn_wide)draw(&seed, 1, 1000) << draw(&seed, 0, 62);
        pn_option_state states[2 * STATES];
        pn_option_list list = draw_list(&seed, states, unit, 0);
        pn_option_list queries = draw_list(&seed, states + STATES, unit, 0);
        pn_join_index index;
        pn_tuning.chunk_states = (size_t)draw(&seed, 1, turn % 4 ? 8 : STATES);
        cr_assert(pn_join_index_build(run, &list, &index));
        for (const pn_option_state *own = queries.states; own < queries.states + queries.length;
             own++) {
            pn_goal goal[PN_AXES];
            goal[PN_WEIGHT] = draw_goal(&seed, FAR_WEIGHT, unit);
            goal[PN_COUNT] = draw_goal(&seed, FAR_COUNT, 1);
            pn_wide wanted = draw(&seed, -30, 30);
            int visits[STATES] = {0};
            pn_visit_matches(&index, goal, own, &wanted, count_visit, visits);
            for (const pn_option_state *state = states; state < states + list.length; state++) {
                bool match = is_within(&goal[PN_WEIGHT], pn_weight_in(state->key + own->key)) &&
                             is_within(&goal[PN_COUNT], pn_count_in(state->key + own->key)) &&
                             state->value + own->value >= wanted;
                if (visits[state->link] != match)
                    cr_assert_fail("turn %lu", turn);
                matches += match;
            }
        }
        pn_join_index_end(&index);
    }
    cr_assert_gt(matches, 10000);
    pn_run_end(run);
}
