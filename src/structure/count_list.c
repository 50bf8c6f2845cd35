/* A worker's depth-first search, its finds and its donations. */
#include "structure/count_list.h"

#include "runtime/rounds.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum { MOST_FINDS = 32 /* vectors that a worker holds; its round then ends early */ };

#define SORT_NAME(verb) verb##_counts
#define SORT_TYPE pn_counts
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->bound != (b)->bound     ? (a)->bound > (b)->bound                                        \
     : (a)->leeway != (b)->leeway ? (a)->leeway > (b)->leeway                                      \
                                  : (a)->counts < (b)->counts)
#include "runtime/sort_template.h"

/* A worker's place in one class. */
typedef struct frame {
    pn_hull taken;    /* from the classes before it */
    size_t middle;    /* of the counts that may suffice */
    size_t turn, end; /* of trying them: those that are left to this worker */
} frame;

typedef struct stack {
    size_t depth; /* the frames in use */
    /* This round's. */
    double work;
    size_t found;
    pn_counts finds[MOST_FINDS];
    uint32_t *counts; /* of the vector that it is at, and then of the finds */
    frame frames[];   /* one for each class */
} stack;

typedef struct lister {
    pn_rounds rounds;
    const pn_enumeration *enumeration;
    pn_run *run;
    size_t classes;
    pn_count_list *list;
    pn_hull limits; /* the capacity's hull at the list's cutoff */
} lister;

bool pn_passes_filters(const pn_count_filters *filters, const uint32_t *counts, double *work) {
    for (size_t i = filters->count; i-- > 0;) {
        *work += (double)filters->each[i].classes->count * pn_tuning.hull_work / 2;
        if (!pn_enumeration_allows(&filters->each[i], counts, filters->target))
            return false;
    }
    return true;
}

/* From the middle of the range outward: of equal bounds, those have the most selections. */
static size_t count_at(const frame *at, size_t turn) {
    return turn % 2 ? at->middle - (turn + 1) / 2 : at->middle + turn / 2;
}

/* Every selection with these counts weighs `key` modulo the lattice g. So (W - key) mod g of the
 * capacity must go unused, and the bound is taken without it. */
static void record_counts(const lister *l, stack *path, const pn_hull *taken) {
    const pn_hull_multipliers *multipliers = &l->enumeration->multipliers;
    int64_t capacity = l->enumeration->sub->capacity;
    int64_t lattice = l->enumeration->classes->lattice;
    int64_t unused = (capacity - taken->key) % lattice;
    unused += unused < 0 ? lattice : 0;
    pn_hull excess = pn_capacity_hull(multipliers, capacity - unused, l->list->cutoff);
    excess = pn_join_hulls(taken, &excess);
    int64_t least = pn_least_excess(&excess);
    int64_t bound = l->list->cutoff + (least >> multipliers->profit_bits);
    if (least < 0 || bound >= l->list->ceiling ||
        !pn_passes_filters(&l->list->filters, path->counts, &path->work))
        return;
    /* The leeway is how far the hull's two ends are from the bound, whichever is nearer: the
     * lightest selection's spare capacity at the price of direction 2, or the greatest value's
     * excess. */
    pn_counts *find = &path->finds[path->found++];
    *find = (pn_counts){
        .bound = bound,
        .leeway = fmin(ldexp((double)excess.profits[0] * (double)multipliers->scaled[2],
                             -multipliers->multiplier_bits),
                       ldexp((double)(excess.profits[1] - least), -multipliers->profit_bits)),
        .counts = path->counts + path->found * l->classes};
    memcpy(find->counts, path->counts, l->classes * sizeof *path->counts);
}

static void descend(const lister *l, stack *path, const pn_hull *taken) {
    const pn_level *level = &l->enumeration->levels[path->depth];
    pn_hull rest = pn_join_hulls(taken, &level->later);
    rest = pn_join_hulls(&rest, &l->limits);
    pn_block range = pn_sufficient_options(&level->options, &rest);
    path->frames[path->depth++] = (frame){.taken = *taken,
                                          .middle = (range.from + range.to) / 2,
                                          .turn = 0,
                                          .end = range.to - range.from};
    path->work += pn_tuning.hull_state_work;
}

static void try_next_count(const lister *l, stack *path) {
    const pn_level *level = &l->enumeration->levels[path->depth - 1];
    frame *at = &path->frames[path->depth - 1];
    size_t count = path->counts[path->depth - 1] = (uint32_t)count_at(at, at->turn++);
    pn_hull taken = pn_join_hulls(&at->taken, &level->options.hulls[count]);
    pn_hull rest = pn_join_hulls(&taken, &l->limits);
    path->work += 3 * pn_tuning.hull_work;
    if (!pn_hulls_suffice(&rest, &level->later) ||
        (level->row.states && !pn_hull_row_suffices(&level->row, &rest, &path->work)))
        return;
    if (path->depth == l->classes)
        record_counts(l, path, &taken);
    else
        descend(l, path, &taken);
}

static bool has_turn(const frame *at) { return at->turn < at->end; }

static void search(void *context, pn_worker *worker) {
    const lister *l = context;
    stack *path = worker->state;
    while (path->depth > 0 && path->work < (double)l->rounds.allowed_work &&
           path->found < MOST_FINDS) {
        if (has_turn(&path->frames[path->depth - 1]))
            try_next_count(l, path);
        else
            path->depth--;
    }
    worker->work = (size_t)path->work;
    worker->busy = path->depth > 0;
    worker->paused = path->found > 0;
    path->work = 0;
}

/* Keeps the best vectors, and raises the cutoff above all that it drops. False if the run halts. */
static bool shorten(lister *l) {
    pn_count_list *list = l->list;
    if (!sort_counts(l->run, list->entries, list->n))
        return false;
    if (list->n > list->most) {
        list->n = list->most;
        list->cutoff = pn_max(list->cutoff, list->entries[list->n].bound + 1);
        l->limits = pn_capacity_hull(&l->enumeration->multipliers, l->enumeration->sub->capacity,
                                     list->cutoff);
    }
    return true;
}

static void collect(void *context, pn_worker *paused) {
    lister *l = context;
    pn_count_list *list = l->list;
    stack *path = paused->state;
    for (const pn_counts *find = path->finds; find < path->finds + path->found; find++) {
        if (find->bound < list->cutoff)
            continue;
        if (list->n == 2 * list->most) /* shortening it failed, so the run has halted */
            break;
        pn_counts *entry = &list->entries[list->n++];
        entry->bound = find->bound;
        entry->leeway = find->leeway;
        memcpy(entry->counts, find->counts, l->classes * sizeof *find->counts);
        if (list->n == 2 * list->most)
            shorten(l);
    }
    path->found = 0;
}

/* The counts follow the frames. */
static size_t stack_bytes(const lister *l) {
    return sizeof(stack) + l->classes * (sizeof(frame) + (MOST_FINDS + 1) * sizeof(uint32_t));
}

static bool allocate_stack(const lister *l, pn_worker *worker) {
    stack *path = worker->state = pn_alloc(l->run, 1, stack_bytes(l));
    if (path)
        *path = (stack){.counts = (uint32_t *)(path->frames + l->classes)};
    return path;
}

/* A donor gives up the later half of its turns in the shallowest class that has any left, unless
 * that is its very last turn. */
static bool donate(void *context, pn_worker *donor, pn_worker *idle) {
    stack *given = donor->state;
    size_t depth = 0;
    while (depth + 1 < given->depth && !has_turn(&given->frames[depth]))
        depth++;
    frame *halved = &given->frames[depth];
    if (depth + 1 == given->depth && halved->end - halved->turn < 2)
        return true;
    if (!idle->state && !allocate_stack(context, idle))
        return false;
    stack *path = idle->state;
    path->depth = depth + 1;
    memcpy(path->frames, given->frames, path->depth * sizeof *path->frames);
    memcpy(path->counts, given->counts, path->depth * sizeof *path->counts);
    halved->end = path->frames[depth].turn = (halved->turn + halved->end) / 2;
    idle->busy = true;
    return true;
}

void pn_list_counts(const pn_enumeration *enumeration, pn_count_list *list, double *work) {
    static const pn_worker_calls CALLS = {.search = search, .collect = collect, .donate = donate};
    pn_run *run = enumeration->sub->run;
    lister l = {.rounds = {.run = run,
                           .calls = &CALLS,
                           .context = &l,
                           .most_workers = PN_MOST_WORKERS,
                           .round_work = pn_tuning.round_work,
                           .work_limit = *work},
                .enumeration = enumeration,
                .run = run,
                .classes = enumeration->classes->count,
                .list = list,
                .limits = pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity,
                                           list->cutoff)};
    list->n = 0;
    pn_worker *first = l.rounds.workers;
    first->busy = allocate_stack(&l, first);
    if (first->busy)
        descend(&l, first->state, &(pn_hull){0});
    bool complete = first->busy && pn_run_rounds(&l.rounds);
    list->complete = shorten(&l) && complete;
    *work -= l.rounds.work;
    for (pn_worker *worker = first; worker < first + PN_MOST_WORKERS && worker->state; worker++)
        pn_free(run, worker->state, 1, stack_bytes(&l));
}
