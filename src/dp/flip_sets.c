/* A worker's stack of flips, its look-ups, and its donations. */
#include "dp/flip_sets.h"

#include "runtime/rounds.h"
#include "runtime/workspace.h"

#include <string.h>

/* One flip of a worker's current set. */
typedef struct frame {
    pn_option_state sum; /* of the frames before */
    size_t place;        /* among the sorted options; less than that of the frame before */
    size_t stride;       /* from there to the next that is this worker's */
    int64_t times;       /* along that option's run */
} frame;

typedef struct stack {
    uint8_t *used;      /* for each stage: whether a frame below the top has one of its options */
    size_t root, depth; /* the frames below the root stay as its donor had them */
    frame frames[];     /* one for each flip that a set may have */
} stack;

typedef struct listing {
    pn_rounds rounds;
    const pn_flip_sets *sets;
    pn_assignment *flips; /* of the set that is being visited */
} listing;

/* The current set of a worker, as it is looked up. */
typedef struct lookup {
    const listing *shared;
    pn_worker *worker;
    int64_t value;
    bool may_visit;
    pn_wide wanted; /* if not, it replaces the row's */
} lookup;

static void visit_match(void *context, const pn_option_state *match) {
    lookup *set = context;
    const pn_flip_sets *sets = set->shared->sets;
    const stack *own = set->worker->state;
    if (!set->may_visit) {
        set->worker->paused = true;
        set->wanted = PN_INFINITY;
        return;
    }
    for (size_t i = 0; i <= own->depth; i++)
        set->shared->flips[i] = pn_assignment_along(
            pn_sorted_option(sets, own->frames[i].place)->flip, own->frames[i].times);
    sets->visit(sets->row->context, match, set->shared->flips, own->depth + 1,
                set->value + match->value);
}

/* Whether the set could take a further flip, from before this place. */
static bool may_extend(const pn_flip_sets *sets, const pn_option_state *sum, size_t place) {
    if (place == 0 || sum->cost + sets->sorted->cost > sets->row->gap)
        return false;
    pn_fathoming_test test =
        pn_fathoming_test_for(sets->relaxed, &sets->before[place], pn_count_in(sum->key));
    return pn_survives(&test, sum, sets->row->gap);
}

/* To the next flip of the run if the gap affords it, and else to the next option. */
static void advance(const pn_flip_sets *sets, frame *top) {
    const pn_option *option = pn_sorted_option(sets, top->place);
    bool along =
        top->times < option->flip->repeats &&
        top->sum.cost + option->first.cost + (top->times + 1) * option->unit.cost <= sets->row->gap;
    top->times = along ? top->times + 1 : 0;
    top->place += along ? 0 : top->stride;
}

/* Whether a frame may take the option at this place, or any later one. */
static bool is_open(const pn_flip_sets *sets, const stack *own, size_t depth, size_t place) {
    const frame *at = &own->frames[depth];
    return place < (depth > 0 ? at[-1].place : sets->count) &&
           at->sum.cost + sets->sorted[place].cost <= sets->row->gap;
}

/* Sets or clears the flags of the frames below the top. */
static void mark_stages(const pn_flip_sets *sets, stack *own, bool used) {
    for (size_t i = 0; i < own->depth; i++)
        own->used[pn_sorted_option(sets, own->frames[i].place)->stage] = used;
}

/* Until the worker has done this much work in the round, has paused, or is no longer busy. */
static void list_sets(const listing *shared, pn_worker *worker, size_t most_work, bool may_visit) {
    const pn_flip_sets *sets = shared->sets;
    const pn_option_row *row = sets->row;
    stack *own = worker->state;
    lookup set = {
        .shared = shared, .worker = worker, .may_visit = may_visit, .wanted = row->wanted};
    const pn_wide *wanted = may_visit ? &row->wanted : &set.wanted;
    worker->paused = false;
    for (;;) {
        frame *top = &own->frames[own->depth];
        if (!is_open(sets, own, own->depth, top->place)) {
            if (own->depth == own->root)
                break;
            own->used[pn_sorted_option(sets, top[-1].place)->stage] = false;
            advance(sets, &own->frames[--own->depth]);
            continue;
        }
        if (worker->work >= most_work)
            return;
        worker->work++;
        const pn_option *option = pn_sorted_option(sets, top->place);
        if (own->used[option->stage]) {
            top->place += top->stride;
            continue;
        }
        pn_option_state sum =
            pn_shifted(pn_shifted(top->sum, &option->first, 1), &option->unit, top->times);
        set.value = sum.value;
        worker->work += pn_visit_matches(&sets->index, row->goal, &sum, wanted, visit_match, &set);
        if (worker->paused)
            return;
        if (own->depth + 1 < sets->most_flips && may_extend(sets, &sum, top->place)) {
            own->used[option->stage] = true;
            own->frames[++own->depth] = (frame){.sum = sum, .stride = 1};
            worker->work++;
        } else {
            advance(sets, top);
        }
    }
    mark_stages(sets, own, false);
    worker->busy = false;
}

/* A worker that is alone makes its own visits. */
static void search(void *context, pn_worker *worker) {
    const listing *shared = context;
    list_sets(shared, worker, shared->rounds.allowed_work, shared->rounds.busy_count == 1);
}

/* It goes on a little beyond its match, since matches come in bursts. */
static void collect(void *context, pn_worker *paused) {
    const listing *shared = context;
    size_t burst = shared->rounds.allowed_work / pn_tuning.burst_divisor + 1;
    list_sets(shared, paused, paused->work + burst, true);
}

/* The flags follow the frames. */
static size_t stack_bytes(const pn_flip_sets *sets) {
    return sizeof(stack) + sets->most_flips * sizeof(frame) + sets->row->order->stage_count;
}

static bool allocate_stack(const pn_flip_sets *sets, pn_worker *worker) {
    stack *own = worker->state = pn_alloc(sets->row->order->run, 1, stack_bytes(sets));
    if (!own)
        return false;
    *own = (stack){.used = (uint8_t *)(own->frames + sets->most_flips)};
    memset(own->used, 0, sets->row->order->stage_count);
    own->frames[0] = (frame){.stride = 1};
    return true;
}

/* From the donor's lowest frame that has further options, since those lead to the most sets. */
static bool donate(void *context, pn_worker *donor, pn_worker *idle) {
    const pn_flip_sets *sets = ((const listing *)context)->sets;
    stack *given = donor->state;
    for (size_t depth = given->root; depth <= given->depth; depth++) {
        frame *halved = &given->frames[depth];
        size_t next = halved->place + halved->stride;
        if (!is_open(sets, given, depth, next))
            continue;
        if (!idle->state && !allocate_stack(sets, idle))
            return false;
        stack *own = idle->state;
        halved->stride *= 2;
        memcpy(own->frames, given->frames, depth * sizeof *halved);
        own->frames[depth] = (frame){.sum = halved->sum, .place = next, .stride = halved->stride};
        own->root = own->depth = depth;
        mark_stages(sets, own, true);
        idle->busy = true;
        break;
    }
    return true;
}

pn_outcome pn_list_flip_sets(pn_flip_sets *sets, double work_limit) {
    static const pn_worker_calls CALLS = {.search = search, .collect = collect, .donate = donate};
    pn_run *run = sets->row->order->run;
    size_t workers =
        work_limit < pn_tuning.shared_meet_work
            ? 1
            : pn_min_size(pn_tuning.tree_bytes / stack_bytes(sets) + 1, PN_MOST_WORKERS);
    listing shared = {.rounds = {.run = run,
                                 .calls = &CALLS,
                                 .context = &shared,
                                 .most_workers = workers,
                                 .round_work = pn_tuning.meet_round_work,
                                 .work_limit = work_limit,
                                 .work = (double)sets->work},
                      .sets = sets};
    pn_worker *first = shared.rounds.workers;
    first->busy = PN_NEW(run, shared.flips, sets->most_flips) && allocate_stack(sets, first);
    pn_outcome outcome = !first->busy                    ? PN_NO_MEMORY
                         : pn_run_rounds(&shared.rounds) ? PN_NONE
                                                         : PN_OPEN;
    sets->work = (size_t)shared.rounds.work;
    for (pn_worker *worker = first; worker < first + workers && worker->state; worker++)
        pn_free(run, worker->state, 1, stack_bytes(sets));
    PN_DELETE(run, shared.flips, sets->most_flips);
    return run->halted ? PN_STOPPED : outcome;
}
