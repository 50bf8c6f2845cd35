/* The rounds: each draws a sample of a band, copies it into a program of its own, solves that, and
 * prices all the groups at the result. */
#include "bound/sifting.h"

#include "bound/simplex.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

/* A model's totals are below 2^76, so a sample's are below 2^96. */
enum { MOST_MULTIPLICITY = 1 << 20 };

/* The band's edge is placed by the margins of this many groups. */
enum { SURVEYED = 4096 };

/* Of all the values: a smaller rise in L(y) may come from their perturbation. */
static const long double TIE_TOLERANCE = 1e-10L;

typedef struct member {
    uint32_t group;
    union {
        float margin;          /* while the band's edge is sought */
        uint32_t multiplicity; /* in a sample: how many groups like it it stands for */
    };
} member;

#define SORT_NAME(verb) verb##_by_margin
#define SORT_TYPE member
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->margin != (b)->margin ? (a)->margin < (b)->margin : (a)->group < (b)->group)
#include "runtime/sort_template.h"

typedef struct sieve {
    const pn_model *model;
    pn_basis *basis;
    pn_group_price *prices;
    pn_wide key_totals[PN_MOST_CONSTRAINTS];
    long double dual_value; /* at the basis */
    bool is_level;          /* the last round left that as it was */
    member *members;        /* room for every group; a sample's come first, in their order */
    size_t sample_size;     /* the groups that one should have */
    double *work;
} sieve;

/* A copy of the members, with each one's numbers times its multiplicity. */
typedef struct sample {
    pn_model model;
    pn_basis basis;
    int64_t *columns; /* the values, the counts and each constraint's amounts */
    double *perturbations;
    uint32_t *starts;
    uint8_t *exactly_one;
} sample;

static size_t first_sample_size(const pn_model *model) {
    size_t m = model->constraint_count;
    return pn_max_size(pn_tuning.sample_entries / m * model->groups / model->n,
                       pn_tuning.least_sample * m);
}

/* A band of up to this width is solved exactly. */
static size_t exact_width(const sieve *own) { return 2 * own->sample_size; }

/* Sets a margin that about `width` groups are within. False if the run halts. */
static bool find_edge(const sieve *own, size_t width, float *edge) {
    size_t groups = own->model->groups;
    size_t stride = pn_max_size(width / SURVEYED, 1);
    size_t count = groups / stride;
    *edge = INFINITY;
    if (width / stride >= count)
        return true;
    for (size_t k = 0; k < count; k++) {
        uint32_t group = (uint32_t)(k * stride + pn_mix(k) % stride);
        own->members[k] = (member){.group = group, .margin = own->prices[group].margin};
    }
    bool done = select_by_margin(own->model->run, own->members, count, width / stride);
    *edge = fmaxf(own->members[width / stride].margin, 0);
    return done;
}

/* Lists the members, and returns how many they are. A group is drawn with a chance in proportion to
 * its size (Horvitz and Thompson, 1952), so that the few largest are never missed. Those with basic
 * edges are always in, and so is all of a band that is narrow enough. */
static size_t draw_members(const sieve *own, float edge, size_t width) {
    const pn_model *model = own->model;
    bool is_whole = width <= exact_width(own);
    double band_size = 0;
    for (size_t group = 0; group < model->groups && !is_whole; group++)
        band_size += own->prices[group].margin <= edge ? own->prices[group].size : 0;
    double share = band_size / (double)own->sample_size;
    size_t count = 0;
    for (uint32_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        pn_group_price price = own->prices[group];
        if (price.margin > edge)
            continue;
        double ratio = price.margin < 0 ? 0 : share / price.size;
        uint32_t multiplicity = ratio < MOST_MULTIPLICITY ? (uint32_t)ratio + 1 : MOST_MULTIPLICITY;
        own->members[count] = (member){.group = group, .multiplicity = multiplicity};
        count += (pn_mix((uint64_t)width << 32 | group) >> 32) * multiplicity >> 32 == 0;
    }
    return count;
}

static size_t cells_of(const sample *copy) {
    return copy->model.n * (2 + copy->model.constraint_count);
}

/* End it either way. */
static bool begin_sample(const sieve *own, size_t groups, sample *copy) {
    const pn_model *whole = own->model;
    pn_run *run = whole->run;
    *copy = (sample){.model = *whole};
    copy->model.groups = groups;
    if (!PN_NEW(run, copy->starts, groups + 1) || !PN_NEW(run, copy->exactly_one, groups))
        return false;
    copy->starts[0] = 0;
    for (size_t k = 0; k < groups; k++) {
        uint32_t group = own->members[k].group;
        copy->starts[k + 1] = copy->starts[k] + whole->starts[group + 1] - whole->starts[group];
        copy->exactly_one[k] = whole->exactly_one[group];
    }
    copy->model.n = copy->starts[groups];
    copy->model.starts = copy->starts;
    copy->model.exactly_one = copy->exactly_one;
    return PN_NEW(run, copy->basis.keys, groups) && PN_NEW(run, copy->columns, cells_of(copy)) &&
           PN_NEW(run, copy->perturbations, copy->model.n);
}

static void end_sample(sample *copy) {
    pn_run *run = copy->model.run;
    PN_DELETE(run, copy->starts, copy->model.groups + 1);
    PN_DELETE(run, copy->exactly_one, copy->model.groups);
    PN_DELETE(run, copy->basis.keys, copy->model.groups);
    PN_DELETE(run, copy->columns, cells_of(copy));
    PN_DELETE(run, copy->perturbations, copy->model.n);
}

/* Item j of the sample's group k is item j + this of the whole model. */
static uint32_t item_offset(const sieve *own, const sample *copy, size_t k) {
    return own->model->starts[own->members[k].group] - copy->starts[k];
}

/* A product that overflows is cut off, which only spoils the estimate. */
static int64_t multiple_of(int64_t number, uint32_t multiplicity) {
    return pn_clamp((pn_wide)number * multiplicity, INT64_MIN, INT64_MAX);
}

static void copy_items(const sieve *own, sample *copy) {
    const pn_model *whole = own->model;
    size_t n = copy->model.n;
    int64_t *values = copy->columns;
    int64_t *most = values + n;
    int64_t *amounts = most + n;
    for (size_t k = 0; k < copy->model.groups; k++) {
        uint32_t times = own->members[k].multiplicity;
        for (uint32_t j = copy->starts[k]; j < copy->starts[k + 1]; j++) {
            uint32_t origin = j + item_offset(own, copy, k);
            values[j] = multiple_of(whole->values[origin], times);
            most[j] = pn_most(whole, origin);
            copy->perturbations[j] = pn_perturbation(origin) * times;
            for (size_t i = 0; i < whole->constraint_count; i++)
                amounts[i * n + j] =
                    multiple_of(pn_amount(whole->constraints[i].amounts, origin), times);
        }
    }
    copy->model.values = values;
    copy->model.most = whole->most ? most : NULL;
    for (size_t i = 0; i < whole->constraint_count; i++)
        copy->model.constraints[i].amounts = amounts + i * n;
}

static uint32_t shifted_vertex(uint32_t vertex, uint32_t items) {
    return vertex == PN_NOTHING ? vertex : vertex + 2 * items;
}

/* The sample's sides are as far from its keys' totals as the whole model's are from theirs. */
static void hold_other_groups(const sieve *own, sample *copy) {
    for (size_t k = 0; k < copy->model.groups; k++)
        copy->basis.keys[k] =
            shifted_vertex(own->basis->keys[own->members[k].group], -item_offset(own, copy, k));
    for (size_t i = 0; i < copy->model.constraint_count; i++) {
        pn_constraint *constraint = &copy->model.constraints[i];
        pn_wide held = own->key_totals[i];
        for (size_t k = 0; k < copy->model.groups; k++)
            held -= pn_amount_of(constraint->amounts,
                                 pn_vertex_assignment(&copy->model, k, copy->basis.keys[k]));
        constraint->low -= constraint->low > -PN_INFINITY ? held : 0;
        constraint->high -= constraint->high < PN_INFINITY ? held : 0;
    }
}

/* Renames a basis's edges, and their groups' keys, from the whole model's numbers to the sample's
 * or back. The other keys follow from the multipliers, which multiplicities do not change. */
static void carry_basis(const sieve *own, sample *copy, bool back) {
    const pn_basis *from = back ? &copy->basis : own->basis;
    pn_basis *to = back ? own->basis : &copy->basis;
    uint32_t *keys = to->keys;
    *to = *from;
    to->keys = keys;
    for (pn_basic *edge = to->basics; edge < to->basics + to->size; edge++) {
        if (!pn_is_edge(*edge))
            continue;
        uint32_t k = back ? edge->group : 0;
        while (!back && own->members[k].group != edge->group)
            k++;
        uint32_t shift = back ? item_offset(own, copy, k) : -item_offset(own, copy, k);
        uint32_t group = back ? own->members[k].group : k;
        keys[group] = shifted_vertex(from->keys[edge->group], shift);
        *edge = (pn_basic){.group = group, .vertex = shifted_vertex(edge->vertex, shift)};
    }
}

/* PN_FOUND if its sample has an optimum, which then replaces the basis; PN_OPEN if not; or a
 * failure. A sample of everything holds no group, and keeps the model's own sides. */
static pn_outcome solve_band(const sieve *own, size_t width) {
    pn_run *run = own->model->run;
    float edge = 0;
    size_t groups = find_edge(own, width, &edge) ? draw_members(own, edge, width) : 0;
    if (run->halted || groups == 0)
        return run->halted ? PN_STOPPED : PN_OPEN;
    sample copy;
    pn_outcome outcome = PN_NO_MEMORY;
    if (begin_sample(own, groups, &copy)) {
        copy_items(own, &copy);
        if (width < own->model->groups)
            hold_other_groups(own, &copy);
        carry_basis(own, &copy, false);
        pn_linear_program program = {
            .model = &copy.model, .whole = own->model, .perturbations = copy.perturbations};
        outcome = pn_pivot_to_optimum(&program, &copy.basis, own->work);
    }
    if (outcome == PN_FOUND)
        carry_basis(own, &copy, true);
    end_sample(&copy);
    return outcome;
}

static pn_outcome price_groups(sieve *own) {
    return pn_price_groups(own->model, own->basis, own->prices, own->key_totals, own->work);
}

/* L(y) = the keys' value + sum y[i] (side[i] - the keys' total), roughly. */
static long double dual_value(const sieve *own) {
    const pn_model *model = own->model;
    const pn_basis *basis = own->basis;
    pn_wide value = 0;
    for (size_t group = 0; group < model->groups; group++)
        value +=
            pn_amount_of(model->values, pn_vertex_assignment(model, group, basis->keys[group]));
    long double total = (long double)value;
    for (size_t i = 0; i < model->constraint_count; i++) {
        pn_wide side = basis->sides[i] > 0 ? model->constraints[i].high : model->constraints[i].low;
        total += basis->multipliers[i] * (long double)(side - own->key_totals[i]);
    }
    return total;
}

/* Solves a band, and prices the groups as pn_price_groups does. A band that can only just make up
 * for the other groups sends the multipliers far off, so a basis that raises L(y) is given up. */
static pn_outcome play_round(sieve *own, size_t width, bool *improved) {
    pn_basis *basis = own->basis;
    const pn_basis before = *basis;
    uint32_t keys_before[PN_MOST_CONSTRAINTS];
    for (size_t p = 0; p < before.size; p++)
        keys_before[p] = pn_is_edge(before.basics[p]) ? basis->keys[before.basics[p].group] : 0;
    *improved = own->is_level = false;
    pn_outcome outcome = solve_band(own, width);
    if (outcome != PN_FOUND || (outcome = price_groups(own)) != PN_OPEN)
        return outcome;
    long double value = dual_value(own);
    long double tolerance = TIE_TOLERANCE * (long double)own->model->value_span.size;
    *improved = value <= own->dual_value + tolerance;
    own->is_level = *improved && value >= own->dual_value - tolerance;
    if (*improved) {
        own->dual_value = value;
        return PN_OPEN;
    }
    *basis = before;
    for (size_t p = 0; p < before.size; p++)
        if (pn_is_edge(before.basics[p]))
            basis->keys[before.basics[p].group] = keys_before[p];
    return price_groups(own);
}

/* With m constraints, a sample of s groups places the multipliers to within about sqrt(m / s) of
 * its band. After a round that fails, or is exact and yet not the last, the band's width and the
 * sample's size both double. The rate of narrowing stays that of the first sample, which leaves a
 * greater margin. */
static size_t next_width(sieve *own, size_t width, bool improved) {
    const pn_model *model = own->model;
    double error = sqrt((double)model->constraint_count / (double)first_sample_size(model));
    if (improved && width > exact_width(own))
        return pn_max_size((size_t)((double)width * fmin(pn_tuning.band_factor * error, 0.5)),
                           exact_width(own));
    own->sample_size *= 2;
    return pn_min_size(2 * width, model->groups);
}

/* With no multipliers yet, and only one constraint violated, one long step may be all it takes. */
static pn_outcome try_one_step(sieve *own) {
    const pn_model *model = own->model;
    size_t violated = 0;
    for (size_t i = 0; i < model->constraint_count; i++)
        violated += own->key_totals[i] < model->constraints[i].low ||
                    own->key_totals[i] > model->constraints[i].high;
    if (violated > 1)
        return PN_OPEN;
    pn_linear_program whole = {.model = model, .whole = model, .one_step = true};
    pn_outcome outcome = pn_pivot_to_optimum(&whole, own->basis, own->work);
    return outcome != PN_OPEN ? outcome : own->basis->infeasible ? PN_NONE : price_groups(own);
}

static bool sifting_pays(const sieve *own) {
    return own->model->groups >= pn_tuning.sifted_samples * own->sample_size;
}

/* PN_FOUND once the basis is optimal; PN_OPEN once few enough keys are in doubt; PN_NONE if the
 * rounds fail to get there; or a failure. */
static pn_outcome play_rounds(sieve *own, size_t doubtful_keys) {
    pn_basis *basis = own->basis;
    bool is_cold = basis->size == 0;
    size_t width =
        is_cold ? own->model->groups : pn_max_size(basis->doubtful_keys, exact_width(own));
    pn_outcome outcome = price_groups(own);
    if (outcome == PN_OPEN && is_cold)
        outcome = try_one_step(own);
    own->dual_value = outcome == PN_OPEN ? dual_value(own) : 0;
    while (outcome == PN_OPEN && width > doubtful_keys) {
        if (!sifting_pays(own))
            return PN_NONE;
        bool improved = false;
        outcome = play_round(own, width, &improved);
        /* Where all reduced costs tie, rounding errors decide the last few keys. */
        if (outcome == PN_OPEN && own->is_level && width <= exact_width(own))
            return PN_NONE;
        width = next_width(own, width, improved);
        basis->doubtful_keys = outcome == PN_FOUND ? 0 : width;
    }
    return outcome;
}

static pn_outcome sift_down_to(const pn_model *model, pn_basis *basis, size_t doubtful_keys,
                               double *work) {
    sieve own = {.model = model, .basis = basis, .sample_size = first_sample_size(model)};
    own.work = work;
    if (!sifting_pays(&own) || !pn_uses(PN_SIFTING))
        return PN_NONE;
    pn_technique outer = pn_enter(model->run, PN_SIFTING);
    bool ready = PN_NEW(model->run, own.prices, model->groups) &&
                 PN_NEW(model->run, own.members, model->groups);
    pn_outcome outcome = ready ? play_rounds(&own, doubtful_keys) : PN_NO_MEMORY;
    PN_DELETE(model->run, own.prices, model->groups);
    PN_DELETE(model->run, own.members, model->groups);
    pn_tally(model->run, PN_BOUNDS, outcome == PN_FOUND);
    pn_leave(model->run, outer);
    return outcome;
}

/* The simplex method finishes whatever the rounds have not, from their last basis. */
bool pn_sift(const pn_model *model, pn_basis *basis, double *work) {
    pn_outcome outcome =
        model->constraint_count > 1 && model->n > 0 ? sift_down_to(model, basis, 0, work) : PN_NONE;
    basis->doubtful_keys = 0;
    return outcome == PN_FOUND || (outcome != PN_STOPPED && pn_run_simplex(model, basis, work));
}

bool pn_estimate_basis(const pn_model *model, pn_basis *basis, size_t doubtful_keys, double *work) {
    pn_outcome outcome = sift_down_to(model, basis, doubtful_keys, work);
    return outcome == PN_FOUND || outcome == PN_OPEN;
}
