/* An iteration inverts the basis matrix B, finds the multipliers and the basic variables' values,
 * chooses one that is out of its range, and moves the multipliers until it is back within. */
#include "bound/simplex.h"

#include "bound/ratio_test.h"
#include "runtime/workspace.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Each is relative to a typical group's amount or value. */
static const double FEASIBILITY_TOLERANCE = 1e-14; /* a smaller infeasibility is rounding error */
static const double PIVOT_TOLERANCE = 1e-13;       /* and so is a smaller gain */
static const double PERTURBATION = 1e-11;          /* of the values, so that ties do not cycle */

typedef struct simplex {
    const pn_model *model;
    const double *perturbations; /* see pn_linear_program */
    pn_basis *basis;
    size_t m; /* constraints */
    double perturbation;
    long double scales[PN_MOST_CONSTRAINTS]; /* powers of two that bring typical amounts near 1 */
    long double (*inverse)[PN_MOST_CONSTRAINTS];
    pn_wide key_totals[PN_MOST_CONSTRAINTS];
    uint32_t *totalled; /* if set, the keys that those are of, so that only changes are added up */
    pn_group_price *prices; /* if set, the choice of keys writes each group's */
    /* A step of length t leads to multipliers + t direction. Both are for the perturbed values. */
    double multipliers[PN_MOST_CONSTRAINTS], direction[PN_MOST_CONSTRAINTS];
    /* Each block of a pass lists its breakpoints in its own range of this array. */
    pn_breakpoint *breakpoints;
    uint32_t block_starts[PN_MOST_BLOCKS], block_counts[PN_MOST_BLOCKS];
} simplex;

/* The loops over items are compiled twice, once for the simple case: one constraint, and one copy
 * of each item. */
#define SPECIALISED __attribute__((always_inline)) static inline

static bool is_simple(const simplex *lp) { return lp->m == 1 && !lp->model->most; }

/* What is added to v[j]. */
static inline double perturbation_of(const simplex *lp, size_t item) {
    return lp->perturbation * (lp->perturbations ? lp->perturbations[item] : pn_perturbation(item));
}

/* For one copy of item j: cost = -r[j] = y a[j] - v[j], and gain = -direction a[j]. */
SPECIALISED pn_breakpoint cost_and_gain(const simplex *lp, size_t item, bool simple) {
    const pn_model *model = lp->model;
    double weight = (double)model->constraints[0].amounts[item];
    pn_breakpoint copy = {.cost = lp->multipliers[0] * weight - (double)model->values[item],
                          .gain = -lp->direction[0] * weight};
    for (size_t i = 1; i < lp->m && !simple; i++) {
        double amount = (double)pn_amount(model->constraints[i].amounts, item);
        copy.cost += lp->multipliers[i] * amount;
        copy.gain -= lp->direction[i] * amount;
    }
    copy.cost -= simple ? 0 : perturbation_of(lp, item);
    return copy;
}

static pn_assignment key_of(const simplex *lp, size_t group) {
    return pn_vertex_assignment(lp->model, group, lp->basis->keys[group]);
}

static pn_assignment end_of(const simplex *lp, pn_basic edge) {
    return pn_vertex_assignment(lp->model, edge.group, edge.vertex);
}

static pn_wide amount_along(const simplex *lp, const int64_t *amounts, pn_basic edge) {
    return pn_amount_of(amounts, end_of(lp, edge)) - pn_amount_of(amounts, key_of(lp, edge.group));
}

/* An edge's column of B is a(vertex) - a(key), and that of slack i is -e[i]. */
static pn_wide basis_entry(const simplex *lp, size_t i, size_t p) {
    pn_basic basic = lp->basis->basics[p];
    return pn_is_edge(basic) ? amount_along(lp, lp->model->constraints[i].amounts, basic)
                             : -(basic.vertex == i);
}

/* Gauss-Jordan elimination with partial pivoting, in place: once column p has been eliminated, it
 * holds the inverse's column for the constraint that was its pivot. False, with nothing changed, if
 * B is singular. */
static bool invert(simplex *lp) {
    size_t m = lp->m;
    long double matrix[m][m];
    size_t constraints[m]; /* of each row */
    long double determinant = 1;
    for (size_t i = 0; i < m; i++) {
        for (size_t p = 0; p < m; p++)
            matrix[i][p] = (long double)basis_entry(lp, i, p) * lp->scales[i];
        constraints[i] = i;
        determinant /= lp->scales[i];
    }
    for (size_t p = 0; p < m; p++) {
        size_t best = p;
        for (size_t i = p + 1; i < m; i++)
            best = fabsl(matrix[i][p]) > fabsl(matrix[best][p]) ? i : best;
        long double pivot = matrix[best][p];
        if (pivot == 0)
            return false;
        determinant *= pivot;
        size_t constraint = constraints[best];
        constraints[best] = constraints[p];
        constraints[p] = constraint;
        matrix[best][p] = lp->scales[constraint];
        for (size_t k = 0; k < m; k++) {
            long double entry = matrix[best][k] / pivot;
            matrix[best][k] = matrix[p][k];
            matrix[p][k] = entry;
        }
        for (size_t i = 0; i < m; i++) {
            long double factor = matrix[i][p];
            if (i == p || factor == 0)
                continue;
            matrix[i][p] = 0;
            for (size_t k = 0; k < m; k++)
                matrix[i][k] -= factor * matrix[p][k];
        }
    }
    for (size_t p = 0; p < m; p++)
        for (size_t k = 0; k < m; k++)
            lp->inverse[p][constraints[k]] = matrix[p][k];
    lp->basis->determinant = fabsl(determinant);
    return true;
}

static double perturbation_in(const simplex *lp, pn_assignment assignment) {
    return assignment.copies > 0 ? perturbation_of(lp, assignment.item) * (double)assignment.copies
                                 : 0;
}

/* y = (the basic edges' values) B^-1. The basis gets those of the true values, and the steps use
 * those of the perturbed ones. */
static void find_multipliers(simplex *lp) {
    pn_basis *basis = lp->basis;
    long double perturbed[PN_MOST_CONSTRAINTS];
    for (size_t i = 0; i < lp->m; i++)
        basis->multipliers[i] = perturbed[i] = 0;
    for (size_t p = 0; p < lp->m; p++) {
        pn_basic edge = basis->basics[p];
        if (!pn_is_edge(edge))
            continue;
        long double value = (long double)amount_along(lp, lp->model->values, edge);
        double added =
            perturbation_in(lp, end_of(lp, edge)) - perturbation_in(lp, key_of(lp, edge.group));
        for (size_t i = 0; i < lp->m; i++) {
            basis->multipliers[i] += basis->sides[i] ? value * lp->inverse[p][i] : 0;
            perturbed[i] += basis->sides[i] ? (value + added) * lp->inverse[p][i] : 0;
        }
    }
    for (size_t i = 0; i < lp->m; i++)
        lp->multipliers[i] = (double)perturbed[i];
}

/* Whether the group has a basic edge at some position other than `except`. */
static bool has_edge(const simplex *lp, size_t group, size_t except) {
    for (size_t p = 0; p < lp->m; p++)
        if (lp->basis->basics[p].group == group && p != except)
            return true;
    return false;
}

/* The two least costs of all an item's copies, or of nothing, and the greatest size of those. */
typedef struct group_survey {
    double least, second, size;
} group_survey;

/* While groups are priced, the direction is the constraints' scales, so that a gain is a size. */
static inline void survey_item(group_survey *survey, pn_breakpoint copy, double copies) {
    double cost = copy.cost * copies;
    double size = fabs(copy.gain) * copies;
    double beaten = cost < survey->least ? survey->least : cost;
    survey->second = beaten < survey->second ? beaten : survey->second;
    survey->least = cost < survey->least ? cost : survey->least;
    survey->size = size > survey->size ? size : survey->size;
}

static inline float to_float(double x) { return x < FLT_MAX ? (float)x : FLT_MAX; }

static inline pn_group_price price_of(group_survey survey, bool basic) {
    double margin = (survey.second - survey.least) / survey.size;
    return (pn_group_price){.margin = basic ? -1 : to_float(margin), .size = to_float(survey.size)};
}

/* Makes the first basis dual feasible: each key is the vertex with the greatest r[j] x[j]. */
SPECIALISED void choose_keys_in(const simplex *lp, pn_block block, bool simple) {
    const pn_model *model = lp->model;
    bool pricing = !simple && lp->prices;
    for (size_t group = block.from; group < block.to; group++) {
        double least = model->exactly_one[group] ? INFINITY : 0;
        uint32_t key = PN_NOTHING;
        group_survey survey = {.least = least, .second = INFINITY, .size = FLT_MIN};
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            if (!simple && pn_most(model, j) == 0)
                continue;
            pn_breakpoint copy = cost_and_gain(lp, j, simple);
            bool all = !simple && model->most && copy.cost < 0 && model->most[j] > 1;
            double cost = copy.cost * (all ? (double)model->most[j] : 1);
            key = cost < least ? 2 * j + all : key;
            least = cost < least ? cost : least;
            if (pricing)
                survey_item(&survey, copy, (double)pn_most(model, j));
        }
        bool basic = has_edge(lp, group, SIZE_MAX);
        if (!basic)
            lp->basis->keys[group] = key;
        if (pricing)
            lp->prices[group] = price_of(survey, basic);
    }
}

static void choose_keys(void *context, pn_block block) {
    if (is_simple(context))
        choose_keys_in(context, block, true);
    else
        choose_keys_in(context, block, false);
}

static void total_keys(void *context, pn_block block) {
    simplex *lp = context;
    for (size_t i = 0; i < lp->m; i++) {
        pn_wide total = 0;
        for (size_t group = block.from; group < block.to; group++)
            total += pn_amount_of(lp->model->constraints[i].amounts, key_of(lp, group));
        pn_lock(lp->model->run);
        lp->key_totals[i] += total;
        pn_unlock(lp->model->run);
    }
    if (lp->totalled)
        memcpy(lp->totalled + block.from, lp->basis->keys + block.from,
               (block.to - block.from) * sizeof *lp->totalled);
}

/* After the first few, a step changes few keys. */
static void total_changed_keys(void *context, pn_block block) {
    simplex *lp = context;
    pn_wide changes[PN_MOST_CONSTRAINTS];
    memset(changes, 0, lp->m * sizeof *changes);
    for (uint32_t group = (uint32_t)block.from; group < block.to; group++) {
        if (lp->totalled[group] == lp->basis->keys[group])
            continue;
        pn_basic back = {.group = group, .vertex = lp->totalled[group]};
        for (size_t i = 0; i < lp->m; i++)
            changes[i] -= amount_along(lp, lp->model->constraints[i].amounts, back);
        lp->totalled[group] = lp->basis->keys[group];
    }
    pn_lock(lp->model->run);
    for (size_t i = 0; i < lp->m; i++)
        lp->key_totals[i] += changes[i];
    pn_unlock(lp->model->run);
}

/* shares = B^-1 (the sides that are held - the keys' totals). A basic slack's share is what the
 * edges add to its constraint. */
static void find_shares(simplex *lp, bool first) {
    pn_basis *basis = lp->basis;
    bool afresh = first || !lp->totalled;
    if (afresh)
        memset(lp->key_totals, 0, lp->m * sizeof *lp->key_totals);
    pn_pass(lp->model->run, lp->model->groups, afresh ? total_keys : total_changed_keys, lp);
    memset(basis->shares, 0, lp->m * sizeof *basis->shares);
    for (size_t i = 0; i < lp->m; i++) {
        const pn_constraint *constraint = &lp->model->constraints[i];
        pn_wide side = basis->sides[i] > 0   ? constraint->high
                       : basis->sides[i] < 0 ? constraint->low
                                             : lp->key_totals[i];
        for (size_t p = 0; p < lp->m; p++)
            basis->shares[p] += lp->inverse[p][i] * (long double)(side - lp->key_totals[i]);
    }
}

/* A primal infeasibility: a basic variable that is out of its range. */
typedef struct infeasibility {
    size_t position;    /* in the basis */
    long double amount; /* by which it must rise; 0 if it is within its range */
    bool of_key;        /* it is the key's share, 1 - those of the group's edges, that must rise */
} infeasibility;

static infeasibility infeasibility_at(const simplex *lp, size_t p) {
    const pn_basis *basis = lp->basis;
    pn_basic basic = basis->basics[p];
    if (!pn_is_edge(basic)) {
        const pn_constraint *constraint = &lp->model->constraints[basic.vertex];
        pn_wide total = lp->key_totals[basic.vertex];
        long double under = (long double)(constraint->low - total) - basis->shares[p];
        long double over = (long double)(total - constraint->high) + basis->shares[p];
        long double least = FEASIBILITY_TOLERANCE / lp->scales[basic.vertex];
        return (infeasibility){.position = p,
                               .amount = under > least  ? under
                                         : over > least ? -over
                                                        : 0};
    }
    /* An edge to a vertex that branching has since forbidden must have no share at all. */
    if (basis->shares[p] < -FEASIBILITY_TOLERANCE ||
        (basis->shares[p] > FEASIBILITY_TOLERANCE && !pn_is_allowed(lp->model, end_of(lp, basic))))
        return (infeasibility){.position = p, .amount = -basis->shares[p]};
    if (!pn_is_allowed(lp->model, end_of(lp, basic)))
        return (infeasibility){.position = p};
    long double key_share = 1;
    for (size_t q = 0; q < lp->m; q++)
        key_share -= basis->basics[q].group == basic.group ? basis->shares[q] : 0;
    return (infeasibility){.position = p,
                           .amount = key_share < -FEASIBILITY_TOLERANCE ? -key_share : 0,
                           .of_key = true};
}

/* The steepest edge rule: the greatest amount^2 / |B^-1[p]|^2, in the scaled constraints. */
static infeasibility choose_leaving(const simplex *lp) {
    infeasibility worst = {.amount = 0};
    long double greatest = 0;
    for (size_t p = 0; p < lp->m; p++) {
        infeasibility found = infeasibility_at(lp, p);
        long double norm = 0;
        for (size_t i = 0; i < lp->m; i++)
            norm += lp->inverse[p][i] / lp->scales[i] * (lp->inverse[p][i] / lp->scales[i]);
        if (found.amount * found.amount > greatest * norm) {
            greatest = found.amount * found.amount / norm;
            worst = found;
        }
    }
    return worst;
}

/* Lists one group's breakpoints. Breakpoint a dominates b if
 *
 *     a.gain >= b.gain  and  a.cost / a.gain <= b.cost / b.gain,
 *
 * since b is then never the group's best vertex. Each is compared with just two of those that have
 * been listed, which leaves out most of what is not on the convex hull, with no sorting. */
typedef struct breakpoint_list {
    pn_breakpoint *next;
    double least_gain;
    struct {
        double cost, gain;
    } key, largest, earliest; /* those with the greatest gain, and the least ratio */
} breakpoint_list;

SPECIALISED void list_vertex(breakpoint_list *list, double cost, double gain, uint32_t group,
                             uint32_t vertex) {
    cost -= list->key.cost;
    gain -= list->key.gain;
    bool earlier = cost * list->earliest.gain < list->earliest.cost * gain;
    bool larger = gain > list->largest.gain;
    bool between =
        (gain > list->earliest.gain) & (cost * list->largest.gain < list->largest.cost * gain);
    if (!((gain > list->least_gain) & (larger | earlier | between)))
        return;
    cost = cost > 0 ? cost : 0;
    list->earliest.cost = earlier ? cost : list->earliest.cost;
    list->earliest.gain = earlier ? gain : list->earliest.gain;
    list->largest.cost = larger ? cost : list->largest.cost;
    list->largest.gain = larger ? gain : list->largest.gain;
    *list->next++ =
        (pn_breakpoint){.cost = cost, .gain = gain, .variable = {.group = group, .vertex = vertex}};
}

/* A group has at most one vertex more than this counts, and its key is never listed. */
static size_t breakpoints_before(const pn_model *model, size_t group) {
    return (size_t)model->starts[group] * (model->most ? 2 : 1);
}

/* The key has no gain over itself, so it needs no test of its own. */
SPECIALISED void list_breakpoints_in(simplex *lp, pn_block block, bool simple) {
    const pn_model *model = lp->model;
    pn_breakpoint *first = lp->breakpoints + breakpoints_before(model, block.from);
    breakpoint_list list = {.next = first};
    for (size_t i = 0; i < lp->m; i++)
        list.least_gain += PIVOT_TOLERANCE * fabs(lp->direction[i]) / (double)lp->scales[i];
    for (uint32_t group = (uint32_t)block.from; group < block.to; group++) {
        pn_assignment key = key_of(lp, group);
        uint32_t first_item = key.copies > 0 ? key.item : model->starts[group];
        pn_breakpoint first_copy = cost_and_gain(lp, first_item, simple);
        list = (breakpoint_list){.next = list.next,
                                 .least_gain = list.least_gain,
                                 .key = {.cost = first_copy.cost * (double)key.copies,
                                         .gain = first_copy.gain * (double)key.copies},
                                 .earliest = {.cost = 1, .gain = 0}};
        if (!model->exactly_one[group])
            list_vertex(&list, 0, 0, group, PN_NOTHING);
        for (uint32_t j = model->starts[group], end = model->starts[group + 1]; j < end; j++) {
            if (!simple && pn_most(model, j) == 0)
                continue;
            pn_breakpoint copy =
                !simple && j == first_item ? first_copy : cost_and_gain(lp, j, simple);
            list_vertex(&list, copy.cost, copy.gain, group, 2 * j);
            if (!simple && pn_most(model, j) > 1)
                list_vertex(&list, copy.cost * (double)model->most[j],
                            copy.gain * (double)model->most[j], group, 2 * j + 1);
        }
    }
    assert(list.next <= lp->breakpoints + breakpoints_before(model, block.to));
    lp->block_starts[block.index] = (uint32_t)(first - lp->breakpoints);
    lp->block_counts[block.index] = (uint32_t)(list.next - first);
}

static void list_breakpoints(void *context, pn_block block) {
    if (is_simple(context))
        list_breakpoints_in(context, block, true);
    else
        list_breakpoints_in(context, block, false);
}

static bool is_basic(const simplex *lp, pn_basic variable) {
    for (size_t p = 0; p < lp->m; p++)
        if (lp->basis->basics[p].group == variable.group &&
            lp->basis->basics[p].vertex == variable.vertex)
            return true;
    return false;
}

/* An edge that its group's basic edges span, such as one to a single copy beside one to all, has no
 * gain, and would make B singular. In a large group its rounding error can pass for one. */
static bool has_real_gain(const simplex *lp, const pn_breakpoint *breakpoint) {
    double size = 0;
    for (size_t i = 0; i < lp->m; i++) {
        const int64_t *amounts = lp->model->constraints[i].amounts;
        pn_wide ends = pn_abs(pn_amount_of(amounts, end_of(lp, breakpoint->variable))) +
                       pn_abs(pn_amount_of(amounts, key_of(lp, breakpoint->variable.group)));
        size += fabs(lp->direction[i]) * (double)ends;
    }
    return breakpoint->gain > PIVOT_TOLERANCE * size;
}

/* The first breakpoint at which an inequality's multiplier would change its sign. */
static pn_breakpoint first_sign_change(const simplex *lp) {
    const int8_t *sides = lp->basis->sides;
    pn_breakpoint first = {.cost = 1, .gain = 0, .variable = PN_NO_VARIABLE};
    double norm = 0;
    for (size_t i = 0; i < lp->m; i++)
        norm += fabs(lp->direction[i]) / (double)lp->scales[i];
    for (uint32_t i = 0; i < lp->m; i++) {
        const pn_constraint *constraint = &lp->model->constraints[i];
        pn_breakpoint slack = {.cost = fmax(sides[i] * lp->multipliers[i], 0),
                               .gain = -sides[i] * lp->direction[i],
                               .variable = {.group = PN_NOTHING, .vertex = i}};
        if (slack.gain > PIVOT_TOLERANCE * norm * (double)lp->scales[i] &&
            constraint->low < constraint->high && pn_is_earlier(&slack, &first))
            first = slack;
    }
    return first;
}

/* A step cannot pass a breakpoint of a group that keeps a basic edge, since that key must stay.
 * Brings the blocking breakpoint forward to the first of those. Moves the others that may come
 * before it to the front of the array, and returns how many they are. */
static size_t gather_breakpoints(simplex *lp, size_t leaving, pn_breakpoint *blocking) {
    size_t count = 0;
    for (size_t block = 0; block < pn_block_count(lp->model->n); block++) {
        const pn_breakpoint *at = lp->breakpoints + lp->block_starts[block];
        for (const pn_breakpoint *end = at + lp->block_counts[block]; at < end; at++) {
            if (!pn_is_earlier(at, blocking))
                continue;
            if (!has_edge(lp, at->variable.group, leaving))
                lp->breakpoints[count++] = *at;
            else if (!is_basic(lp, at->variable) && has_real_gain(lp, at))
                *blocking = *at;
        }
    }
    return count;
}

/* False if no variable can enter, or the run halts. */
static bool pivot(simplex *lp, infeasibility found) {
    pn_basis *basis = lp->basis;
    pn_basic *leaving = &basis->basics[found.position];
    if (found.of_key) { /* reverse the edge, so that it is an edge's share that is negative */
        uint32_t key = basis->keys[leaving->group];
        basis->keys[leaving->group] = leaving->vertex;
        leaving->vertex = key;
        return true;
    }
    for (size_t i = 0; i < lp->m; i++) {
        long double entry = lp->inverse[found.position][i];
        basis->ray[i] = found.amount > 0 ? entry : -entry;
        lp->direction[i] = (double)basis->ray[i];
    }
    if (!pn_pass_groups(lp->model, list_breakpoints, lp))
        return false;
    pn_breakpoint blocking = first_sign_change(lp);
    size_t count = gather_breakpoints(lp, found.position, &blocking);
    double needed = (double)fabsl(found.amount) * (1 - PIVOT_TOLERANCE);
    pn_basic entering =
        pn_take_long_step(lp->model->run, lp->breakpoints, count, needed, &blocking, basis->keys);
    basis->infeasible = !pn_is_edge(entering) && entering.vertex == PN_NOTHING;
    if (basis->infeasible)
        return false;
    if (!pn_is_edge(*leaving))
        basis->sides[leaving->vertex] = found.amount > 0 ? -1 : 1;
    if (!pn_is_edge(entering))
        basis->sides[entering.vertex] = 0;
    *leaving = entering;
    return true;
}

/* Each new constraint starts with its slack basic. The struct is large, so only what is used of it
 * is set. */
static void begin(simplex *lp, const pn_linear_program *program, pn_basis *basis,
                  long double (*inverse)[PN_MOST_CONSTRAINTS]) {
    const pn_model *model = program->model;
    const pn_model *whole = program->whole;
    assert(model->constraint_count > 0 && basis->size <= model->constraint_count);
    double groups = (double)pn_max_size(whole->groups, 1);
    double typical_value = fmax((double)whole->value_span.size / groups, 1);
    lp->model = model;
    lp->perturbations = program->perturbations;
    lp->prices = NULL;
    lp->totalled = NULL;
    lp->basis = basis;
    lp->inverse = inverse;
    lp->m = model->constraint_count;
    lp->perturbation = lp->m > 1 ? PERTURBATION * 0x1p-24 * typical_value : 0;
    for (uint32_t i = 0; i < lp->m; i++) {
        double typical_amount = fmax((double)whole->constraints[i].span.size / groups, 1);
        lp->scales[i] = ldexp(1, -ilogb(typical_amount));
        lp->multipliers[i] = lp->direction[i] = 0;
        if (i >= basis->size) {
            basis->basics[i] = (pn_basic){.group = PN_NOTHING, .vertex = i};
            basis->sides[i] = 0;
            basis->multipliers[i] = basis->shares[i] = 0;
        }
    }
    basis->size = lp->m;
    basis->infeasible = false;
}

bool pn_invert_basis(const pn_model *model, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]) {
    simplex lp;
    pn_basis copy = *basis;
    begin(&lp, &(pn_linear_program){.model = model, .whole = model}, &copy, inverse);
    return invert(&lp);
}

pn_outcome pn_pivot_to_optimum(const pn_linear_program *program, pn_basis *basis, double *work) {
    const pn_model *model = program->model;
    simplex lp;
    long double inverse[model->constraint_count][PN_MOST_CONSTRAINTS];
    size_t room = breakpoints_before(model, model->groups);
    if (!PN_NEW(model->run, lp.breakpoints, room))
        return PN_NO_MEMORY;
    begin(&lp, program, basis, inverse);
    if (lp.m > 1) /* it only saves time, so it may fail */
        PN_NEW(model->run, lp.totalled, model->groups);
    size_t most_steps = program->one_step ? 1 : pn_tuning.simplex_steps * lp.m;
    bool optimal = false;
    for (size_t steps = 0; invert(&lp); steps++) {
        find_multipliers(&lp);
        if (steps == 0 && !pn_pass_groups(model, choose_keys, &lp))
            break;
        find_shares(&lp, steps == 0);
        infeasibility worst = choose_leaving(&lp);
        *work += (double)(model->n * lp.m);
        optimal = worst.amount == 0;
        if (optimal || steps >= most_steps || pn_stopped(model->run) || !pivot(&lp, worst))
            break;
    }
    PN_DELETE(model->run, lp.breakpoints, room);
    PN_DELETE(model->run, lp.totalled, model->groups);
    return model->run->halted ? PN_STOPPED : optimal ? PN_FOUND : PN_OPEN;
}

bool pn_run_simplex(const pn_model *model, pn_basis *basis, double *work) {
    pn_outcome outcome =
        pn_pivot_to_optimum(&(pn_linear_program){.model = model, .whole = model}, basis, work);
    return outcome == PN_FOUND || outcome == PN_OPEN;
}

pn_outcome pn_price_groups(const pn_model *model, pn_basis *basis, pn_group_price *prices,
                           pn_wide *key_totals, double *work) {
    simplex lp;
    long double inverse[model->constraint_count][PN_MOST_CONSTRAINTS];
    begin(&lp, &(pn_linear_program){.model = model, .whole = model}, basis, inverse);
    assert(!is_simple(&lp));
    if (!invert(&lp))
        return PN_NONE;
    find_multipliers(&lp);
    lp.prices = prices;
    for (size_t i = 0; i < lp.m; i++)
        lp.direction[i] = (double)lp.scales[i];
    if (!pn_pass_groups(model, choose_keys, &lp))
        return PN_STOPPED;
    find_shares(&lp, true);
    memcpy(key_totals, lp.key_totals, lp.m * sizeof *lp.key_totals);
    *work += (double)(model->n * lp.m);
    return model->run->halted ? PN_STOPPED : choose_leaving(&lp).amount == 0 ? PN_FOUND : PN_OPEN;
}
