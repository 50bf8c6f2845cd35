#include "bound/simplex.h"

#include "bound/ratio_test.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum { MOST = PN_MOST_CONSTRAINTS };

/* Shares of a typical number: what is taken for rounding error, and the noise that parts ties. */
static const double TOLERANCE = 1e-14, LEAST_GAIN = 1e-13, NOISE = 1e-11;

typedef struct simplex {
    const pn_model *c;
    pn_basis *basis;
    size_t m;
    double noise;
    long double scales[MOST]; /* powers of two that bring each constraint's amounts near 1 */
    long double (*inverse)[MOST];
    double multipliers[MOST], direction[MOST];
    pn_breakpoint *climbs;
    uint32_t counts[PN_MOST_BLOCKS], places[PN_MOST_BLOCKS]; /* of each block's climbs */
    pn_wide totals[MOST];                                    /* of the keys */
} simplex;

static inline double noise_of(const simplex *s, size_t item) {
    return s->noise * ((uint32_t)item * UINT32_C(2654435761) >> 8);
}

/* The loops over items have a copy for the common case: one constraint, and one of each item. */
#define SPECIALISED __attribute__((always_inline)) static inline

static bool is_common(const simplex *s) { return s->m == 1 && !s->c->most; }

/* Of one copy: its profit at the prices, as a cost, and how it serves the direction. */
SPECIALISED pn_breakpoint appraise(const simplex *s, size_t item, bool common) {
    double weight = (double)s->c->constraints[0].amounts[item];
    pn_breakpoint own = {s->multipliers[0] * weight - (double)s->c->values[item],
                         -s->direction[0] * weight};
    for (size_t r = 1; r < s->m && !common; r++) {
        double amount = (double)pn_amount(s->c->constraints[r].amounts, item);
        own.cost += s->multipliers[r] * amount;
        own.gain -= s->direction[r] * amount;
    }
    own.cost -= common ? 0 : noise_of(s, item);
    return own;
}

static pn_assignment key_of(const simplex *s, size_t group) {
    return pn_vertex_assignment(s->c, group, s->basis->keys[group]);
}

static pn_wide along_edge(const simplex *s, const int64_t *amounts, pn_basic edge) {
    return pn_amount_of(amounts, pn_vertex_assignment(s->c, edge.group, edge.vertex)) -
           pn_amount_of(amounts, key_of(s, edge.group));
}

/* Gauss and Jordan's method. False, with nothing changed, if the basis is singular. */
static bool invert(simplex *s) {
    size_t m = s->m;
    long double matrix[m][2 * m];
    long double determinant = 1;
    for (size_t r = 0; r < m; r++) {
        for (size_t p = 0; p < m; p++) {
            pn_basic basic = s->basis->basics[p];
            pn_wide entry = basic.group == PN_NOTHING
                                ? -(basic.vertex == r)
                                : along_edge(s, s->c->constraints[r].amounts, basic);
            matrix[r][p] = (long double)entry * s->scales[r];
            matrix[r][m + p] = p == r ? s->scales[r] : 0;
        }
        determinant /= s->scales[r];
    }
    for (size_t p = 0; p < m; p++) {
        size_t best = p;
        for (size_t r = p + 1; r < m; r++)
            best = fabsl(matrix[r][p]) > fabsl(matrix[best][p]) ? r : best;
        long double pivot = matrix[best][p];
        if (pivot == 0)
            return false;
        determinant *= pivot;
        for (size_t k = p; k < 2 * m; k++) {
            long double entry = matrix[best][k] / pivot;
            matrix[best][k] = matrix[p][k];
            matrix[p][k] = entry;
        }
        for (size_t r = 0; r < m; r++) {
            long double factor = matrix[r][p];
            for (size_t k = p; k < 2 * m && r != p && factor != 0; k++)
                matrix[r][k] -= factor * matrix[p][k];
        }
    }
    for (size_t p = 0; p < m; p++)
        memcpy(s->inverse[p], &matrix[p][m], m * sizeof(long double));
    s->basis->determinant = fabsl(determinant);
    return true;
}

static double noise_in(const simplex *s, pn_assignment assignment) {
    return noise_of(s, assignment.item) * (double)assignment.copies;
}

/* The basis gets the prices of the true values, and the steps those of the noisy ones. */
static void find_multipliers(simplex *s) {
    pn_basis *b = s->basis;
    long double noisy[MOST];
    for (size_t r = 0; r < s->m; r++)
        b->multipliers[r] = noisy[r] = 0;
    for (size_t p = 0; p < s->m; p++) {
        pn_basic edge = b->basics[p];
        if (edge.group == PN_NOTHING)
            continue;
        long double value = (long double)along_edge(s, s->c->values, edge);
        double noise = noise_in(s, pn_vertex_assignment(s->c, edge.group, edge.vertex)) -
                       noise_in(s, key_of(s, edge.group));
        for (size_t r = 0; r < s->m; r++) {
            b->multipliers[r] += b->sides[r] ? value * s->inverse[p][r] : 0;
            noisy[r] += b->sides[r] ? (value + noise) * s->inverse[p][r] : 0;
        }
    }
    for (size_t r = 0; r < s->m; r++)
        s->multipliers[r] = (double)noisy[r];
}

static bool has_edge(const simplex *s, size_t group, size_t except) {
    for (size_t p = 0; p < s->m; p++)
        if (s->basis->basics[p].group == group && p != except)
            return true;
    return false;
}

SPECIALISED void choose_keys_in(const simplex *s, pn_block block, bool common) {
    const pn_model *c = s->c;
    for (size_t group = block.from; group < block.to; group++) {
        double least = c->exactly_one[group] ? INFINITY : 0;
        uint32_t key = PN_NOTHING;
        for (uint32_t i = c->starts[group]; i < c->starts[group + 1]; i++) {
            double cost = appraise(s, i, common).cost;
            bool all = !common && c->most && cost < 0 && c->most[i] > 1;
            cost *= all ? (double)c->most[i] : 1;
            key = cost < least ? 2 * i + all : key;
            least = cost < least ? cost : least;
        }
        if (!has_edge(s, group, SIZE_MAX))
            s->basis->keys[group] = key;
    }
}

static void choose_keys(void *context, pn_block block) {
    if (is_common(context))
        choose_keys_in(context, block, true);
    else
        choose_keys_in(context, block, false);
}

static void total_keys(void *context, pn_block block) {
    simplex *s = context;
    for (size_t r = 0; r < s->m; r++) {
        pn_wide total = 0;
        for (size_t group = block.from; group < block.to; group++)
            total += pn_amount_of(s->c->constraints[r].amounts, key_of(s, group));
        pn_lock(s->c->run);
        s->totals[r] += total;
        pn_unlock(s->c->run);
    }
}

static void find_shares(simplex *s) {
    pn_basis *b = s->basis;
    memset(s->totals, 0, s->m * sizeof *s->totals);
    pn_pass(s->c->run, s->c->groups, total_keys, s);
    memset(b->shares, 0, s->m * sizeof *b->shares);
    for (size_t r = 0; r < s->m; r++) {
        const pn_constraint *own = &s->c->constraints[r];
        pn_wide held = b->sides[r] > 0 ? own->high : b->sides[r] < 0 ? own->low : s->totals[r];
        for (size_t p = 0; p < s->m; p++)
            b->shares[p] += s->inverse[p][r] * (long double)(held - s->totals[r]);
    }
}

/* A basic entry that is out of its range. */
typedef struct breach {
    size_t place;
    long double amount; /* by which it must rise; 0 if there is no breach */
    bool of_key;        /* the edges of its group add up to more than the whole */
} breach;

static breach breach_at(const simplex *s, size_t p) {
    const pn_basis *b = s->basis;
    pn_basic basic = b->basics[p];
    if (basic.group == PN_NOTHING) {
        const pn_constraint *own = &s->c->constraints[basic.vertex];
        long double under = (long double)(own->low - s->totals[basic.vertex]) - b->shares[p];
        long double over = (long double)(s->totals[basic.vertex] - own->high) + b->shares[p];
        long double least = TOLERANCE / s->scales[basic.vertex];
        return (breach){p, under > least ? under : over > least ? -over : 0};
    }
    long double rest = 1;
    for (size_t q = 0; q < s->m; q++)
        rest -= b->basics[q].group == basic.group ? b->shares[q] : 0;
    if (b->shares[p] < -TOLERANCE)
        return (breach){p, -b->shares[p]};
    return (breach){p, rest < -TOLERANCE ? -rest : 0, true};
}

/* The steepest edge rule. */
static breach worst_breach(const simplex *s) {
    breach worst = {0};
    long double most = 0;
    for (size_t p = 0; p < s->m; p++) {
        breach own = breach_at(s, p);
        long double norm = 0;
        for (size_t r = 0; r < s->m; r++)
            norm += s->inverse[p][r] / s->scales[r] * (s->inverse[p][r] / s->scales[r]);
        if (own.amount * own.amount > most * norm) {
            most = own.amount * own.amount / norm;
            worst = own;
        }
    }
    return worst;
}

/* A climb is left out if one that has been listed gains as much and is no steeper. Two are tried.
 */
typedef struct listing {
    pn_breakpoint *next;
    double key_cost, key_gain, least_gain;
    double farthest[2], gentlest[2]; /* cost and gain */
} listing;

SPECIALISED void list_climb(listing *l, double cost, double gain, pn_basic to) {
    cost -= l->key_cost;
    gain -= l->key_gain;
    bool gentler = cost * l->gentlest[1] < l->gentlest[0] * gain;
    bool farther = gain > l->farthest[1];
    bool between = (gain > l->gentlest[1]) & (cost * l->farthest[1] < l->farthest[0] * gain);
    if (!((gain > l->least_gain) & (farther | gentler | between)))
        return;
    cost = cost > 0 ? cost : 0;
    l->gentlest[0] = gentler ? cost : l->gentlest[0];
    l->gentlest[1] = gentler ? gain : l->gentlest[1];
    l->farthest[0] = farther ? cost : l->farthest[0];
    l->farthest[1] = farther ? gain : l->farthest[1];
    *l->next++ = (pn_breakpoint){cost, gain, to};
}

static size_t climbs_before(const pn_model *c, size_t group) {
    return (size_t)c->starts[group] * (c->most ? 2 : 1);
}

/* The key gains nothing on itself, so it needs no test of its own. */
SPECIALISED void list_climbs_in(simplex *s, pn_block block, bool common) {
    const pn_model *c = s->c;
    pn_breakpoint *first = s->climbs + climbs_before(c, block.from);
    listing l = {first};
    for (size_t r = 0; r < s->m; r++)
        l.least_gain += LEAST_GAIN * fabs(s->direction[r]) / (double)s->scales[r];
    for (uint32_t group = (uint32_t)block.from; group < block.to; group++) {
        pn_assignment key = key_of(s, group);
        pn_breakpoint one = appraise(s, key.copies > 0 ? key.item : c->starts[group], common);
        l = (listing){l.next,
                      one.cost * (double)key.copies,
                      one.gain * (double)key.copies,
                      l.least_gain,
                      {0, 0},
                      {1, 0}};
        if (!c->exactly_one[group])
            list_climb(&l, 0, 0, (pn_basic){group, PN_NOTHING});
        for (uint32_t i = c->starts[group], end = c->starts[group + 1]; i < end; i++) {
            one = appraise(s, i, common);
            list_climb(&l, one.cost, one.gain, (pn_basic){group, 2 * i});
            if (!common && pn_most(c, i) > 1)
                list_climb(&l, one.cost * (double)c->most[i], one.gain * (double)c->most[i],
                           (pn_basic){group, 2 * i + 1});
        }
    }
    s->places[block.index] = (uint32_t)(first - s->climbs);
    s->counts[block.index] = (uint32_t)(l.next - first);
}

static void list_climbs(void *context, pn_block block) {
    if (is_common(context))
        list_climbs_in(context, block, true);
    else
        list_climbs_in(context, block, false);
}

static bool is_basic(const simplex *s, pn_basic entry) {
    for (size_t p = 0; p < s->m; p++)
        if (s->basis->basics[p].group == entry.group && s->basis->basics[p].vertex == entry.vertex)
            return true;
    return false;
}

/* No step can pass a price that changes its sign, nor a climb in a group that keeps an edge. The
 * first of those is the barrier. Gathers the climbs that may come before it, and counts them. */
static size_t gather_climbs(simplex *s, size_t leaving, pn_breakpoint *barrier) {
    const pn_basis *b = s->basis;
    *barrier = (pn_breakpoint){1, 0, {PN_NOTHING, PN_NOTHING}};
    double norm = 0;
    for (size_t r = 0; r < s->m; r++)
        norm += fabs(s->direction[r]) / (double)s->scales[r];
    for (uint32_t r = 0; r < s->m; r++) {
        pn_breakpoint slack = {fmax(b->sides[r] * s->multipliers[r], 0),
                               -b->sides[r] * s->direction[r],
                               {PN_NOTHING, r}};
        if (slack.gain > LEAST_GAIN * norm * (double)s->scales[r] &&
            s->c->constraints[r].low < s->c->constraints[r].high && !pn_is_steeper(&slack, barrier))
            *barrier = slack;
    }
    size_t n = 0;
    for (size_t block = 0; block < pn_block_count(s->c->n); block++) {
        const pn_breakpoint *climb = s->climbs + s->places[block];
        for (const pn_breakpoint *end = climb + s->counts[block]; climb < end; climb++) {
            if (pn_is_steeper(climb, barrier))
                continue;
            if (!has_edge(s, climb->to.group, leaving))
                s->climbs[n++] = *climb;
            else if (!is_basic(s, climb->to))
                *barrier = *climb;
        }
    }
    return n;
}

/* False if no step can be taken. */
static bool step(simplex *s, breach found) {
    pn_basis *b = s->basis;
    pn_basic *leaving = &b->basics[found.place];
    if (found.of_key) {
        uint32_t key = b->keys[leaving->group];
        b->keys[leaving->group] = leaving->vertex;
        leaving->vertex = key;
        return true;
    }
    for (size_t r = 0; r < s->m; r++) {
        b->ray[r] = found.amount > 0 ? s->inverse[found.place][r] : -s->inverse[found.place][r];
        s->direction[r] = (double)b->ray[r];
    }
    if (!pn_pass_groups(s->c, list_climbs, s))
        return false;
    pn_breakpoint barrier;
    size_t n = gather_climbs(s, found.place, &barrier);
    double need = (double)fabsl(found.amount) * (1 - LEAST_GAIN);
    pn_basic entering = pn_take_long_step(s->c->run, s->climbs, n, need, &barrier, b->keys);
    b->infeasible = entering.group == PN_NOTHING && entering.vertex == PN_NOTHING;
    if (b->infeasible)
        return false;
    if (leaving->group == PN_NOTHING)
        b->sides[leaving->vertex] = found.amount > 0 ? -1 : 1;
    if (entering.group == PN_NOTHING)
        b->sides[entering.vertex] = 0;
    *leaving = entering;
    return true;
}

/* It is set only as far as it is used. */
static void begin(simplex *s, const pn_model *c, pn_basis *basis, long double (*inverse)[MOST]) {
    double groups = (double)pn_max_size(c->groups, 1);
    s->c = c;
    s->basis = basis;
    s->inverse = inverse;
    s->m = c->constraint_count;
    s->noise = s->m > 1 ? NOISE * 0x1p-24 * fmax((double)c->value_span.size / groups, 1) : 0;
    for (uint32_t r = 0; r < s->m; r++) {
        s->scales[r] = ldexp(1, -ilogb(fmax((double)c->constraints[r].span.size / groups, 1)));
        s->multipliers[r] = s->direction[r] = 0;
        if (r >= basis->size) {
            basis->basics[r] = (pn_basic){PN_NOTHING, r};
            basis->sides[r] = 0;
            basis->multipliers[r] = basis->shares[r] = 0;
        }
    }
    basis->size = s->m;
    basis->infeasible = false;
}

bool pn_invert_basis(const pn_model *c, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]) {
    simplex s;
    pn_basis copy = *basis;
    begin(&s, c, &copy, inverse);
    return invert(&s);
}

bool pn_run_simplex(const pn_model *c, pn_basis *basis, double *work) {
    simplex s;
    long double inverse[c->constraint_count][MOST];
    size_t room = climbs_before(c, c->groups);
    if (!PN_NEW(c->run, s.climbs, room))
        return false;
    begin(&s, c, basis, inverse);
    for (size_t steps = 0; invert(&s); steps++) {
        find_multipliers(&s);
        if (steps == 0 && !pn_pass_groups(c, choose_keys, &s))
            break;
        find_shares(&s);
        breach worst = worst_breach(&s);
        *work += (double)(c->n * s.m);
        if (worst.amount == 0 || steps >= pn_tuning.simplex_steps * s.m || pn_stopped(c->run) ||
            !step(&s, worst))
            break;
    }
    PN_DELETE(c->run, s.climbs, room);
    return !c->run->halted;
}
