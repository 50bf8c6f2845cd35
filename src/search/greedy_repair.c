/* The rounds: each lists the moves with their scores, and tries them in that order. */
#include "search/greedy_repair.h"

#include "runtime/workspace.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct move {
    float score; /* a leading move's cost over its progress, or a partner's cost */
    uint32_t group, item;
    int8_t sign;  /* 1 for more copies of the item, -1 for fewer */
    bool blocked; /* it leads, but could not succeed alone when it was listed */
} move;

static inline bool comes_before(const move *a, const move *b) {
    if (a->blocked != b->blocked)
        return b->blocked;
    if (a->score != b->score)
        return a->score < b->score;
    return a->item != b->item ? a->item < b->item : a->sign < b->sign;
}

#define SORT_NAME(verb) verb##_moves
#define SORT_TYPE move
#define SORT_BEFORE(a, b) comes_before(a, b)
#include "runtime/sort_template.h"

/* Most rounds use only their first few moves, so a list is sorted as it is read. */
typedef struct move_list {
    move *moves;
    size_t count, sorted;
    size_t next; /* those before it have had their turn */
} move_list;

/* A list is sorted a part at a time. The first has some moves and a share of the list. */
enum { FIRST_SORTED = 64, FIRST_SORTED_DIVISOR = 64, SORTING_GROWTH = 8 };

typedef struct greedy {
    const pn_model *model;
    pn_assignment *selection;
    pn_wide totals[PN_MOST_CONSTRAINTS], value;
    double violation; /* sum penalties[i] (the distance of total i from its range) */
    double multipliers[PN_MOST_CONSTRAINTS], penalties[PN_MOST_CONSTRAINTS];
    /* By how much each total could fall and rise, when the moves were listed. */
    double room_below[PN_MOST_CONSTRAINTS], room_above[PN_MOST_CONSTRAINTS];
    /* The moves that make progress, and those that do not, at the two ends of one array. */
    move_list leaders, partners;
    double work;
} greedy;

static double violation_at(const greedy *own, size_t i, pn_wide total) {
    const pn_constraint *constraint = &own->model->constraints[i];
    pn_wide excess = pn_max_wide(constraint->low - total, total - constraint->high);
    return excess > 0 ? own->penalties[i] * (double)excess : 0;
}

/* What one step of a move adds to a column, roughly. */
static inline double change_in(const int64_t *amounts, const move *listed, pn_assignment held) {
    double change = listed->sign * (double)pn_amount(amounts, listed->item);
    bool replaces = held.copies > 0 && held.item != listed->item;
    return replaces ? change - (double)pn_amount(amounts, held.item) * (double)held.copies : change;
}

static inline double positive_part(double x) { return x > 0 ? x : 0; }

/* A blocked move's progress counts only the constraints that are violated now. */
static void list_move(greedy *own, move listed) {
    const pn_model *model = own->model;
    pn_assignment held = own->selection[listed.group];
    double gain = change_in(model->values, &listed, held);
    double cost = -gain;
    double violation = 0;
    double relief = 0;
    for (size_t i = 0; i < model->constraint_count; i++) {
        double change = change_in(model->constraints[i].amounts, &listed, held);
        double over = positive_part(change - own->room_above[i]);
        double under = positive_part(-change - own->room_below[i]);
        cost += own->multipliers[i] * change;
        violation += own->penalties[i] * (over + under);
        relief -= own->room_above[i] < 0   ? own->penalties[i] * (own->room_above[i] + over)
                  : own->room_below[i] < 0 ? own->penalties[i] * (own->room_below[i] + under)
                                           : 0;
    }
    bool blocked = violation > 0 && violation >= own->violation;
    double progress = own->violation == 0 ? gain : blocked ? relief : own->violation - violation;
    double score = progress > 0 ? cost / progress : cost;
    listed.score = score < -FLT_MAX ? -FLT_MAX : score < FLT_MAX ? (float)score : FLT_MAX;
    listed.blocked = blocked && progress > 0;
    if (progress > 0) {
        own->leaders.moves[own->leaders.count++] = listed;
    } else {
        *--own->partners.moves = listed;
        own->partners.count++;
    }
}

/* An item has one move, but for a group's own, which has two if it may take more copies. */
static size_t most_moves(const pn_model *model) {
    return model->n + (model->most ? model->groups : 0);
}

/* False if the run halts. */
static bool list_moves(greedy *own, move *moves) {
    const pn_model *model = own->model;
    own->leaders = (move_list){.moves = moves};
    own->partners = (move_list){.moves = moves + most_moves(model)};
    for (size_t i = 0; i < model->constraint_count; i++) {
        own->room_below[i] = (double)(own->totals[i] - model->constraints[i].low);
        own->room_above[i] = (double)(model->constraints[i].high - own->totals[i]);
    }
    for (uint32_t group = 0; group < model->groups; group++) {
        pn_assignment held = own->selection[group];
        if (held.copies > model->exactly_one[group])
            list_move(own, (move){.group = group, .item = held.item, .sign = -1});
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            if (pn_stopped_at(model->run, j))
                return false;
            if (pn_most(model, j) > (j == held.item ? held.copies : 0))
                list_move(own, (move){.group = group, .item = j, .sign = 1});
        }
    }
    own->work += (double)model->n * (pn_tuning.sort_work + (double)model->constraint_count);
    return true;
}

/* The move at this place in the list's order. NULL past its end, or if the run halts. */
static move *move_at(pn_run *run, move_list *list, size_t place) {
    while (list->sorted <= place && place < list->count) {
        move *rest = list->moves + list->sorted;
        size_t left = list->count - list->sorted;
        size_t more =
            pn_max_size(SORTING_GROWTH * list->sorted, FIRST_SORTED + left / FIRST_SORTED_DIVISOR);
        if ((more < left && !select_moves(run, rest, left, more)) ||
            !sort_moves(run, rest, pn_min_size(more, left)))
            return NULL;
        list->sorted += pn_min_size(more, left);
    }
    return place < list->count ? &list->moves[place] : NULL;
}

/* Sets what the group would take after this many steps. False if it may not take that. */
static bool assignment_after(const greedy *own, const move *tried, pn_wide steps,
                             pn_assignment *after) {
    pn_assignment held = own->selection[tried->group];
    pn_wide copies = (held.item == tried->item ? held.copies : 0) + tried->sign * steps;
    if (copies < own->model->exactly_one[tried->group] || copies > pn_most(own->model, tried->item))
        return false;
    *after = pn_assignment_of(tried->group, tried->item, (int64_t)copies);
    return true;
}

static pn_wide exact_change_in(const greedy *own, const int64_t *amounts,
                               const pn_assignment *after, size_t count) {
    pn_wide change = 0;
    for (const pn_assignment *at = after; at < after + count; at++)
        change += pn_amount_of(amounts, *at) - pn_amount_of(amounts, own->selection[at->group]);
    return change;
}

/* Takes this many steps of a move, and of its partner if it has one, if together they lower the
 * violation, or raise the value of a selection that stays feasible. */
static bool try_steps(greedy *own, const move *leader, const move *partner, pn_wide steps) {
    const pn_model *model = own->model;
    pn_assignment after[2];
    size_t count = partner ? 2 : 1;
    own->work += 2;
    if (!assignment_after(own, leader, steps, &after[0]) ||
        (partner && !assignment_after(own, partner, steps, &after[1])))
        return false;
    pn_wide gain = exact_change_in(own, model->values, after, count);
    if (own->violation == 0 && gain <= 0)
        return false;
    pn_wide totals[PN_MOST_CONSTRAINTS];
    double violation = 0;
    for (size_t i = 0; i < model->constraint_count; i++) {
        totals[i] =
            own->totals[i] + exact_change_in(own, model->constraints[i].amounts, after, count);
        violation += violation_at(own, i, totals[i]);
        if (violation > 0 && violation >= own->violation)
            return false;
    }
    memcpy(own->totals, totals, model->constraint_count * sizeof *totals);
    own->value += gain;
    own->violation = violation;
    for (size_t k = 0; k < count; k++)
        own->selection[after[k].group] = after[k];
    return true;
}

/* Takes as many steps as succeed: ever twice as many at once, and then ever half as many. */
static bool try_move(greedy *own, const move *leader, const move *partner) {
    pn_wide steps = 1;
    while (try_steps(own, leader, partner, steps))
        steps *= 2;
    bool moved = steps > 1;
    while ((steps /= 2) > 0)
        try_steps(own, leader, partner, steps);
    return moved;
}

/* A partner that is used leaves the list, and the first one takes its place. */
static bool try_with_partners(greedy *own, const move *leader) {
    move_list *list = &own->partners;
    for (size_t k = 0; k < pn_tuning.greedy_partners; k++) {
        move *partner = move_at(own->model->run, list, list->next + k);
        if (!partner)
            break;
        if (partner->group != leader->group && try_move(own, leader, partner)) {
            *partner = list->moves[list->next++];
            return true;
        }
    }
    return false;
}

/* Ends once the selection has become feasible, since the scores then mean nothing, or after many
 * failures in a row. Returns whether any move succeeded. */
static bool play_round(greedy *own) {
    pn_run *run = own->model->run;
    bool repairing = own->violation > 0;
    bool moved = false;
    for (size_t failures = 0; failures < pn_tuning.greedy_failures; own->leaders.next++) {
        const move *leader = move_at(run, &own->leaders, own->leaders.next);
        if (!leader || (repairing && own->violation == 0) || pn_stopped_at(run, own->leaders.next))
            break;
        bool success = try_move(own, leader, NULL) || try_with_partners(own, leader);
        failures = success ? 0 : failures + 1;
        moved |= success;
    }
    return moved;
}

/* Multiplies the penalties of the violated constraints. */
static void raise_penalties(greedy *own, double factor) {
    own->violation = 0;
    for (size_t i = 0; i < own->model->constraint_count; i++) {
        own->penalties[i] *= violation_at(own, i, own->totals[i]) > 0 ? factor : 1;
        own->violation += violation_at(own, i, own->totals[i]);
    }
}

/* At first a violation counts as its share of its column's size. */
static void set_penalties(greedy *own) {
    for (size_t i = 0; i < own->model->constraint_count; i++)
        own->penalties[i] = 1 / (double)pn_max_wide(own->model->constraints[i].span.size, 1);
    raise_penalties(own, 1);
}

static pn_wide value_of(const greedy *own) {
    assert((own->violation == 0) == pn_is_feasible(own->model, own->totals));
    return own->violation == 0 ? own->value : -PN_INFINITY;
}

/* With no multipliers, each high side is priced as if an equal share of all the value filled it. */
static double guess_multiplier(const pn_model *model, const pn_constraint *constraint) {
    double room = (double)pn_max_wide(constraint->high - constraint->span.least, 1);
    return constraint->high < PN_INFINITY
               ? (double)model->value_span.size / (double)model->constraint_count / room
               : 0;
}

/* The lightest selection is the last resort of a stop, so it is written and totalled with no poll.
 */
static void start_from_lightest(greedy *own) {
    const pn_model *model = own->model;
    for (size_t group = 0; group < model->groups; group++) {
        pn_assignment least = pn_lightest_assignment(model, model->constraints[0].amounts, group);
        own->selection[group] = least;
        own->value += pn_amount_of(model->values, least);
        for (size_t i = 0; i < model->constraint_count && least.copies > 0; i++)
            own->totals[i] += pn_amount_of(model->constraints[i].amounts, least);
    }
    for (size_t i = 0; i < model->constraint_count; i++)
        own->multipliers[i] = guess_multiplier(model, &model->constraints[i]);
}

/* False if the run halts. */
static bool start_from_base(greedy *own, const pn_lagrangian *lagrangian) {
    const pn_model *model = own->model;
    own->value = lagrangian->value;
    for (size_t i = 0; i < model->constraint_count; i++) {
        own->totals[i] = lagrangian->totals[i];
        own->multipliers[i] = (double)lagrangian->multipliers[i] / (double)lagrangian->scale;
    }
    return own->selection == lagrangian->base ||
           pn_copy(model->run, own->selection, lagrangian->base,
                   model->groups * sizeof *own->selection);
}

static void play_rounds(greedy *own, move *moves, double work_limit) {
    for (size_t round = 0; own->violation > 0; round++) {
        if (round == pn_tuning.repair_rounds || own->work > pn_tuning.repair_work ||
            !list_moves(own, moves))
            return;
        if (!play_round(own))
            raise_penalties(own, pn_tuning.penalty_growth);
    }
    bool moved = false;
    do
        moved = list_moves(own, moves) && play_round(own);
    while (moved && own->work < work_limit);
}

pn_wide pn_repair_greedily(const pn_model *model, const pn_lagrangian *lagrangian,
                           double work_limit, pn_assignment *selection) {
    greedy own = {.model = model, .selection = selection};
    if (!lagrangian)
        start_from_lightest(&own);
    else if (!start_from_base(&own, lagrangian))
        return -PN_INFINITY;
    set_penalties(&own);
    move *moves = NULL;
    if (PN_NEW(model->run, moves, most_moves(model)))
        play_rounds(&own, moves, work_limit);
    PN_DELETE(model->run, moves, most_moves(model));
    return value_of(&own);
}

pn_wide pn_take_first_fit(const pn_model *model, pn_assignment *selection) {
    greedy own = {.model = model, .selection = selection};
    start_from_lightest(&own);
    set_penalties(&own);
    for (uint32_t group = 0; group < model->groups && !model->run->halted; group++)
        for (uint32_t j = model->starts[group];
             j < model->starts[group + 1] && !pn_stopped_at(model->run, j); j++)
            try_move(&own, &(move){.group = group, .item = j, .sign = 1}, NULL);
    return value_of(&own);
}
