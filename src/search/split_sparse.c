/* One sweep takes items from the light end and one from the heavy end, until they meet. They go in
 * rounds that depend only on the rows' lengths, so they meet at the same item on any machine. */
#include "search/node.h"

#include "row/sparse.h"
#include "runtime/team.h"
#include "runtime/tuning.h"

enum {
    LIGHT = 0,
    HEAVY = 1,
    STEP_STATES = 16,   /* a step's fixed cost, in states */
    POLL_STATES = 8192, /* between looks at the limits */
    SAMPLE = 256,       /* states that the cardinality bound is tuned on */
    MOST_UNSWEPT = 10,  /* items whose subsets are tried one by one when the rows cannot grow */
};

typedef struct side {
    pn_sparse row;
    pn_completion completion;
    size_t taken, removed;
    double states, next_tuning, tuning_delay;
} side;

typedef struct split {
    pn_run *run;
    const pn_node *node;
    pn_allowance allowance;
    side sides[2];
    double next_poll;
    bool cramped; /* memory is short, so the rows take turns */
    pn_outcome outcome;
    pn_meeting meeting;
    unsigned middle; /* the unswept items that the meeting takes */
} split;

static size_t unswept(const split *s) {
    return s->node->n - s->sides[LIGHT].taken - s->sides[HEAVY].taken;
}

/* Tuning takes time linear in the items, so it waits for as many states, and longer each time
 * that it finds nothing. */
static void tune(split *s, int which) {
    side *own = &s->sides[which];
    size_t n = s->node->n;
    if (own->states < own->next_tuning || own->taken == n || own->row.length == 0)
        return;
    pn_state sample[SAMPLE];
    size_t length = pn_fewer(own->row.length, SAMPLE);
    for (size_t i = 0; i < length; i++)
        sample[i] = *pn_sparse_at(&own->row, i * own->row.length / length);
    const pn_item *outside = s->node->items + (which == LIGHT ? own->taken : 0);
    if (!pn_completion_tune(s->run, &own->completion, outside, n - own->taken, n, sample, length))
        own->tuning_delay *= 2;
    own->next_tuning = own->states + 8 * own->tuning_delay;
}

/* The shorter row takes the next item; rows of about equal length both do. So that the recursion
 * stays shallow, the last tenth of the items is left to the other side, for as long as that side
 * has made fewer states. */
static size_t plan_round(split *s, int order[2]) {
    size_t n = s->node->n;
    size_t most = n - pn_more(n / 10, 1);
    int first = s->sides[HEAVY].row.length <= s->sides[LIGHT].row.length ? HEAVY : LIGHT;
    const side *other = &s->sides[!first];
    if (s->sides[first].taken >= most &&
        (other->taken == 0 || other->states < s->sides[first].states))
        first = !first;
    order[0] = first;
    order[1] = !first;
    size_t length = s->sides[first].row.length;
    return 1 + (unswept(s) > 1 && s->sides[!first].taken < most &&
                s->sides[!first].row.length <= length + length / 8);
}

/* A row with one state over half the items has decided them, and the rest are better off as a node
 * of their own, whose bounds know that. Returns that side, or -1. */
static int decided_side(const split *s) {
    for (int which = LIGHT; which <= HEAVY; which++)
        if (s->sides[which].row.length == 1 && 2 * s->sides[which].taken >= s->node->n &&
            unswept(s) > MOST_UNSWEPT)
            return which;
    return -1;
}

/* The meeting is then that state, and all that it leaves for the rest. */
static void part_at(split *s, int which) {
    side *own = &s->sides[which];
    pn_state state = own->row.parts[0].states[0];
    pn_state rest = {s->node->capacity - state.weight,
                     pn_max(own->completion.target - state.value, 0)};
    s->meeting.left = which == LIGHT ? state : rest;
    s->meeting.right = which == LIGHT ? rest : state;
    s->sides[!which].taken = s->node->n - own->taken;
}

static pn_outcome play_round(split *s) {
    int order[2];
    pn_sparse_step steps[2];
    size_t count = plan_round(s, order);
    count = s->cramped ? 1 : count;
    size_t lengths = s->sides[LIGHT].row.length + s->sides[HEAVY].row.length;
    if ((double)(4 * lengths * sizeof(pn_state)) > s->allowance.bytes)
        return PN_TOO_FULL;
    for (size_t i = 0; i < count; i++) {
        side *own = &s->sides[order[i]];
        const pn_item *item =
            &s->node->items[order[i] == LIGHT ? own->taken : s->node->n - 1 - own->taken];
        steps[i] = (pn_sparse_step){&own->row, {item->weight, item->value}, &own->completion};
        if (own->removed == own->taken) {
            pn_completion_remove(&own->completion, item);
            own->removed++;
        }
        pn_count(&s->run->states, own->row.length);
    }
    if (!pn_sparse_add(s->run, steps, count, s->node->capacity)) {
        s->cramped = true;
        return count == 1 || pn_stopped(s->run) ? PN_NO_MEMORY : PN_FOUND;
    }
    for (size_t i = 0; i < count; i++) {
        side *own = &s->sides[order[i]];
        if (own->row.length == 0)
            return PN_NONE;
        pn_completion_rest(&own->completion, own->row.parts->states[0]);
        own->taken++;
        own->states += (double)(own->row.length + STEP_STATES);
        /* A selection of this value exists, so nothing less is of interest. */
        s->sides[LIGHT].completion.target = s->sides[HEAVY].completion.target =
            pn_max(own->completion.target, steps[i].reachable);
        tune(s, order[i]);
    }
    return PN_FOUND;
}

/* Joins the rows once for each subset of the items that neither has taken; usually there are none.
 */
static void join(split *s) {
    const pn_item *middle = s->node->items + s->sides[LIGHT].taken;
    size_t count = unswept(s);
    s->meeting.value = -1;
    for (unsigned subset = 0; subset < 1U << count && !pn_stopped(s->run); subset++) {
        pn_total total = {0, 0};
        for (size_t i = 0; i < count; i++) {
            total.weight += subset >> i & 1 ? middle[i].weight : 0;
            total.value += subset >> i & 1 ? middle[i].value : 0;
        }
        if (total.weight > s->node->capacity)
            continue;
        pn_meeting meeting = pn_sparse_join(s->run, &s->sides[LIGHT].row, &s->sides[HEAVY].row,
                                            s->node->capacity - (int64_t)total.weight);
        if (meeting.value >= 0 && meeting.value + total.value > s->meeting.value) {
            s->meeting = meeting;
            s->meeting.value += total.value;
            s->middle = subset;
        }
    }
    s->outcome = s->run->stop != PANNIER_OPTIMAL       ? PN_NO_MEMORY
                 : s->meeting.value >= s->node->target ? PN_FOUND
                                                       : PN_NONE;
}

static void sweep_and_join(void *context) {
    split *s = context;
    s->outcome = PN_FOUND;
    while (s->outcome == PN_FOUND && unswept(s) > 0) {
        double states = s->sides[LIGHT].states + s->sides[HEAVY].states;
        int decided = decided_side(s);
        if (decided >= 0) {
            part_at(s, decided);
            return;
        }
        size_t length = pn_fewer(s->sides[LIGHT].row.length, s->sides[HEAVY].row.length);
        if (states >= s->next_poll) {
            s->next_poll = states + POLL_STATES;
            pn_stopped(s->run);
        }
        bool full = states > s->allowance.states ||
                    (double)length * (double)unswept(s) > s->allowance.ahead;
        s->outcome = full ? PN_TOO_FULL : play_round(s);
    }
    bool cramped = s->outcome == PN_NO_MEMORY && unswept(s) <= MOST_UNSWEPT;
    if (s->outcome == PN_FOUND || cramped)
        join(s);
}

pn_outcome pn_split_sparse(pn_run *run, const pn_node *node, const pn_item *by_ratio,
                           pn_allowance allowance, uint8_t *taken, pn_node halves[2]) {
    split s = {.run = run, .node = node, .allowance = allowance, .outcome = PN_NO_MEMORY};
    bool ready = true;
    for (side *own = s.sides; own < s.sides + 2 && ready; own++) {
        own->next_tuning = own->tuning_delay = (double)(pn_tuning.count_delay * node->n);
        ready = pn_sparse_begin(run, &own->row, (pn_state){0, 0}) &&
                pn_completion_begin(run, &own->completion, by_ratio, node->n, node->capacity,
                                    node->target);
    }
    if (ready)
        sweep_and_join(&s);
    for (side *own = s.sides; own < s.sides + 2; own++) {
        pn_sparse_free(run, &own->row);
        pn_completion_end(run, &own->completion);
    }
    if (s.outcome != PN_FOUND)
        return s.outcome;
    size_t light = s.sides[LIGHT].taken;
    size_t heavy = s.sides[HEAVY].taken;
    for (size_t i = 0; i < unswept(&s); i++)
        taken[node->items[light + i].id] = s.middle >> i & 1;
    double budget = node->budget - s.sides[LIGHT].states - s.sides[HEAVY].states;
    halves[0] = (pn_node){node->items, light, s.meeting.left.weight, s.meeting.left.value, budget};
    halves[1] = (pn_node){node->items + node->n - heavy, heavy, s.meeting.right.weight,
                          s.meeting.right.value, budget};
    return PN_FOUND;
}
