/* Newton's method on H, in coordinates that keep ties exact. With y0 the linear optimum's
 * multipliers, a point is (d, b), for y = y0 + d / b. A flip with amounts a, and cost c at y0, then
 * has the exponent -(d a + b c). */
#include "bound/entropy.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIES = 48 /* of a point */ };

static const double NEGLIGIBLE = -25;    /* an exponent so far below its group's greatest */
static const double CLOSE_ENOUGH = 0.25; /* of what H can still fall by, in Newton's estimate */
static const double RIDGE = 1e-10;       /* added to the Hessian's diagonal, as a share of it */

/* A constraint as total + sign slack = side, with the slack from 0 to `range`. */
typedef struct equation {
    double multiplier; /* y0 */
    double residual;   /* the side, less the base's total */
    double sign, range;
} equation;

typedef struct newton {
    pn_entropy *entropy; /* its factor holds the Hessian's lower half until a step is found */
    const pn_lagrangian *linear;
    size_t m;         /* constraints; b comes after their d */
    double gap;       /* L(y0) - z, and half a unit more so that b stays finite */
    double base_cost; /* as in pn_lagrangian */
    equation equations[PN_MOST_CONSTRAINTS];
    /* The last point that was tried. */
    double point[PN_MOST_DIMENSIONS];
    double value, slack_terms; /* H, and the terms that are added to it */
    double gradient[PN_MOST_DIMENSIONS];
} newton;

static void list_flip(newton *state, pn_assignment flip) {
    pn_entropy *entropy = state->entropy;
    const pn_model *model = entropy->model;
    pn_assignment base = state->linear->base[flip.group];
    if (pn_same_assignment(flip, base))
        return;
    assert(entropy->count < entropy->room);
    double *amounts = entropy->amounts + entropy->count * entropy->dimensions;
    for (size_t i = 0; i < state->m; i++)
        amounts[i] = (double)(pn_amount_of(model->constraints[i].amounts, flip) -
                              pn_amount_of(model->constraints[i].amounts, base));
    amounts[state->m] = (double)(pn_reduced_cost_of(model, state->linear, base) -
                                 pn_reduced_cost_of(model, state->linear, flip)) /
                        (double)state->linear->scale;
    entropy->flips[entropy->count++] = flip;
}

/* The two ends of a range of counts stand for all of it. */
static bool list_flips(newton *state) {
    const pn_model *model = state->entropy->model;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        if (!model->exactly_one[group])
            list_flip(state, pn_assignment_of(group, 0, 0));
        for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            if (pn_most(model, j) > 0)
                list_flip(state, pn_assignment_of(group, j, 1));
            if (pn_most(model, j) > 1)
                list_flip(state, pn_assignment_of(group, j, pn_most(model, j)));
        }
    }
    return !model->run->halted;
}

static equation equation_of(const pn_model *model, const pn_lagrangian *linear, size_t i) {
    const pn_constraint *own = &model->constraints[i];
    pn_wide y = linear->multipliers[i];
    pn_wide high = pn_min_wide(own->high, own->span.greatest);
    pn_wide low = pn_max_wide(own->low, own->span.least);
    bool at_high = y != 0 ? y > 0 : own->high < PN_INFINITY;
    return (equation){.multiplier = (double)y / (double)linear->scale,
                      .residual = (double)((at_high ? high : low) - linear->totals[i]),
                      .sign = at_high ? 1 : -1,
                      .range = (double)(high - low)};
}

static double odds_of(double exponent) {
    return exponent == 0 ? 1 : exponent < NEGLIGIBLE ? 0 : exp(exponent);
}

/* Sets the chances of one group's flips, adds log(1 + sum exp(exponent)) to H, and returns the
 * chance of the base. */
static double find_chances(newton *state, size_t first, size_t end) {
    pn_entropy *entropy = state->entropy;
    double *chances = entropy->chances;
    double greatest = 0;
    for (size_t k = first; k < end; k++) {
        double exponent = 0;
        for (size_t i = 0; i < entropy->dimensions; i++)
            exponent -= state->point[i] * entropy->amounts[k * entropy->dimensions + i];
        chances[k] = exponent;
        greatest = exponent > greatest ? exponent : greatest;
    }
    double of_base = odds_of(-greatest);
    double all = of_base;
    for (size_t k = first; k < end; k++)
        all += chances[k] = odds_of(chances[k] - greatest);
    for (size_t k = first; k < end; k++)
        chances[k] /= all;
    state->value += greatest + (all > 1 ? log(all) : 0);
    return of_base / all;
}

/* A group takes the mean of its amounts from the gradient, and adds their covariance to the
 * Hessian. Both are updated a flip at a time (West, 1979), starting from the base's zeros. */
static void add_group(newton *state, size_t first, size_t end) {
    pn_entropy *entropy = state->entropy;
    size_t dimensions = entropy->dimensions;
    double so_far = find_chances(state, first, end);
    double mean[PN_MOST_DIMENSIONS];
    memset(mean, 0, dimensions * sizeof *mean);
    for (size_t k = first; k < end; k++) {
        if (entropy->chances[k] == 0)
            continue;
        double deviation[PN_MOST_DIMENSIONS];
        double share = entropy->chances[k] / (so_far + entropy->chances[k]);
        for (size_t i = 0; i < dimensions; i++) {
            deviation[i] = entropy->amounts[k * dimensions + i] - mean[i];
            mean[i] += share * deviation[i];
            for (size_t j = 0; j <= i; j++)
                entropy->factor[i][j] += share * so_far * deviation[i] * deviation[j];
        }
        so_far += entropy->chances[k];
    }
    for (size_t i = 0; i < dimensions; i++)
        state->gradient[i] -= mean[i];
}

/* A slack's term is the log of the mean of exp(-t slack) over its range, for t = sign b y. With
 * x = |t| range, the slack is on average range (1 / x - 1 / (e^x - 1)) from the likelier end. */
static void add_equation(newton *state, size_t i) {
    const equation *own = &state->equations[i];
    double(*hessian)[PN_MOST_DIMENSIONS] = state->entropy->factor;
    size_t last = state->m;
    double t = own->sign * (state->point[last] * own->multiplier + state->point[i]);
    double x = fmax(fabs(t) * own->range, 1e-3);
    double tail = 1 / expm1(fmin(x, 500));
    double mean = own->range * (t < 0 ? 1 - 1 / x + tail : 1 / x - tail);
    double variance = own->range * own->range * (1 / (x * x) - tail * (1 + tail));
    state->value += state->point[i] * own->residual + (t < 0 ? x : 0);
    state->slack_terms -= log(x * (1 + tail));
    state->gradient[i] += own->residual - own->sign * mean;
    state->gradient[last] -= own->sign * mean * own->multiplier;
    hessian[i][i] += variance;
    hessian[last][i] += variance * own->multiplier;
    hessian[last][last] += variance * own->multiplier * own->multiplier;
}

/* Finds H and its derivatives at the point. The value's own slack has no limit, so its term is
 * -log b. */
static void try_point(newton *state) {
    pn_entropy *entropy = state->entropy;
    double b = state->point[state->m];
    for (size_t i = 0; i < entropy->dimensions; i++) {
        state->gradient[i] = 0;
        memset(entropy->factor[i], 0, (i + 1) * sizeof(double));
    }
    state->value = b * (state->gap - state->base_cost);
    state->slack_terms = -log(b);
    state->gradient[state->m] = state->gap - state->base_cost - 1 / b;
    entropy->factor[state->m][state->m] = 1 / (b * b);
    for (size_t i = 0; i < state->m; i++)
        add_equation(state, i);
    for (size_t first = 0, end = 0, groups = 0;
         first < entropy->count && !pn_stopped_at(entropy->model->run, groups);
         first = end, groups++)
        add_group(state, first, end = pn_end_of_group(entropy, first));
}

/* Solves Hessian step = -gradient by Cholesky's method, which leaves the factor in the Hessian's
 * place. A coordinate with no variance stays. Returns what the step should gain. */
static double find_step(const newton *state, double *step) {
    double(*factor)[PN_MOST_DIMENSIONS] = state->entropy->factor;
    size_t dimensions = state->m + 1;
    double gain = 0;
    for (size_t i = 0; i < dimensions; i++) {
        factor[i][i] *= 1 + RIDGE;
        step[i] = -state->gradient[i];
        for (size_t j = 0; j <= i; j++) {
            for (size_t k = 0; k < j; k++)
                factor[i][j] -= factor[i][k] * factor[j][k];
            if (j < i) {
                factor[i][j] /= factor[j][j];
                step[i] -= factor[i][j] * step[j];
            }
        }
        factor[i][i] = factor[i][i] > 0 ? sqrt(factor[i][i]) : INFINITY;
        step[i] /= factor[i][i];
        gain += step[i] * step[i] / 2;
    }
    for (size_t i = dimensions; i-- > 0;) {
        for (size_t j = i + 1; j < dimensions; j++)
            step[i] -= factor[j][i] * step[j];
        step[i] /= factor[i][i];
    }
    return gain;
}

/* A constraint with no multiplier starts with a slack of about the deviation of its total. */
static void choose_start(const newton *state, double *point) {
    const pn_entropy *entropy = state->entropy;
    point[state->m] = (double)entropy->dimensions / state->gap;
    for (size_t i = 0; i < state->m; i++) {
        double variance = 1;
        for (size_t k = 0; k < entropy->count; k++) {
            double amount = entropy->amounts[k * entropy->dimensions + i];
            variance += amount * amount / 4;
        }
        const equation *own = &state->equations[i];
        point[i] = own->multiplier == 0 ? own->sign / sqrt(variance) : 0;
    }
}

/* A step that fails is cut to a quarter, and the next may be four times as long again. The last
 * point that it tries is the best. */
static void minimise(newton *state, double *work) {
    pn_entropy *entropy = state->entropy;
    double best[PN_MOST_DIMENSIONS] = {0};
    double step[PN_MOST_DIMENSIONS] = {0};
    double least = INFINITY;
    double length = 1;
    choose_start(state, best);
    for (int tries = 1; !entropy->model->run->halted; tries++) {
        bool last = tries == MOST_TRIES;
        for (size_t i = 0; i <= state->m; i++)
            state->point[i] = best[i] + (last ? 0 : length * step[i]);
        bool valid = state->point[state->m] > 0;
        if (valid) {
            try_point(state);
            *work += (double)(entropy->count * entropy->dimensions);
        }
        if (!last && !(valid && state->value + state->slack_terms < least)) {
            length /= 4;
            continue;
        }
        least = state->value + state->slack_terms;
        memcpy(best, state->point, sizeof best);
        length = fmin(4 * length, 1);
        if (!(find_step(state, step) > CLOSE_ENOUGH) || last)
            return;
    }
}

static void choose_likeliest(const pn_entropy *entropy, pn_assignment *base) {
    for (size_t first = 0, end = 0; first < entropy->count; first = end) {
        size_t best = first;
        double of_base = 1;
        end = pn_end_of_group(entropy, first);
        for (size_t k = first; k < end; k++) {
            of_base -= entropy->chances[k];
            best = entropy->chances[k] > entropy->chances[best] ? k : best;
        }
        if (entropy->chances[best] > of_base)
            base[entropy->flips[best].group] = entropy->flips[best];
    }
}

static bool evaluate_lagrangian(const newton *state) {
    pn_entropy *entropy = state->entropy;
    const pn_model *model = entropy->model;
    pn_assignment *base = entropy->lagrangian.base;
    pn_basis basis = {.size = 0};
    for (size_t i = 0; i < state->m; i++)
        basis.multipliers[i] =
            (long double)state->linear->multipliers[i] / (long double)state->linear->scale +
            (long double)(state->point[i] / state->point[state->m]);
    if (model->run->halted ||
        !pn_copy(model->run, base, state->linear->base, model->groups * sizeof *base))
        return false;
    choose_likeliest(entropy, base);
    return pn_evaluate_lagrangian(model, &basis, base, &entropy->lagrangian) == PN_OPEN;
}

bool pn_maximise_entropy(const pn_model *model, const pn_lagrangian *linear, pn_wide cutoff,
                         pn_entropy *entropy, double *work) {
    pn_run *run = model->run;
    pn_technique outer = pn_enter(run, PN_ENTROPY);
    pn_wide gap = pn_scaled_gap(linear, cutoff);
    assert(gap >= 0);
    newton state = {.entropy = entropy,
                    .linear = linear,
                    .m = model->constraint_count,
                    .gap = (double)gap / (double)linear->scale + 0.5,
                    .base_cost = (double)linear->base_cost / (double)linear->scale};
    *entropy = (pn_entropy){.model = model,
                            .room = model->most ? 2 * model->n + model->groups : model->n,
                            .dimensions = state.m + 1};
    for (size_t i = 0; i < state.m; i++)
        state.equations[i] = equation_of(model, linear, i);
    bool done = PN_NEW(run, entropy->lagrangian.base, model->groups) &&
                PN_NEW(run, entropy->lagrangian.least_costs, model->groups) &&
                PN_NEW(run, entropy->flips, entropy->room) &&
                PN_NEW(run, entropy->chances, entropy->room) &&
                PN_NEW(run, entropy->amounts, entropy->room * entropy->dimensions) &&
                list_flips(&state);
    if (done)
        minimise(&state, work);
    entropy->bits = state.value / M_LN2;
    done = done && evaluate_lagrangian(&state);
    pn_tally(run, PN_BOUNDS, done);
    pn_leave(run, outer);
    return done;
}

void pn_entropy_end(pn_entropy *entropy) {
    const pn_model *model = entropy->model;
    PN_DELETE(model->run, entropy->lagrangian.base, model->groups);
    PN_DELETE(model->run, entropy->lagrangian.least_costs, model->groups);
    PN_DELETE(model->run, entropy->flips, entropy->room);
    PN_DELETE(model->run, entropy->chances, entropy->room);
    PN_DELETE(model->run, entropy->amounts, entropy->room * entropy->dimensions);
}
