/* One iteration: choose the variable that leaves, form its tableau row, choose the one that enters,
 * and update the reduced costs, the levels, the weights and the inverse.
 *
 * With reduced costs d, the value is sum d[j] x[j] over the nonbasic variables. Each of those is at
 * its high bound if d[j] > 0, and at its low one if d[j] < 0. */
#include "bound/sparse_simplex.h"

#include <math.h>
#include <string.h>

static const double PRIMAL_TOLERANCE = 1e-9;
static const double DUAL_TOLERANCE = 1e-12;
static const double LEAST_PIVOT = 1e-9;
static const double TINY = 1e-14;

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_sparse_simplex *own = owner;
    size_t all = own->n + own->m;
    PN_PLACE(arrays, own->levels, all);
    PN_PLACE(arrays, own->low, all);
    PN_PLACE(arrays, own->high, all);
    PN_PLACE(arrays, own->reduced_costs, all);
    PN_PLACE(arrays, own->is_basic, all);
    PN_PLACE(arrays, own->basics, own->m);
    PN_PLACE(arrays, own->weights, own->m);
    PN_PLACE(arrays, own->infeasibilities, own->m);
    PN_PLACE(arrays, own->inverse_row, own->m);
    PN_PLACE(arrays, own->column, own->m);
    PN_PLACE(arrays, own->product, own->m);
    PN_PLACE(arrays, own->shift, own->m);
    PN_PLACE(arrays, own->row, all);
    PN_PLACE(arrays, own->row_variables, all + 1);
    PN_PLACE(arrays, own->breakpoints, all);
    pn_list_eta_arrays(&own->inverse, arrays);
}

/* The etas' entries come last, and only those in use matter. */
static size_t bytes_in_use(const pn_sparse_simplex *own) {
    return (size_t)((char *)(own->inverse.entries + own->inverse.entry_count) - own->arrays.block);
}

static void add_column(pn_sparse_simplex *own, size_t j, double times, double *vector) {
    const size_t *starts = own->scaled->program->variable_starts;
    const pn_real_entry *entries = own->scaled->by_variable;
    if (j >= own->n) {
        vector[j - own->n] += times;
        return;
    }
    for (size_t k = starts[j]; k < starts[j + 1]; k++)
        vector[entries[k].index] += times * entries[k].amount;
    own->inverse.work += starts[j + 1] - starts[j];
}

/* The basic variables follow when the shift is applied. */
static inline void move_nonbasic(pn_sparse_simplex *own, size_t j, double level) {
    double move = level - own->levels[j];
    if (move == 0)
        return;
    own->levels[j] = level;
    own->value += own->reduced_costs[j] * move;
    add_column(own, j, -move, own->shift);
}

/* Where the reduced cost is all but 0, the nearer bound will do. */
static inline void move_to_best_bound(pn_sparse_simplex *own, size_t j) {
    double cost = own->reduced_costs[j];
    bool high =
        fabs(cost) > DUAL_TOLERANCE ? cost > 0 : 2 * own->levels[j] > own->low[j] + own->high[j];
    move_nonbasic(own, j, high ? own->high[j] : own->low[j]);
}

static inline void measure_infeasibility(pn_sparse_simplex *own, size_t place) {
    size_t j = own->basics[place];
    double above = own->levels[j] - own->high[j];
    double below = own->low[j] - own->levels[j];
    double excess = above > below ? above : below;
    own->infeasibilities[place] = excess > PRIMAL_TOLERANCE ? excess * excess : 0;
}

static void apply_shift(pn_sparse_simplex *own) {
    pn_ftran(&own->inverse, own->shift);
    for (size_t place = 0; place < own->m; place++) {
        if (own->shift[place] == 0)
            continue;
        own->levels[own->basics[place]] += own->shift[place];
        own->shift[place] = 0;
        measure_infeasibility(own, place);
    }
    own->inverse.work += own->m;
}

/* y = v_B B^-1, and d = v - y A. */
static void recompute_reduced_costs(pn_sparse_simplex *own) {
    const size_t *starts = own->scaled->program->constraint_starts;
    const pn_real_entry *entries = own->scaled->by_constraint;
    double *multipliers = own->product;
    for (size_t place = 0; place < own->m; place++)
        multipliers[place] =
            own->basics[place] < own->n ? own->scaled->values[own->basics[place]] : 0;
    pn_btran(&own->inverse, multipliers);
    memcpy(own->reduced_costs, own->scaled->values, own->n * sizeof *own->reduced_costs);
    for (size_t i = 0; i < own->m; i++) {
        own->reduced_costs[own->n + i] = -multipliers[i];
        if (own->is_basic[own->n + i])
            continue;
        for (size_t k = starts[i]; k < starts[i + 1]; k++)
            own->reduced_costs[entries[k].index] -= multipliers[i] * entries[k].amount;
        own->inverse.work += starts[i + 1] - starts[i];
    }
}

/* Factorises the basis afresh, and recomputes all that the updates have let drift. The places
 * change, so each weight waits in the tableau row under its variable. */
static void refresh(pn_sparse_simplex *own) {
    for (size_t place = 0; place < own->m; place++)
        own->row[own->basics[place]] = own->weights[place];
    pn_factorise(&own->inverse, own->is_basic, own->basics);
    for (size_t place = 0; place < own->m; place++)
        own->weights[place] = own->row[own->basics[place]] > 0 ? own->row[own->basics[place]] : 1;
    memset(own->row, 0, (own->n + own->m) * sizeof *own->row);
    recompute_reduced_costs(own);
    memset(own->shift, 0, own->m * sizeof *own->shift);
    own->value = 0;
    for (size_t j = 0; j < own->n + own->m; j++) {
        if (own->is_basic[j]) {
            own->reduced_costs[j] = own->levels[j] = 0;
            continue;
        }
        own->value += own->reduced_costs[j] * own->levels[j];
        if (own->levels[j] != 0)
            add_column(own, j, -own->levels[j], own->shift);
        move_to_best_bound(own, j);
    }
    apply_shift(own);
    for (size_t place = 0; place < own->m; place++)
        measure_infeasibility(own, place);
    own->inverse.work += 4 * (own->n + own->m);
}

bool pn_sparse_simplex_begin(const pn_scaled_program *scaled, pn_sparse_simplex *simplex) {
    const pn_program *program = scaled->program;
    *simplex = (pn_sparse_simplex){
        .scaled = scaled, .inverse.scaled = scaled, .n = program->n, .m = program->m};
    if (!pn_allocate_arrays(program->model->run, &simplex->arrays, list_arrays, simplex))
        return false;
    memset(simplex->arrays.block, 0, bytes_in_use(simplex));
    for (size_t j = 0; j < program->n; j++)
        simplex->high[j] = 1;
    for (size_t i = 0; i < program->m; i++) {
        simplex->low[program->n + i] = scaled->slack_low[i];
        simplex->high[program->n + i] = scaled->slack_high[i];
        simplex->is_basic[program->n + i] = true;
        simplex->basics[i] = (uint32_t)(program->n + i);
    }
    refresh(simplex);
    return true;
}

void pn_sparse_simplex_end(pn_sparse_simplex *simplex) { pn_free_arrays(&simplex->arrays); }

void pn_copy_sparse_simplex(pn_sparse_simplex *to, const pn_sparse_simplex *from) {
    memcpy(to->arrays.block, from->arrays.block, bytes_in_use(from));
    to->value = from->value;
    to->inverse.count = from->inverse.count;
    to->inverse.entry_count = from->inverse.entry_count;
    to->inverse.factor_count = from->inverse.factor_count;
    to->inverse.factor_entries = from->inverse.factor_entries;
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
    apply_shift(simplex);
    for (size_t place = 0; place < simplex->m; place++)
        measure_infeasibility(simplex, place);
    simplex->inverse.work += simplex->n + simplex->m;
}

/* The place of the greatest infeasibility^2 / weight, or m if every variable is feasible. */
static size_t choose_leaving(const pn_sparse_simplex *own) {
    size_t best = own->m;
    double greatest = 0;
    for (size_t place = 0; place < own->m; place++)
        if (own->infeasibilities[place] > greatest * own->weights[place]) {
            greatest = own->infeasibilities[place] / own->weights[place];
            best = place;
        }
    return best;
}

/* The basic variable at `place` is minus the sum of row[j] x[j] over the nonbasic ones. */
typedef struct iteration {
    size_t place, row_length;
    double sign;   /* 1 if it is above its high bound, and -1 if below its low one */
    double excess; /* by how much */
    double weight; /* exactly */
} iteration;

static void form_row(pn_sparse_simplex *own, iteration *step) {
    const size_t *starts = own->scaled->program->constraint_starts;
    const pn_real_entry *entries = own->scaled->by_constraint;
    size_t length = 0;
    memset(own->inverse_row, 0, own->m * sizeof *own->inverse_row);
    own->inverse_row[step->place] = 1;
    pn_btran(&own->inverse, own->inverse_row);
    for (size_t i = 0; i < own->m; i++) {
        double factor = own->inverse_row[i];
        if (fabs(factor) < TINY)
            continue;
        step->weight += factor * factor;
        own->row[own->n + i] = factor;
        own->row_variables[length++] = (uint32_t)(own->n + i);
        for (size_t k = starts[i]; k < starts[i + 1]; k++) {
            double *cell = &own->row[entries[k].index];
            double sum = *cell + factor * entries[k].amount;
            own->row_variables[length] = entries[k].index;
            length += *cell == 0;
            *cell = sum == 0 ? TINY * TINY : sum; /* so that it is listed only once */
        }
        own->inverse.work += starts[i + 1] - starts[i];
    }
    step->row_length = length;
}

/* Those that would lessen the excess by leaving their bound. */
static size_t list_breakpoints(const pn_sparse_simplex *own, const iteration *step) {
    size_t count = 0;
    for (size_t k = 0; k < step->row_length; k++) {
        uint32_t j = own->row_variables[k];
        double direction = own->levels[j] == own->low[j] ? 1 : -1;
        double rate = step->sign * direction * own->row[j];
        own->breakpoints[count] = (pn_breakpoint_of_step){
            .step = -direction * own->reduced_costs[j] / rate, .variable = j};
        count += (rate > LEAST_PIVOT) & !own->is_basic[j] & (own->low[j] < own->high[j]);
    }
    return count;
}

static void sink(pn_breakpoint_of_step *heap, size_t count, size_t at) {
    pn_breakpoint_of_step moved = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].step < heap[child].step;
        if (heap[child].step >= moved.step)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* Of those that all but tie with the first, the one with the largest pivot (Harris, 1973). */
static uint32_t steadiest(const pn_sparse_simplex *own, size_t count) {
    const pn_breakpoint_of_step *heap = own->breakpoints;
    uint32_t best = heap->variable;
    for (size_t k = 1; k < count; k++) {
        double size = fabs(own->row[heap[k].variable]);
        if ((heap[k].step - heap->step) * size <= DUAL_TOLERANCE && size > fabs(own->row[best]))
            best = heap[k].variable;
    }
    return best;
}

static inline double relief_of(const pn_sparse_simplex *own, uint32_t j) {
    return fabs(own->row[j]) * (own->high[j] - own->low[j]);
}

static void put_least_first(pn_breakpoint_of_step *list, size_t count) {
    size_t least = 0;
    for (size_t k = 1; k < count; k++)
        least = list[k].step < list[least].step ? k : least;
    pn_breakpoint_of_step first = list[0];
    list[0] = list[least];
    list[least] = first;
}

/* Passes each breakpoint, in order, whose variable can flip to its other bound and still leave some
 * excess, and makes those flips. The next one enters. PN_NOTHING if none is left. Most steps pass
 * few, so the heap is only built after those. */
static uint32_t choose_entering(pn_sparse_simplex *own, const iteration *step) {
    enum { SCANS = 3 };
    pn_breakpoint_of_step *list = own->breakpoints;
    size_t all = list_breakpoints(own, step);
    size_t count = all;
    own->inverse.work += 4 * step->row_length;
    for (double excess = step->excess; count > 0;) {
        if (all - count < SCANS)
            put_least_first(list, count);
        else
            for (size_t at = all - count == SCANS ? count / 2 + 1 : 1; at-- > 0;)
                sink(list, count, at);
        excess -= relief_of(own, list->variable);
        if (excess <= PRIMAL_TOLERANCE)
            break;
        pn_breakpoint_of_step passed = list[0];
        list[0] = list[--count];
        list[count] = passed;
    }
    if (count == 0)
        return PN_NOTHING;
    for (size_t k = count; k < all; k++) {
        uint32_t j = list[k].variable;
        move_nonbasic(own, j, own->levels[j] == own->low[j] ? own->high[j] : own->low[j]);
    }
    if (count < all)
        apply_shift(own);
    return steadiest(own, count);
}

/* d[j] -= row[j] times the dual step, which also clears the row. */
static void update_reduced_costs(pn_sparse_simplex *own, const iteration *step, double dual_step) {
    for (size_t k = 0; k < step->row_length; k++) {
        uint32_t j = own->row_variables[k];
        own->reduced_costs[j] -= own->is_basic[j] ? 0 : dual_step * own->row[j];
        own->row[j] = 0;
    }
}

/* With the entering column c, r = c[i] / c[place] and p = B^-1 times the inverse's row, each weight
 * becomes  w[i] - 2 r p[i] + r^2 w[place]. */
static void update_levels_and_weights(pn_sparse_simplex *own, const iteration *step, double move) {
    const double least_weight = 1e-4;
    double reciprocal = 1 / own->column[step->place];
    memcpy(own->product, own->inverse_row, own->m * sizeof *own->product);
    pn_ftran(&own->inverse, own->product);
    for (size_t place = 0; place < own->m; place++) {
        if (fabs(own->column[place]) < TINY)
            continue;
        double ratio = own->column[place] * reciprocal;
        double weight =
            own->weights[place] + ratio * (ratio * step->weight - 2 * own->product[place]);
        own->weights[place] = weight > least_weight ? weight : least_weight;
        own->levels[own->basics[place]] -= move * own->column[place];
        measure_infeasibility(own, place);
    }
    own->weights[step->place] = fmax(step->weight * reciprocal * reciprocal, least_weight);
    own->inverse.work += 4 * own->m;
}

/* The row and the column each have the pivot. If they disagree, the inverse has decayed. */
static void exchange(pn_sparse_simplex *own, const iteration *step, uint32_t entering) {
    const double decay = 1e-7;
    uint32_t leaving = own->basics[step->place];
    double pivot = own->row[entering];
    memset(own->column, 0, own->m * sizeof *own->column);
    add_column(own, entering, 1, own->column);
    pn_ftran(&own->inverse, own->column);
    bool sound = fabs(own->column[step->place] - pivot) <= decay * fabs(pivot);
    double bound = step->sign > 0 ? own->high[leaving] : own->low[leaving];
    double move = (own->levels[leaving] - bound) / pivot;
    double dual_step = own->reduced_costs[entering] / pivot;
    own->value += own->reduced_costs[entering] * move;
    update_reduced_costs(own, step, dual_step);
    own->column[step->place] = pivot;
    update_levels_and_weights(own, step, move);
    own->reduced_costs[entering] = 0;
    own->reduced_costs[leaving] = -dual_step;
    own->levels[entering] += move;
    own->levels[leaving] = bound;
    own->is_basic[leaving] = false;
    own->is_basic[entering] = true;
    own->basics[step->place] = entering;
    measure_infeasibility(own, step->place);
    if (!sound || !pn_add_pivot(&own->inverse, step->place, own->column))
        refresh(own);
}

pn_simplex_status pn_run_sparse_simplex(pn_sparse_simplex *simplex, double cutoff,
                                        size_t work_limit) {
    for (;;) {
        iteration step = {.place = choose_leaving(simplex)};
        if (step.place == simplex->m)
            return PN_SIMPLEX_OPTIMAL;
        if (pn_simplex_value(simplex) < cutoff)
            return PN_SIMPLEX_CUT_OFF;
        if (pn_simplex_work(simplex) >= work_limit)
            return PN_SIMPLEX_UNFINISHED;
        size_t leaving = simplex->basics[step.place];
        step.sign = simplex->levels[leaving] > simplex->high[leaving] ? 1 : -1;
        step.excess = sqrt(simplex->infeasibilities[step.place]);
        form_row(simplex, &step);
        uint32_t entering = choose_entering(simplex, &step);
        if (entering == PN_NOTHING) {
            update_reduced_costs(simplex, &step, 0);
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
        double own = ray ? simplex->ray_sign * simplex->inverse_row[i]
                         : -simplex->reduced_costs[simplex->n + i] * scaled->value_unit;
        multipliers[i] = own == 0 ? 0 : own / (double)scaled->program->constraints[i].widest;
    }
}
