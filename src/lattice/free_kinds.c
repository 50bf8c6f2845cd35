/* Finds each item's range of counts, keeps the widest, and writes their region. */
#include "lattice/free_kinds.h"

#include "lattice/basis_reduction.h"

typedef struct candidate {
    pn_kind kind;
    double width; /* of its range, scattered a little by the draw */
} candidate;

/* The free kinds at one position (below) with the widest ranges, widest first. */
typedef struct widest {
    candidate best[PN_MOST_DIMENSION];
    size_t count;
} widest;

/* Where the base is in a kind's range. A partial region needs kinds at each position to have an
 * inside.
 */
enum { INSIDE, AT_LEAST, AT_MOST, POSITIONS };

typedef struct survey {
    const pn_model *model;
    const pn_lagrangian *lagrangian;
    pn_wide gap; /* times the scale */
    pn_kind_choice choice;
    size_t free_count;
    pn_wide divisor; /* of the weights of the free kinds so far */
    widest positions[POSITIONS];
} survey;

/* The counts x >= 1 of an item with r x >= floor. There are none if least > most. */
static pn_kind counts_reaching(const survey *all, uint32_t group, uint32_t item, pn_wide floor) {
    pn_wide reduced = pn_scaled_reduced_cost(all->model, all->lagrangian, item);
    pn_kind kind = {.item = item, .group = group, .least = 1, .most = pn_most(all->model, item)};
    if (pn_max_wide(reduced, reduced * kind.most) < floor)
        kind.most = 0;
    else if (reduced > 0 && reduced < floor)
        kind.least = (int64_t)((floor - 1) / reduced + 1);
    else if (reduced < 0 && reduced * kind.most < floor)
        kind.most = (int64_t)(floor / reduced);
    return kind;
}

/* The group's greatest r x, less the gap. */
static pn_wide floor_of_group(const survey *all, uint32_t group) {
    const pn_model *model = all->model;
    bool any = !model->exactly_one[group];
    pn_wide greatest = 0;
    for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        pn_wide reduced = pn_scaled_reduced_cost(model, all->lagrangian, j);
        pn_wide best = pn_max_wide(reduced, reduced * pn_most(model, j));
        if (pn_most(model, j) > 0) {
            greatest = any ? pn_max_wide(greatest, best) : best;
            any = true;
        }
    }
    return greatest - all->gap;
}

/* A kind that lowers the common divisor joins the short list of those inside, so that it is drawn.
 * Without it some totals are out of reach. */
static void add_free_kind(survey *all, pn_kind kind) {
    double scatter = 1 + (double)(pn_mix(all->choice.seed << 32 | kind.item) >> 56) / 256;
    candidate own = {.kind = kind, .width = (double)(kind.most - kind.least) * scatter};
    widest *position = &all->positions[kind.held == kind.least  ? AT_LEAST
                                       : kind.held == kind.most ? AT_MOST
                                                                : INSIDE];
    pn_wide weight = pn_amount(all->model->constraints[0].amounts, kind.item);
    pn_wide divisor = all->divisor == 1 ? 1 : pn_wide_gcd(weight, all->divisor);
    position = divisor == all->divisor ? position : &all->positions[INSIDE];
    all->divisor = divisor;
    all->free_count++;
    size_t place = position->count;
    position->count += position->count < all->choice.most;
    for (; place > 0 && position->best[place - 1].width < own.width; place--)
        if (place < position->count)
            position->best[place] = position->best[place - 1];
    if (place < position->count)
        position->best[place] = own;
}

/* Lists the group's free kinds, and returns an assignment within their ranges. An item can be
 * absent only if the group has another option. */
static pn_assignment survey_group(survey *all, uint32_t group) {
    const pn_model *model = all->model;
    pn_assignment base = all->lagrangian->base[group];
    pn_assignment held = pn_assignment_of(group, 0, 0);
    pn_wide floor = floor_of_group(all, group);
    bool may_be_empty = !model->exactly_one[group] && floor <= 0;
    size_t options = may_be_empty;
    for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        pn_kind kind = counts_reaching(all, group, j, floor);
        options += kind.most > 0;
        if (kind.most > 0 && (j == base.item || (held.copies == 0 && !may_be_empty)))
            held = pn_assignment_of(group, j, pn_clamp(base.copies, kind.least, kind.most));
    }
    for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        pn_kind kind = counts_reaching(all, group, j, floor);
        kind.least = options > 1 ? 0 : kind.least;
        kind.held = held.item == j ? held.copies : 0;
        if (kind.least < kind.most)
            add_free_kind(all, kind);
    }
    return held;
}

/* Takes the positions in turn, and keeps the kinds in the order of their items. */
static void choose_kinds(const survey *all, pn_free_kinds *own) {
    own->partial = all->free_count > all->choice.most;
    size_t wanted = own->partial ? all->choice.drawn : all->free_count;
    assert(wanted <= all->free_count && wanted <= PN_MOST_DIMENSION);
    own->count = 0;
    for (size_t turn = 0; own->count < wanted; turn++) {
        const widest *position = &all->positions[turn % POSITIONS];
        if (turn / POSITIONS >= position->count)
            continue;
        pn_kind kind = position->best[turn / POSITIONS].kind;
        size_t place = own->count++;
        for (; place > 0 && own->kinds[place - 1].item > kind.item; place--)
            own->kinds[place] = own->kinds[place - 1];
        own->kinds[place] = kind;
    }
}

/* Writes a row for a column of the model, whose total may change by low to high from what is held.
 * Returns as pn_find_free_kinds does. */
static pn_outcome write_row(const pn_free_kinds *own, size_t row, const int64_t *amounts,
                            pn_wide low, pn_wide high) {
    pn_region *region = own->region;
    pn_wide least = 0;
    pn_wide greatest = 0;
    for (size_t k = 0; k < own->count; k++) {
        const pn_kind *kind = &own->kinds[k];
        pn_wide amount = pn_basis_vector(region, k)[row] = pn_amount(amounts, kind->item);
        pn_wide ends[2] = {amount * (kind->least - kind->held), amount * (kind->most - kind->held)};
        least += pn_min_wide(ends[0], ends[1]);
        greatest += pn_max_wide(ends[0], ends[1]);
    }
    low = pn_max_wide(low, least);
    high = pn_min_wide(high, greatest);
    region->low[row] = pn_clamp(low, -INT64_MAX, INT64_MAX);
    region->high[row] = pn_clamp(high, -INT64_MAX, INT64_MAX);
    return low > high                                             ? PN_NONE
           : low == region->low[row] && high == region->high[row] ? PN_FOUND
                                                                  : PN_OPEN;
}

static pn_outcome write_region(const survey *all, pn_wide trial_cutoff, const pn_wide *totals,
                               const pn_free_kinds *own) {
    const pn_model *model = all->model;
    pn_region *region = own->region;
    for (size_t i = 0; i < own->count; i++) {
        for (size_t k = 0; k < own->count; k++)
            pn_basis_vector(region, k)[i] = i == k;
        region->low[i] = own->kinds[i].least - own->kinds[i].held;
        region->high[i] = own->kinds[i].most - own->kinds[i].held;
    }
    pn_outcome outcome = write_row(own, region->rows - 1, model->values, trial_cutoff - own->value,
                                   trial_cutoff - own->value + all->gap / all->lagrangian->scale);
    for (size_t i = 0; i < model->constraint_count && outcome == PN_FOUND; i++) {
        const pn_constraint *constraint = &model->constraints[i];
        pn_wide multiplier = all->lagrangian->multipliers[i];
        pn_wide low = constraint->low;
        pn_wide high = constraint->high;
        if (multiplier > 0)
            low = pn_max_wide(low, high - all->gap / multiplier);
        if (multiplier < 0)
            high = pn_min_wide(high, low - all->gap / multiplier);
        outcome =
            write_row(own, own->count + i, constraint->amounts, low - totals[i], high - totals[i]);
    }
    if (outcome == PN_FOUND)
        pn_set_first_scales(region);
    return outcome;
}

pn_outcome pn_find_free_kinds(const pn_model *model, const pn_lagrangian *lagrangian,
                              pn_wide trial_cutoff, pn_kind_choice choice, pn_free_kinds *own) {
    pn_run *run = model->run;
    survey all = {.model = model,
                  .lagrangian = lagrangian,
                  .gap = pn_scaled_gap(lagrangian, trial_cutoff),
                  .choice = choice};
    assert(all.gap >= 0);
    for (uint32_t group = 0; group < model->groups; group++) {
        if (pn_stopped_at(run, group))
            return PN_STOPPED;
        own->selection[group] = survey_group(&all, group);
    }
    choose_kinds(&all, own);
    pn_wide totals[PN_MOST_CONSTRAINTS];
    int64_t value = 0;
    if (!pn_total_selection(model, own->selection, totals, &value))
        return PN_STOPPED;
    own->value = value;
    pn_region shape = {.dimension = own->count, .rows = own->count + model->constraint_count + 1};
    if (shape.rows > PN_MOST_REGION_ROWS)
        return PN_OPEN;
    if (!(own->region = pn_copy_region(run, &shape)))
        return pn_failure(run);
    pn_outcome outcome = write_region(&all, trial_cutoff, totals, own);
    if (outcome != PN_FOUND)
        pn_free_region(run, own->region);
    return outcome;
}
