/* The depth-first listing of sets of flips. The options are sorted by cost, and a set is built from
 * its costliest flip down, so all sets of the cheapest k options come before any with the next.
 *
 * Workers list the sets in rounds of equal work, as those of a tree do (tree/tree.h). After a
 * round, an idle worker takes every second option that a busy one has left at some depth, so both
 * still go from cheap to costly. A visit may narrow the gap, so a task pauses at a match, and the
 * row's own thread goes on from there. Nothing depends on how many threads there are. */
#include "dp/meet_in_the_middle.h"

#include "dp/join_index.h"
#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <string.h>

#define SORT_NAME(verb) verb##_by_cost
#define SORT_TYPE pn_option_state
#define SORT_BEFORE(a, b) ((a)->cost != (b)->cost ? (a)->cost < (b)->cost : (a)->link < (b)->link)
#include "runtime/sort_template.h"

enum {
    MOST_WORKERS = 128,
    LONE_ROUNDS = 32,   /* a listing that may take fewer has one worker */
    DONATIONS = 3,      /* the most that one worker makes after a round */
    ROUND_DIVISOR = 8,  /* a round is a tree's over this, since each lookup may miss the cache */
    VISITS_DIVISOR = 32 /* a round over this follows a pause, since matches come in bursts */
};

static size_t round_work(void) { return pn_tuning.round_work / ROUND_DIVISOR + 1; }

/* One flip of a worker's current set. */
typedef struct frame {
    pn_option_state sum; /* of the frames before */
    size_t place;        /* among the sorted options; less than that of the frame before */
    size_t stride;       /* from there to the next that is this worker's */
    int64_t times;       /* along that option's run */
} frame;

typedef struct worker {
    _Alignas(64) frame *frames; /* NULL until it is first started */
    uint8_t *used;      /* for each stage: whether a frame below the top has one of its options */
    size_t root, depth; /* the frames below the root stay as its donor had them */
    size_t work;        /* in this round */
    bool busy, paused;
} worker;

typedef struct enumeration {
    pn_option_row *row;
    pn_run *run;
    pn_selection_visitor *visit;
    pn_join_index index;
    pn_goal relaxed[PN_AXES]; /* where a set must end, for some state to bring it to the goal */
    pn_option_state *sorted;  /* the start of each option's run, with its number for a link */
    size_t count;
    pn_option_completion *before; /* of the options before each place */
    size_t frame_count;           /* of each worker */
    pn_assignment *flips;         /* a place for each frame */
    size_t most_flips;            /* in the sets that are being listed */
    worker *workers;              /* room for MOST_WORKERS */
    size_t started, most_workers;
    size_t allowed_work; /* of each worker, in this round */
    size_t work, next_poll;
} enumeration;

/* The current set of a worker, as it is looked up. */
typedef struct lookup {
    const enumeration *sets;
    worker *own;
    int64_t value;
    bool may_visit;
    pn_wide wanted; /* if not, it replaces the row's */
} lookup;

static const pn_option *option_at(const enumeration *sets, size_t place) {
    return &sets->row->order->options[sets->sorted[place].link];
}

static void visit_match(void *context, const pn_option_state *match) {
    lookup *set = context;
    const enumeration *sets = set->sets;
    if (!set->may_visit) {
        set->own->paused = true;
        set->wanted = PN_INFINITY;
        return;
    }
    for (size_t i = 0; i <= set->own->depth; i++) {
        const frame *own = &set->own->frames[i];
        sets->flips[i] = pn_assignment_along(option_at(sets, own->place)->flip, own->times);
    }
    sets->visit(sets->row->context, match, sets->flips, set->own->depth + 1,
                set->value + match->value);
}

/* Whether the set could take a further flip, from before this place. */
static bool may_extend(const enumeration *sets, const pn_option_state *sum, size_t place) {
    if (place == 0 || sum->cost + sets->sorted->cost > sets->row->gap)
        return false;
    pn_fathoming_test test =
        pn_fathoming_test_for(sets->relaxed, &sets->before[place], pn_count_in(sum->key));
    return pn_survives(&test, sum, sets->row->gap);
}

/* To the next flip of the run if the gap affords it, and else to the next option. */
static void advance(const enumeration *sets, frame *top) {
    const pn_option *option = option_at(sets, top->place);
    bool along =
        top->times < option->flip->repeats &&
        top->sum.cost + option->first.cost + (top->times + 1) * option->unit.cost <= sets->row->gap;
    top->times = along ? top->times + 1 : 0;
    top->place += along ? 0 : top->stride;
}

/* Whether a frame may take the option at this place, or any later one. */
static bool is_open(const enumeration *sets, const worker *own, size_t depth, size_t place) {
    const frame *at = &own->frames[depth];
    return place < (depth > 0 ? at[-1].place : sets->count) &&
           at->sum.cost + sets->sorted[place].cost <= sets->row->gap;
}

/* Sets or clears the flags of the frames below the top. */
static void mark_stages(const enumeration *sets, worker *own, bool used) {
    for (size_t i = 0; i < own->depth; i++)
        own->used[option_at(sets, own->frames[i].place)->stage] = used;
}

/* Until the worker has done this much work in the round, has paused, or is no longer busy. */
static void list_sets(const enumeration *sets, worker *own, size_t most_work, bool may_visit) {
    const pn_option_row *row = sets->row;
    lookup set = {.sets = sets, .own = own, .may_visit = may_visit, .wanted = row->wanted};
    const pn_wide *wanted = may_visit ? &row->wanted : &set.wanted;
    own->paused = false;
    for (;;) {
        frame *top = &own->frames[own->depth];
        if (!is_open(sets, own, own->depth, top->place)) {
            if (own->depth == own->root)
                break;
            own->used[option_at(sets, top[-1].place)->stage] = false;
            advance(sets, &own->frames[--own->depth]);
            continue;
        }
        if (own->work >= most_work)
            return;
        own->work++;
        const pn_option *option = option_at(sets, top->place);
        if (own->used[option->stage]) {
            top->place += top->stride;
            continue;
        }
        pn_option_state sum =
            pn_shifted(pn_shifted(top->sum, &option->first, 1), &option->unit, top->times);
        set.value = sum.value;
        own->work += pn_visit_matches(&sets->index, row->goal, &sum, wanted, visit_match, &set);
        if (own->paused)
            return;
        if (own->depth + 1 < sets->most_flips && may_extend(sets, &sum, top->place)) {
            assert(own->depth + 1 < sets->frame_count);
            own->used[option->stage] = true;
            own->frames[++own->depth] = (frame){.sum = sum, .stride = 1};
            own->work++;
        } else {
            advance(sets, top);
        }
    }
    mark_stages(sets, own, false);
    own->busy = false;
}

/* False if memory runs out, after which the others go on without it. */
static bool add_worker(enumeration *sets) {
    size_t stages = sets->row->order->stage_count;
    worker own = {0};
    if (PN_NEW(sets->run, own.frames, sets->frame_count) && PN_NEW(sets->run, own.used, stages)) {
        memset(own.used, 0, stages);
        sets->workers[sets->started++] = own;
        return true;
    }
    PN_DELETE(sets->run, own.frames, sets->frame_count);
    sets->most_workers = sets->started;
    return false;
}

/* From the donor's lowest frame that has further options, since those lead to the most sets. */
static void donate(const enumeration *sets, worker *donor, worker *own) {
    for (size_t depth = donor->root; depth <= donor->depth; depth++) {
        frame *shared = &donor->frames[depth];
        size_t next = shared->place + shared->stride;
        if (!is_open(sets, donor, depth, next))
            continue;
        shared->stride *= 2;
        memcpy(own->frames, donor->frames, depth * sizeof *shared);
        own->frames[depth] = (frame){.sum = shared->sum, .place = next, .stride = shared->stride};
        own->root = own->depth = depth;
        own->busy = true;
        mark_stages(sets, own, true);
        return;
    }
}

/* Returns how many workers are then busy. */
static size_t share_work(enumeration *sets) {
    worker *workers = sets->workers;
    size_t idle = 0;
    size_t busy = 0;
    for (worker *donor = workers; donor < workers + sets->started; donor++) {
        for (int i = 0; i < DONATIONS && donor->busy && donor->work > 0; i++) {
            while (idle < sets->started && workers[idle].busy)
                idle++;
            if (idle < sets->started || (idle < sets->most_workers && add_worker(sets)))
                donate(sets, donor, &workers[idle]);
        }
        donor->work = 0;
    }
    for (size_t i = 0; i < sets->started; i++)
        busy += workers[i].busy;
    return busy;
}

static void run_worker(void *context, size_t index) {
    const enumeration *sets = context;
    if (sets->workers[index].busy && !pn_stopped(sets->run))
        list_sets(sets, &sets->workers[index], sets->allowed_work, false);
}

/* A worker that is alone makes its own visits. */
static void run_round(enumeration *sets, size_t busy) {
    if (busy > 1)
        pn_parallel_for(sets->run, sets->started, (double)(busy * sets->allowed_work), run_worker,
                        sets);
    for (worker *own = sets->workers; own < sets->workers + sets->started; own++) {
        if (own->paused)
            list_sets(sets, own, own->work + sets->allowed_work / VISITS_DIVISOR + 1, true);
        else if (own->busy && busy == 1)
            list_sets(sets, own, sets->allowed_work, true);
        sets->work += own->work;
    }
}

static bool is_any_busy(const enumeration *sets) {
    for (size_t i = 0; i < sets->started; i++)
        if (sets->workers[i].busy)
            return true;
    return false;
}

/* A worker that is given up keeps its flags, so only a listing of single flips may come before. */
static pn_outcome run_rounds(enumeration *sets, size_t most_flips, double work_limit) {
    for (worker *own = sets->workers; own < sets->workers + sets->started; own++)
        *own = (worker){.frames = own->frames, .used = own->used, .busy = own == sets->workers};
    sets->workers->frames[0] = (frame){.stride = 1};
    sets->most_flips = most_flips;
    for (size_t busy = 1;; busy = share_work(sets)) {
        double share = fmax(work_limit - (double)sets->work, 0) / (double)busy;
        sets->allowed_work = (size_t)fmin(share + 1, (double)round_work());
        run_round(sets, busy);
        if (!is_any_busy(sets))
            return PN_NONE;
        if (sets->work >= sets->next_poll || sets->run->halted) {
            sets->next_poll = sets->work + (size_t)pn_tuning.poll_states;
            if (pn_stopped(sets->run))
                return PN_STOPPED;
        }
        if ((double)sets->work > work_limit)
            return PN_OPEN;
    }
}

/* A set has no more flips than there are stages, or than the gap affords of the cheapest. */
static bool begin_workers(enumeration *sets, size_t stages, double work_limit) {
    size_t flips = 0;
    for (int64_t cost = 0; flips < pn_min_size(stages, sets->count) && cost <= sets->row->gap;)
        cost += sets->sorted[flips++].cost;
    sets->frame_count = flips + 1;
    size_t bytes = sets->frame_count * sizeof(frame) + sets->row->order->stage_count;
    bool is_long = work_limit >= (double)(LONE_ROUNDS * round_work());
    sets->most_workers = is_long ? pn_min_size(pn_tuning.tree_bytes / bytes + 1, MOST_WORKERS) : 1;
    return PN_NEW(sets->run, sets->flips, sets->frame_count) && add_worker(sets);
}

/* Lists the affordable options of the stages from `first_stage` on. */
static bool sort_options(enumeration *sets, size_t first_stage) {
    const pn_stage_order *order = sets->row->order;
    for (uint32_t i = 0; i < order->core->count; i++) {
        const pn_option *option = &order->options[i];
        sets->sorted[sets->count] = option->first;
        sets->sorted[sets->count].link = i;
        sets->count += option->stage >= first_stage && option->first.cost <= sets->row->gap;
    }
    if (!sort_by_cost(sets->run, sets->sorted, sets->count) ||
        !PN_NEW(sets->run, sets->before, sets->count + 1))
        return false;
    sets->before[0] = PN_EMPTY_COMPLETION;
    for (size_t i = 0; i < sets->count; i++) {
        sets->before[i + 1] = pn_completion_of_option(option_at(sets, i));
        pn_add_completion(&sets->before[i + 1], &sets->before[i]);
    }
    return true;
}

/* Each state is in [least, greatest], so a set must end in [low - greatest, high - least]. */
static void relax_goal(enumeration *sets) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        pn_goal goal = sets->row->goal[axis];
        pn_wide least = sets->index.least[axis];
        pn_wide greatest = sets->index.greatest[axis];
        sets->relaxed[axis] = (pn_goal){.low = goal.low - greatest,
                                        .high = goal.high - least,
                                        .free_low = goal.free_low - greatest,
                                        .free_high = goal.free_high - least,
                                        .slack = goal.slack};
    }
}

/* Single flips go first, with up to half of the work, since a costly one may be just what the row
 * lacks. They are all the sets there are if the gap cannot afford the cheapest twice. */
static pn_outcome list_all_sets(enumeration *sets, double work_limit) {
    relax_goal(sets);
    pn_outcome outcome = run_rounds(sets, 1, work_limit / 2);
    if (outcome == PN_STOPPED || sets->count == 0 ||
        (outcome == PN_NONE && 2 * sets->sorted->cost > sets->row->gap))
        return outcome;
    return run_rounds(sets, SIZE_MAX, work_limit);
}

pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit) {
    const pn_stage_order *order = row->order;
    pn_run *run = order->run;
    pn_technique outer = pn_enter(run, PN_MEET_IN_THE_MIDDLE);
    worker workers[MOST_WORKERS];
    enumeration sets = {.row = row, .run = run, .visit = visit, .workers = workers};
    bool ready = pn_join_index_build(run, &row->list, &sets.index) &&
                 PN_NEW(run, sets.sorted, order->core->count + 1) && sort_options(&sets, stages) &&
                 begin_workers(&sets, order->stage_count - stages, work_limit);
    pn_outcome outcome = ready ? list_all_sets(&sets, work_limit) : pn_failure(run);
    row->work += (double)(sets.work + sets.count) + (double)row->list.length / 2;
    pn_count_cells(run, sets.work);
    pn_join_index_end(&sets.index);
    PN_DELETE(run, sets.sorted, order->core->count + 1);
    PN_DELETE(run, sets.before, sets.count + 1);
    PN_DELETE(run, sets.flips, sets.frame_count);
    for (worker *own = workers; own < workers + sets.started; own++) {
        PN_DELETE(run, own->frames, sets.frame_count);
        PN_DELETE(run, own->used, order->stage_count);
    }
    pn_leave(run, outer);
    return outcome;
}
