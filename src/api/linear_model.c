/* Adds up each constraint's entries by item, and appends its terms to the map's arrays. */
#include "api/linear_model.h"

#include "api/linear_input.h"
#include "runtime/workspace.h"

typedef struct writing {
    pn_index_map *map;
    pn_linear_arrays *arrays;
    /* The model's item at each position, or PN_NOTHING. NULL if items and positions are the same.
     */
    uint32_t *items;
    pn_wide *sums; /* for each of the model's items; 0 between constraints */
    size_t count;  /* of the constraints so far */
} writing;

static inline uint32_t item_at(const writing *job, size_t position) {
    return job->items ? job->items[position] : (uint32_t)position;
}

/* A min and a max round the coefficients in opposite directions, so a rounded constraint with both
 * is written as two. */
static bool is_split(const pn_input *input, size_t rule) {
    return input->rounds_constraints && input->units[rule].rounded &&
           input->rules.constraints[rule].flags == (PANNIER_MIN | PANNIER_MAX);
}

static bool make_arrays(const pn_input *input, pn_linear_arrays *arrays) {
    pn_run *run = input->run;
    arrays->room = pn_rule_count(&input->rules);
    arrays->term_room = input->entries;
    for (size_t rule = 0; rule < input->rules.constraint_count && input->rounds_constraints;
         rule++) {
        arrays->room += is_split(input, rule);
        arrays->term_room += is_split(input, rule) ? input->rules.constraints[rule].count : 0;
    }
    return PN_NEW(run, arrays->starts, arrays->room + 1) &&
           PN_NEW(run, arrays->terms, arrays->term_room) &&
           PN_NEW(run, arrays->low, arrays->room) && PN_NEW(run, arrays->high, arrays->room) &&
           PN_NEW(run, arrays->origins, arrays->room) && PN_NEW(run, arrays->priced, arrays->room);
}

static bool list_items(writing *job) {
    const pn_index_map *map = job->map;
    if (!map->positions)
        return true;
    if (!PN_NEW(map->model.run, job->items, map->input->n))
        return false;
    for (size_t position = 0; position < map->input->n; position++)
        job->items[position] = PN_NOTHING;
    for (uint32_t j = 0; j < map->model.n; j++)
        job->items[map->positions[j]] = j;
    return true;
}

static pn_term *next_terms(const writing *job) {
    return job->arrays->terms + job->arrays->starts[job->count];
}

/* Makes a constraint of the terms that have been written, unless it has no limit. */
static void append(writing *job, size_t rule, size_t terms, pn_wide low, pn_wide high) {
    pn_linear_arrays *arrays = job->arrays;
    size_t i = job->count;
    arrays->starts[i + 1] = arrays->starts[i] + (uint32_t)terms;
    arrays->low[i] = low;
    arrays->high[i] = high;
    arrays->origins[i] = (uint32_t)rule;
    arrays->priced[i] = false;
    job->count += low > -PN_INFINITY || high < PN_INFINITY;
}

typedef struct written_terms {
    size_t count;
    pn_span span;
    size_t overflow; /* the position of an item whose amount is too large, or SIZE_MAX */
} written_terms;

/* Writes one term for each item whose coefficients do not add up to 0. If they are rounded, the
 * span's size has a unit to spare for each copy, so that it covers rounding the other way too. */
static written_terms write_terms(const writing *job, const pannier_constraint *own,
                                 const pn_scaled *scaled, bool up) {
    written_terms written = {.overflow = SIZE_MAX};
    pn_term *terms = next_terms(job);
    for (size_t k = 0; k < own->count; k++) {
        uint32_t item = item_at(job, own->items[k]);
        if (item == PN_NOTHING)
            continue;
        job->sums[item] += pn_coefficient_at(scaled, k, up);
        written.span.size += scaled->unit.rounded ? pn_most(&job->map->model, item) : 0;
    }
    for (size_t k = 0; k < own->count; k++) {
        uint32_t item = item_at(job, own->items[k]);
        if (item == PN_NOTHING || job->sums[item] == 0)
            continue;
        int64_t amount = pn_clamp(job->sums[item], -INT64_MAX, INT64_MAX);
        pn_wide all = pn_clamp_wide((pn_wide)amount * pn_most(&job->map->model, item), -PN_INFINITY,
                                    PN_INFINITY);
        written.overflow = amount == job->sums[item] ? written.overflow : own->items[k];
        written.span.least += pn_min_wide(all, 0);
        written.span.greatest += pn_max_wide(all, 0);
        terms[written.count++] = (pn_term){.amount = amount, .item = item};
        job->sums[item] = 0;
    }
    written.span.size += written.span.greatest - written.span.least;
    return written;
}

/* Writes the min, the max or both as one constraint. Rounding inward allows only selections that
 * obey the rule, and rounding outward allows all that do.
 *
 * An amount beyond 2^63 - 1 is cut to that. This is harmless only if no amount is negative and the
 * max is lower still, since the item then cannot be taken either way. */
static bool write_sides(writing *job, size_t rule, const pn_scaled *scaled, bool inward,
                        uint64_t sides) {
    pn_input *input = job->map->input;
    bool up = (sides == PANNIER_MIN) != inward;
    written_terms written = write_terms(job, &input->rules.constraints[rule], scaled, up);
    pn_wide low = pn_scaled_limit(scaled, PN_LOW, inward);
    pn_wide high = pn_scaled_limit(scaled, PN_HIGH, inward);
    if (written.overflow != SIZE_MAX && (written.span.least < 0 || high >= INT64_MAX))
        return pn_refuse(input, PANNIER_ERROR_OVERFLOW, "the coefficient overflows 2^63 - 1",
                         written.overflow);
    if (!inward && pn_bit_length(written.span.size) > PN_WEIGHT_BITS)
        return pn_refuse(input, PANNIER_ERROR_OVERFLOW,
                         "its coefficients times the copies can total 2^76 or more", SIZE_MAX);
    append(job, rule, written.count,
           sides & PANNIER_MIN && low > written.span.least ? low : -PN_INFINITY,
           sides & PANNIER_MAX && high < written.span.greatest ? high : PN_INFINITY);
    return true;
}

static bool write_constraint(writing *job, size_t rule, bool inward) {
    const pn_input *input = job->map->input;
    pn_scaled scaled = pn_scaled_constraint(input, rule);
    if (!is_split(input, rule))
        return write_sides(job, rule, &scaled, inward, input->rules.constraints[rule].flags);
    return write_sides(job, rule, &scaled, inward, PANNIER_MIN) &&
           write_sides(job, rule, &scaled, inward, PANNIER_MAX);
}

/* With y = 1 if an item is taken, a need is  y[first] - y[second] <= 0,  and a conflict is
 * y[first] + y[second] <= 1.  An item that conflicts with itself has already been removed. */
static void write_pair(writing *job, size_t rule) {
    const pannier_rules *rules = &job->map->input->rules;
    pannier_pair pair = pn_pair_at(rules, rule);
    uint32_t first = item_at(job, pair.first);
    uint32_t second = item_at(job, pair.second);
    bool need = pn_is_need(rules, rule);
    if (first == PN_NOTHING || first == second || (second == PN_NOTHING && !need))
        return;
    pn_term *terms = next_terms(job);
    terms[0] = (pn_term){.amount = 1, .item = first, .if_taken = true};
    terms[1] = (pn_term){.amount = need ? -1 : 1, .item = second, .if_taken = true};
    append(job, rule, second == PN_NOTHING ? 1 : 2, -PN_INFINITY, need ? 0 : 1);
}

static bool write_rules(writing *job, bool inward) {
    pn_input *input = job->map->input;
    const pannier_rules *rules = &input->rules;
    job->arrays->starts[0] = 0;
    for (size_t rule = 0, read = 0; rule < pn_rule_count(rules); rule++) {
        if (pn_stopped_after(input->run, &read, pn_entry_count(rules, rule)))
            return false;
        if (rule >= rules->constraint_count)
            write_pair(job, rule);
        else if (!write_constraint(job, rule, inward))
            return pn_blame_rule(input, rule);
    }
    return true;
}

bool pn_set_linear_rules(pn_index_map *map, bool inward) {
    const pn_input *input = map->input;
    pn_run *run = input->run;
    pn_linear_arrays *arrays = &map->arrays;
    if (pn_rule_count(&input->rules) == 0 && input->rules.differ_by == 0)
        return true;
    writing job = {.map = map, .arrays = arrays};
    size_t summed = input->rules.constraint_count > 0 ? map->model.n : 0;
    bool done = (arrays->starts || make_arrays(input, arrays)) && list_items(&job) &&
                PN_NEW(run, job.sums, summed) &&
                pn_clear(run, job.sums, summed * sizeof *job.sums) && write_rules(&job, inward);
    PN_DELETE(run, job.items, input->n);
    PN_DELETE(run, job.sums, summed);
    map->linear = (pn_linear_rules){.count = job.count,
                                    .starts = arrays->starts,
                                    .terms = arrays->terms,
                                    .low = arrays->low,
                                    .high = arrays->high,
                                    .differ_by = input->rules.differ_by,
                                    .priced = arrays->priced};
    map->model.linear = job.count > 0 || input->rules.differ_by > 0 ? &map->linear : NULL;
    return done;
}
