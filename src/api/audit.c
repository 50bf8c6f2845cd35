/* Adds up each selection in the caller's numbers, and holds it to every rule. */
#include "api/audit.h"

#include "api/exact.h"

static inline void add_to_sum(pn_sum_of *sum, const pn_scaled *scaled, size_t position,
                              int64_t copies) {
    pn_wide amount = pn_scaled_at(scaled, position, false) * copies;
    sum->rounded[0] += amount;
    sum->rounded[1] +=
        scaled->unit.rounded ? pn_scaled_at(scaled, position, true) * copies : amount;
}

/* `times` is 1, or -1 to take it out again. */
static void add_assignment(const pn_index_map *map, pn_assignment assignment, int times,
                           pn_totals *totals) {
    const pn_input *t = map->input;
    if (assignment.copies == 0) {
        totals->faults += (pn_wide)times * map->exactly_one[assignment.group];
        return;
    }
    size_t position = pn_position(map, assignment.item);
    bool allowed = assignment.item >= map->starts[assignment.group] &&
                   assignment.item < map->starts[assignment.group + 1] && assignment.copies > 0 &&
                   assignment.copies <= (t->counts ? t->counts[position] : 1);
    totals->faults += (pn_wide)times * !allowed;
    totals->copies += (pn_wide)times * assignment.copies;
    add_to_sum(&totals->value, &t->value, position, times * assignment.copies);
    for (size_t r = 0; r < t->capacities; r++)
        add_to_sum(&totals->weights[r], &t->weights[r], position, times * assignment.copies);
}

typedef struct summing {
    const pn_index_map *map;
    const pn_pool *pool;
    pn_totals *totals;
} summing;

static void add_sums(pn_sum_of *to, pn_sum_of sum) {
    to->rounded[0] += sum.rounded[0];
    to->rounded[1] += sum.rounded[1];
}

static void total_block(void *context, pn_block block) {
    const summing *s = context;
    pn_totals own = {0};
    for (size_t group = block.from; group < block.to; group++)
        add_assignment(s->map, s->pool->ranks.reference[group], 1, &own);
    pn_lock(s->map->model.run);
    s->totals->copies += own.copies;
    s->totals->faults += own.faults;
    add_sums(&s->totals->value, own.value);
    for (size_t r = 0; r < s->map->input->capacities; r++)
        add_sums(&s->totals->weights[r], own.weights[r]);
    pn_unlock(s->map->model.run);
}

void pn_total_reference(const pn_index_map *map, const pn_pool *pool, pn_totals *totals) {
    *totals = (pn_totals){0};
    pn_pass(map->model.run, pool->count > 0 ? map->model.groups : 0, total_block,
            &(summing){.map = map, .pool = pool, .totals = totals});
}

void pn_total_ranked(const pn_index_map *map, const pn_pool *pool, const pn_pool_entry *ranked,
                     const pn_totals *reference, pn_totals *totals) {
    memcpy(totals, reference,
           offsetof(pn_totals, weights) + map->input->capacities * sizeof(pn_sum_of));
    for (const pn_assignment *assignment = ranked->assignments;
         assignment < ranked->assignments + ranked->count; assignment++) {
        add_assignment(map, pool->ranks.reference[assignment->group], -1, totals);
        add_assignment(map, *assignment, 1, totals);
    }
}

typedef struct trial {
    const pn_index_map *map;
    const pn_pool *pool;
    const pn_pool_entry *ranked;
} trial;

/* The sign of the most that `factor` times (total - limit) can be. */
static int sign_of_excess(const trial *t, const pn_scaled *scaled, int side, int factor) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, scaled->unit.radix);
    pn_exact_add(&sum, scaled->limits[side], -factor);
    for (size_t group = 0, next = 0; group < t->map->model.groups; group++) {
        pn_assignment assignment = pn_entry_assignment(t->pool, t->ranked, group, &next);
        if (assignment.copies > 0)
            pn_exact_add(&sum,
                         pn_given_number(&scaled->column, pn_position(t->map, assignment.item)),
                         factor * assignment.copies);
    }
    return pn_exact_sign(&sum);
}

static pn_verdict judge_side(const trial *t, const pn_scaled *scaled, const pn_sum_of *sum,
                             int side) {
    int outward = side == PN_HIGH ? 1 : -1;
    if (!scaled->has[side] ||
        (!scaled->column.saturated &&
         outward * sum->rounded[side] <= outward * pn_scaled_limit(scaled, side, true)))
        return PN_OBEYS;
    if (!scaled->unit.rounded && !scaled->column.saturated)
        return PN_FAULTY;
    if (sign_of_excess(t, scaled, side, outward * scaled->sign) <= -scaled->strict)
        return PN_OBEYS;
    return sign_of_excess(t, scaled, side, -outward * scaled->sign) < scaled->strict ? PN_BREAKS
                                                                                     : PN_UNSURE;
}

pn_verdict pn_judge(const pn_index_map *map, const pn_pool *pool, const pn_pool_entry *ranked,
                    const pn_totals *totals) {
    const pn_input *input = map->input;
    const pannier_rules *rules = &input->rules;
    if (totals->faults != 0 || totals->value.rounded[1] != ranked->value ||
        totals->copies < rules->min_items ||
        (totals->copies > rules->max_items && rules->max_items < PANNIER_UNLIMITED))
        return PN_FAULTY;
    trial t = {map, pool, ranked};
    pn_verdict verdict = judge_side(&t, &input->value, &totals->value, PN_LOW);
    for (size_t r = 0; r < input->capacities; r++) {
        for (int side = PN_LOW; side <= PN_HIGH; side++) {
            pn_verdict own = judge_side(&t, &input->weights[r], &totals->weights[r], side);
            verdict = own > verdict ? own : verdict;
        }
    }
    return verdict;
}

static void add_given_value(const pn_index_map *map, pn_assignment assignment, int times,
                            pn_exact_sum *sum) {
    const pn_scaled *value = &map->input->value;
    if (assignment.copies > 0)
        pn_exact_add_digits(sum, pn_given_number(&value->column, pn_position(map, assignment.item)),
                            assignment.copies * times * value->sign);
}

/* An integer that rises with the number: its magnitude, and then its leading 63 bits. */
static pn_wide key_of(pn_number number, int radix) {
    if (number.digits == 0)
        return 0;
    int32_t magnitude = pn_magnitude(number, radix);
    pn_wide leading = pn_abs(number.digits) *
                      pn_power(radix, (radix == 2 ? 63 : 19) - (magnitude - number.exponent));
    pn_wide key = ((pn_wide)(magnitude - PN_LOWEST_PLACE) << 64) + leading;
    return number.digits < 0 ? -key : key;
}

/* Of a rank's value, where `origin` stands for the reference's. */
__attribute__((noinline)) static pn_number given_value(const pn_index_map *map, const pn_pool *pool,
                                                       size_t rank, const pn_exact_sum *origin) {
    const pn_pool_entry *own = pool->ranks.heap[rank];
    pn_exact_sum sum;
    pn_exact_begin(&sum, origin->radix);
    pn_exact_merge(&sum, origin, 1);
    for (const pn_assignment *assignment = own->assignments;
         assignment < own->assignments + own->count; assignment++) {
        add_given_value(map, pool->ranks.reference[assignment->group], -1, &sum);
        add_given_value(map, *assignment, 1, &sum);
    }
    return pn_exact_number(&sum);
}

/* A radix sort: by the leading digits, and where those tie, by what is left without them. */
static void order_ranks(const pn_index_map *map, pn_pool *pool, size_t from, size_t to,
                        pn_exact_sum *origin) {
    pn_pool_entry **ranks = pool->ranks.heap;
    for (size_t rank = from; rank < to; rank++)
        ranks[rank]->key = key_of(given_value(map, pool, rank, origin), origin->radix);
    pn_sort_by_keys(pool, from, to);
    for (size_t end = from; from < to; from = end) {
        while (end < to && ranks[end]->key == ranks[from]->key)
            end++;
        if (end - from == 1 || ranks[from]->key == 0)
            continue;
        pn_number leading = given_value(map, pool, from, origin);
        pn_exact_add_digits(origin, leading, -1);
        order_ranks(map, pool, from, end, origin);
        pn_exact_add_digits(origin, leading, 1);
    }
}

void pn_order_by_given_values(const pn_index_map *map, pn_pool *pool, size_t count) {
    const pn_scaled *value = &map->input->value;
    if (count < 2 || !(value->unit.rounded || value->column.saturated))
        return;
    pn_exact_sum origin;
    pn_exact_begin(&origin, value->unit.radix);
    for (size_t group = 0; group < map->model.groups; group++)
        add_given_value(map, pool->ranks.reference[group], 1, &origin);
    order_ranks(map, pool, 0, count, &origin);
}
