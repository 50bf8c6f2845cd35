/* Whitens the flips' amounts, sorts the groups by variance, and draws them. */
#include "search/typical_selection.h"

#include "runtime/workspace.h"

#include <math.h>

static const double LEAST_CHANCE = 1e-4;    /* a less likely assignment is never drawn */
static const double LEAST_VARIANCE = 1e-14; /* below this, what is left is rounding error */
static const double CAUTION = 4;            /* errors count as if the variance were so much less */

typedef struct uncertain_group {
    double variance; /* in all the dimensions together */
    uint32_t first, end;
} uncertain_group;

#define SORT_NAME(verb) verb##_by_variance
#define SORT_TYPE uncertain_group
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->variance != (b)->variance ? (a)->variance > (b)->variance : (a)->first < (b)->first)
#include "runtime/sort_template.h"

typedef struct drawing {
    const pn_entropy *entropy;
    double *whitened; /* [flip][dimension]: C^-1 amounts, so that each total has variance 1 */
    double error[PN_MOST_DIMENSIONS];    /* the total so far, less its mean */
    double variance[PN_MOST_DIMENSIONS]; /* of the groups still to come, and the slacks */
    uint64_t seed;
} drawing;

static void whiten(drawing *state, size_t flip) {
    const pn_entropy *entropy = state->entropy;
    double *whitened = state->whitened + flip * entropy->dimensions;
    for (size_t i = 0; i < entropy->dimensions; i++) {
        whitened[i] = entropy->amounts[flip * entropy->dimensions + i];
        for (size_t j = 0; j < i; j++)
            whitened[i] -= entropy->factor[i][j] * whitened[j];
        whitened[i] /= entropy->factor[i][i];
    }
}

typedef struct moments {
    double mean, variance;
} moments;

static moments moments_of(const drawing *state, const uncertain_group *group, size_t dimension) {
    double mean = 0;
    double square = 0;
    for (size_t k = group->first; k < group->end; k++) {
        double amount = state->whitened[k * state->entropy->dimensions + dimension];
        mean += state->entropy->chances[k] * amount;
        square += state->entropy->chances[k] * amount * amount;
    }
    return (moments){.mean = mean, .variance = fmax(square - mean * mean, 0)};
}

/* The greatest log(chance) + noise wins, which draws in proportion to the chances if the noise has
 * Gumbel's distribution. */
static double noisy_log(drawing *state, double chance) {
    if (chance < LEAST_CHANCE)
        return -INFINITY;
    return log(chance / -log(((double)(pn_mix(state->seed++) >> 12) + 0.5) * 0x1p-52));
}

static void draw_group(drawing *state, const uncertain_group *group, pn_assignment *selection) {
    const pn_entropy *entropy = state->entropy;
    for (size_t i = 0; i < entropy->dimensions; i++) {
        moments own = moments_of(state, group, i);
        state->error[i] -= own.mean;
        state->variance[i] = fmax(state->variance[i] - own.variance, LEAST_VARIANCE);
    }
    double of_base = 1;
    double highest = -INFINITY;
    size_t best = group->first;
    for (size_t k = group->first; k < group->end; k++) {
        double score = noisy_log(state, entropy->chances[k]);
        for (size_t i = 0; i < entropy->dimensions; i++) {
            double amount = state->whitened[k * entropy->dimensions + i];
            score -= CAUTION * amount * (state->error[i] + amount / 2) / state->variance[i];
        }
        of_base -= entropy->chances[k];
        best = score > highest ? k : best;
        highest = fmax(highest, score);
    }
    if (highest <= noisy_log(state, of_base))
        return;
    selection[entropy->flips[best].group] = entropy->flips[best];
    for (size_t i = 0; i < entropy->dimensions; i++)
        state->error[i] += state->whitened[best * entropy->dimensions + i];
}

/* Returns how many groups have flips. */
static size_t list_groups(drawing *state, uncertain_group *groups) {
    const pn_entropy *entropy = state->entropy;
    size_t count = 0;
    for (size_t first = 0; first < entropy->count; first = groups[count++].end) {
        uncertain_group *own = &groups[count];
        *own = (uncertain_group){.first = (uint32_t)first,
                                 .end = (uint32_t)pn_end_of_group(entropy, first)};
        for (size_t k = first; k < own->end; k++)
            whiten(state, k);
        for (size_t i = 0; i < entropy->dimensions; i++)
            own->variance += moments_of(state, own, i).variance;
    }
    return count;
}

bool pn_draw_typical_selection(const pn_entropy *entropy, uint64_t seed, pn_assignment *selection) {
    const pn_model *model = entropy->model;
    drawing state = {.entropy = entropy, .seed = seed};
    uncertain_group *groups = NULL;
    for (size_t i = 0; i < entropy->dimensions; i++)
        state.variance[i] = 1;
    bool done = PN_NEW(model->run, state.whitened, entropy->count * entropy->dimensions) &&
                PN_NEW(model->run, groups, model->groups);
    size_t count = done ? list_groups(&state, groups) : 0;
    done = done && sort_by_variance(model->run, groups, count);
    for (size_t i = 0; i < count && done; i++) {
        draw_group(&state, &groups[i], selection);
        done = !pn_stopped_at(model->run, i);
    }
    PN_DELETE(model->run, state.whitened, entropy->count * entropy->dimensions);
    PN_DELETE(model->run, groups, model->groups);
    return done;
}
