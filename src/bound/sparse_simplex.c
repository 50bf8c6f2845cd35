/* One iteration: choose the variable that leaves, form its tableau row, choose the one that enters,
 * and update the reduced costs, the levels, the weights and the inverse.
 *
 * With reduced costs d, the value is sum d[j] x[j] over the nonbasic variables. Each of those is at
 * its high bound if d[j] > 0, and at its low one if d[j] < 0. */
#include "bound/sparse_simplex.h"

#include <math.h>
#include <string.h>

static const double LEAST_PIVOT = 1e-9;

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_sparse_simplex *own = owner;
    size_t all = own->n + own->m;
    PN_PLACE(arrays, own->breakpoints, all + 1);
    PN_PLACE(arrays, own->levels, all);
    PN_PLACE(arrays, own->low, all);
    PN_PLACE(arrays, own->high, all);
    PN_PLACE(arrays, own->reduced_costs, all);
    PN_PLACE(arrays, own->is_basic, all);
    PN_PLACE(arrays, own->basics, own->m);
    pn_place_infeasible_list(arrays, &own->infeasible, own->m);
    pn_place_vector(arrays, &own->inverse_row, own->m);
    pn_place_vector(arrays, &own->row, all);
    pn_place_vector(arrays, &own->column, own->m);
    pn_place_vector(arrays, &own->product, own->m);
    pn_place_vector(arrays, &own->shift, own->m);
    pn_place_eta_file(arrays, &own->inverse);
}

/* From `levels` on. The factors' entries come last, and only those in use matter. */
static size_t bytes_in_use(const pn_sparse_simplex *own) {
    const pn_lu_factors *factors = &own->inverse.factors;
    return (size_t)((char *)(factors->triangles.entries + factors->entry_count) -
                    (char *)own->levels);
}

static void add_column(pn_sparse_simplex *own, size_t j, double times, pn_sparse_vector *vector) {
    const size_t *starts = own->scaled->program->variable_starts;
    const pn_real_entry *entries = own->scaled->by_variable;
    if (j >= own->n) {
        pn_add_at(vector, (uint32_t)(j - own->n), times);
        return;
    }
    for (size_t k = starts[j]; k < starts[j + 1]; k++)
        pn_add_at(vector, entries[k].index, times * entries[k].amount);
    own->work += 2 * (starts[j + 1] - starts[j]);
}

/* The basic variables follow when the shift is applied. */
static inline void move_nonbasic(pn_sparse_simplex *own, size_t j, double level) {
    double move = level - own->levels[j];
    if (move == 0)
        return;
    own->levels[j] = level;
    own->value += own->reduced_costs[j] * move;
    add_column(own, j, -move, &own->shift);
}

/* Where the reduced cost is all but 0, the nearer bound will do. */
static inline void move_to_best_bound(pn_sparse_simplex *own, size_t j) {
    double cost = own->reduced_costs[j];
    bool high =
        fabs(cost) > PN_DUAL_TOLERANCE ? cost > 0 : 2 * own->levels[j] > own->low[j] + own->high[j];
    move_nonbasic(own, j, high ? own->high[j] : own->low[j]);
}

static inline void measure_infeasibility(pn_sparse_simplex *own, uint32_t place) {
    size_t j = own->basics[place];
    double above = own->levels[j] - own->high[j];
    double below = own->low[j] - own->levels[j];
    double excess = above > below ? above : below;
    pn_set_infeasibility(&own->infeasible, place,
                         excess > PN_PRIMAL_TOLERANCE ? excess * excess : 0);
}

static void apply_shift(pn_sparse_simplex *own) {
    pn_ftran(&own->inverse, &own->shift);
    for (size_t k = 0; k < own->shift.count; k++) {
        uint32_t place = own->shift.places[k];
        own->levels[own->basics[place]] += own->shift.values[place];
        measure_infeasibility(own, place);
    }
    own->work += 4 * own->shift.count;
    pn_clear_vector(&own->shift);
}

static void apply_shift_and_measure_all(pn_sparse_simplex *own) {
    apply_shift(own);
    for (uint32_t place = 0; place < own->m; place++)
        measure_infeasibility(own, place);
    own->work += own->n + 2 * own->m;
}

/* y = v_B B^-1, and d = v - y A. */
static void recompute_reduced_costs(pn_sparse_simplex *own) {
    const size_t *starts = own->scaled->program->constraint_starts;
    const pn_real_entry *entries = own->scaled->by_constraint;
    pn_sparse_vector *multipliers = &own->product;
    for (uint32_t place = 0; place < own->m; place++)
        if (own->basics[place] < own->n)
            pn_add_at(multipliers, place, own->scaled->values[own->basics[place]]);
    pn_btran(&own->inverse, multipliers);
    memcpy(own->reduced_costs, own->scaled->values, own->n * sizeof *own->reduced_costs);
    for (size_t i = 0; i < own->m; i++) {
        own->reduced_costs[own->n + i] = -multipliers->values[i];
        if (own->is_basic[own->n + i])
            continue;
        for (size_t k = starts[i]; k < starts[i + 1]; k++)
            own->reduced_costs[entries[k].index] -= multipliers->values[i] * entries[k].amount;
        own->work += starts[i + 1] - starts[i];
    }
    pn_clear_vector(multipliers);
}

/* The basic variables get other places. So each weight is set aside by its variable, in the tableau
 * row, which is free between iterations. */
static void reinvert(pn_sparse_simplex *own) {
    double *weights = own->infeasible.weights;
    for (size_t place = 0; place < own->m; place++)
        pn_add_at(&own->row, own->basics[place], weights[place]);
    pn_reinvert(&own->inverse, own->is_basic, own->basics);
    for (size_t place = 0; place < own->m; place++)
        weights[place] =
            own->row.values[own->basics[place]] > 0 ? own->row.values[own->basics[place]] : 1;
    pn_clear_vector(&own->row);
}

/* Factorises the basis afresh, and recomputes all that the updates have let drift. */
static void refresh(pn_sparse_simplex *own) {
    reinvert(own);
    recompute_reduced_costs(own);
    own->value = 0;
    for (size_t j = 0; j < own->n + own->m; j++) {
        if (own->is_basic[j]) {
            own->reduced_costs[j] = own->levels[j] = 0;
            continue;
        }
        own->value += own->reduced_costs[j] * own->levels[j];
        if (own->levels[j] != 0)
            add_column(own, j, -own->levels[j], &own->shift);
        move_to_best_bound(own, j);
    }
    apply_shift_and_measure_all(own);
    own->work += 4 * (own->n + own->m);
}

bool pn_sparse_simplex_begin(const pn_scaled_program *scaled, pn_sparse_simplex *simplex) {
    const pn_program *program = scaled->program;
    pn_run *run = program->model->run;
    *simplex = (pn_sparse_simplex){
        .scaled = scaled, .inverse.factors.scaled = scaled, .n = program->n, .m = program->m};
    if (!pn_allocate_arrays(run, &simplex->arrays, list_arrays, simplex) ||
        !pn_clear(run, simplex->levels, bytes_in_use(simplex)))
        return false;
    for (size_t j = 0; j < program->n; j++)
        simplex->high[j] = 1;
    for (size_t i = 0; i < program->m; i++) {
        simplex->low[program->n + i] = scaled->slack_low[i];
        simplex->high[program->n + i] = scaled->slack_high[i];
        simplex->is_basic[program->n + i] = true;
        simplex->basics[i] = (uint32_t)(program->n + i);
        simplex->infeasible.weights[i] = 1;
    }
    refresh(simplex);
    return true;
}

void pn_sparse_simplex_end(pn_sparse_simplex *simplex) { pn_free_arrays(&simplex->arrays); }

/* Each keeps its own count of work, and what is timed by that. */
void pn_copy_sparse_simplex(pn_sparse_simplex *to, const pn_sparse_simplex *from) {
    memcpy(to->levels, from->levels, bytes_in_use(from));
    to->value = from->value;
    to->inverse_row.count = from->inverse_row.count;
    to->infeasible.count = from->infeasible.count;
    to->infeasible.postponed = from->infeasible.postponed;
    to->inverse.count = from->inverse.count;
    to->inverse.entry_count = from->inverse.entry_count;
    to->inverse.factors.entry_count = from->inverse.factors.entry_count;
}

void pn_set_simplex_bounds(pn_sparse_simplex *simplex, const int64_t *low, const int64_t *high) {
    const int64_t *most = simplex->scaled->program->most;
    for (size_t j = 0; j < simplex->n; j++) {
        double least = most[j] > 1 ? (double)low[j] / (double)most[j] : (double)low[j];
        double greatest = most[j] > 1 ? (double)high[j] / (double)most[j] : (double)high[j];
        if (least == simplex->low[j] && greatest == simplex->high[j])
            continue;
        simplex->low[j] = least;
        simplex->high[j] = greatest;
        if (!simplex->is_basic[j])
            move_to_best_bound(simplex, j);
    }
    apply_shift_and_measure_all(simplex);
}

/* The basic variable at `place` is minus the sum of row[j] x[j] over the nonbasic ones. */
typedef struct iteration {
    uint32_t place;
    double sign;   /* 1 if it is above its high bound, and -1 if below its low one */
    double weight; /* the squared length of its row of the inverse */
} iteration;

/* Returns the number of entries that the tableau row will take to form. */
static size_t form_inverse_row(pn_sparse_simplex *own, uint32_t place) {
    const pn_sparse_vector *factors = &own->inverse_row;
    size_t length = 0;
    pn_clear_vector(&own->inverse_row);
    pn_add_at(&own->inverse_row, place, 1);
    pn_btran(&own->inverse, &own->inverse_row);
    for (const uint32_t *i = factors->places; i < factors->places + factors->count; i++)
        if (fabs(factors->values[*i]) >= PN_TINY)
            length += pn_length(pn_constraint_entries(own->scaled->program, *i));
    return length;
}

/* Nearly every pivot moves a budget's total, and so the few variables that are basic for it. Their
 * tableau rows are as long as the budget. So after one long row, the next is due only after
 *     postponed_passes * its length
 * of other work, and one ratio test then serves for all the pivots between. Finding that a row is
 * long is wasted if it is postponed. That work counts postponed_passes times, so the waste between
 * two long rows is no more than the length of one. */
static bool should_postpone(pn_sparse_simplex *own, size_t length, size_t work_to_find_it) {
    size_t waste = pn_tuning.postponed_passes * work_to_find_it;
    if (length < pn_tuning.long_row_entries)
        return false;
    bool postponed = pn_simplex_work(own) + waste < own->long_row_due;
    own->long_row_due = postponed ? own->long_row_due - waste
                                  : pn_simplex_work(own) + pn_tuning.postponed_passes * length;
    return postponed;
}

/* Forms its row of the inverse too. The first choices after a reinversion see every place, and so
 * start with the budgets. PN_NOTHING if the basis is optimal. */
static uint32_t choose_leaving(pn_sparse_simplex *own) {
    pn_infeasible_list *list = &own->infeasible;
    for (;;) {
        if (pn_simplex_work(own) >= own->long_row_due)
            pn_end_postponement(list);
        uint32_t place =
            pn_choose_leaving(list, own->inverse.count < pn_tuning.full_pricings, &own->work);
        if (place == PN_NOTHING && list->postponed == 0)
            return PN_NOTHING;
        if (place == PN_NOTHING) {
            own->long_row_due = 0; /* only long rows are left */
            continue;
        }
        size_t before = pn_simplex_work(own);
        size_t length = form_inverse_row(own, place);
        if (!should_postpone(own, length, pn_simplex_work(own) - before))
            return place;
        pn_postpone_choice(list);
    }
}

static void form_row(pn_sparse_simplex *own, iteration *step) {
    const size_t *starts = own->scaled->program->constraint_starts;
    const pn_real_entry *entries = own->scaled->by_constraint;
    pn_sparse_vector row = own->row;
    for (size_t at = 0; at < own->inverse_row.count; at++) {
        uint32_t i = own->inverse_row.places[at];
        double factor = own->inverse_row.values[i];
        if (fabs(factor) < PN_TINY)
            continue;
        step->weight += factor * factor;
        pn_add_at(&row, (uint32_t)own->n + i, factor);
        for (size_t k = starts[i]; k < starts[i + 1]; k++)
            pn_add_at(&row, entries[k].index, factor * entries[k].amount);
        own->work += 2 * (starts[i + 1] - starts[i]);
    }
    own->row = row;
}

/* Those that would lessen the infeasibility by leaving their bound. */
static size_t list_breakpoints(pn_sparse_simplex *own, const iteration *step) {
    size_t count = 0;
    for (size_t k = 0; k < own->row.count; k++) {
        uint32_t j = own->row.places[k];
        double direction = own->levels[j] == own->low[j] ? 1 : -1;
        double pivot = step->sign * direction * own->row.values[j];
        double width = own->high[j] - own->low[j];
        own->breakpoints[count] =
            (pn_step_breakpoint){.step = -direction * own->reduced_costs[j] / pivot,
                                 .pivot = pivot,
                                 .relief = pivot * width,
                                 .variable = j};
        count += (pivot > LEAST_PIVOT) & !own->is_basic[j] & (width > 0);
    }
    own->work += 6 * own->row.count;
    return count;
}

/* Makes the long step's flips. PN_NOTHING, with none made, if it passes every breakpoint. */
static uint32_t choose_entering(pn_sparse_simplex *own, const iteration *step) {
    size_t count = list_breakpoints(own, step);
    size_t left =
        pn_pass_breakpoints(own->breakpoints, count, sqrt(own->infeasible.squares[step->place]));
    if (left == 0)
        return PN_NOTHING;
    for (size_t k = left; k < count; k++) {
        uint32_t j = own->breakpoints[k].variable;
        move_nonbasic(own, j, own->levels[j] == own->low[j] ? own->high[j] : own->low[j]);
    }
    if (left < count)
        apply_shift(own);
    return own->breakpoints->variable;
}

/* With the entering column c, r = c[i] / c[place] and p = B^-1 times the inverse's row, each weight
 * becomes  w[i] - 2 r p[i] + r^2 w[place]. */
static void update_levels_and_weights(pn_sparse_simplex *own, const iteration *step, double pivot,
                                      double move) {
    const double least_weight = 1e-4;
    double *weights = own->infeasible.weights;
    for (size_t k = 0; k < own->inverse_row.count; k++)
        pn_add_at(&own->product, own->inverse_row.places[k],
                  own->inverse_row.values[own->inverse_row.places[k]]);
    pn_ftran(&own->inverse, &own->product);
    for (size_t k = 0; k < own->column.count; k++) {
        uint32_t place = own->column.places[k];
        double ratio = own->column.values[place] / pivot;
        double weight =
            weights[place] + ratio * (ratio * step->weight - 2 * own->product.values[place]);
        weights[place] = weight > least_weight ? weight : least_weight;
        own->levels[own->basics[place]] -= move * own->column.values[place];
        measure_infeasibility(own, place);
    }
    weights[step->place] = fmax(step->weight / (pivot * pivot), least_weight);
    own->work += 8 * own->column.count;
    pn_clear_vector(&own->product);
}

/* The row and the column each have the pivot. If they disagree, the inverse has decayed. */
static void exchange(pn_sparse_simplex *own, const iteration *step, uint32_t entering) {
    const double decay = 1e-7;
    uint32_t leaving = own->basics[step->place];
    double pivot = own->row.values[entering];
    double bound = step->sign > 0 ? own->high[leaving] : own->low[leaving];
    double move = (own->levels[leaving] - bound) / pivot;
    double dual_step = own->reduced_costs[entering] / pivot;
    add_column(own, entering, 1, &own->column);
    pn_ftran(&own->inverse, &own->column);
    bool sound = fabs(own->column.values[step->place] - pivot) <= decay * fabs(pivot);
    own->value += own->reduced_costs[entering] * move;
    for (const uint32_t *j = own->row.places; j < own->row.places + own->row.count; j++)
        own->reduced_costs[*j] -= own->is_basic[*j] ? 0 : dual_step * own->row.values[*j];
    update_levels_and_weights(own, step, pivot, move);
    own->reduced_costs[entering] = 0;
    own->reduced_costs[leaving] = -dual_step;
    own->levels[entering] += move;
    own->levels[leaving] = bound;
    own->is_basic[leaving] = false;
    own->is_basic[entering] = true;
    own->basics[step->place] = entering;
    measure_infeasibility(own, step->place);
    bool recorded = sound && pn_add_pivot(&own->inverse, step->place, &own->column);
    pn_clear_vector(&own->row);
    pn_clear_vector(&own->column);
    if (!recorded)
        refresh(own);
}

pn_simplex_status pn_run_sparse_simplex(pn_sparse_simplex *simplex, double cutoff,
                                        size_t work_limit) {
    for (;;) {
        if (pn_simplex_value(simplex) < cutoff)
            return PN_SIMPLEX_CUT_OFF;
        if (pn_simplex_work(simplex) >= work_limit)
            return PN_SIMPLEX_UNFINISHED;
        iteration step = {.place = choose_leaving(simplex)};
        if (step.place == PN_NOTHING)
            return PN_SIMPLEX_OPTIMAL;
        size_t leaving = simplex->basics[step.place];
        step.sign = simplex->levels[leaving] > simplex->high[leaving] ? 1 : -1;
        form_row(simplex, &step);
        uint32_t entering = choose_entering(simplex, &step);
        if (entering == PN_NOTHING) {
            pn_clear_vector(&simplex->row);
            simplex->ray_sign = -step.sign;
            return PN_SIMPLEX_INFEASIBLE;
        }
        exchange(simplex, &step, entering);
    }
}

/* A slack's reduced cost is minus its constraint's multiplier. */
void pn_propose_multipliers(const pn_sparse_simplex *simplex, bool ray, double *multipliers) {
    const pn_scaled_program *scaled = simplex->scaled;
    for (size_t i = 0; i < simplex->m; i++) {
        double own = ray ? simplex->ray_sign * simplex->inverse_row.values[i]
                         : -simplex->reduced_costs[simplex->n + i] * scaled->value_unit;
        multipliers[i] = own == 0 ? 0 : own / (double)scaled->program->constraints[i].widest;
    }
}
