/* A walker's depth-first search, and what happens between the rounds. */
#include "structure/count_list.h"

#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WALKERS = 256,
    WALKER_ROUNDS = 2, /* there is one more walker for each so many rounds of work done */
    MOST_FINDS = 32,   /* vectors, after which a walker's round ends early */
};

#define SORT_NAME(verb) verb##_counts
#define SORT_TYPE pn_counts
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->bound != (b)->bound     ? (a)->bound > (b)->bound                                        \
     : (a)->leeway != (b)->leeway ? (a)->leeway > (b)->leeway                                      \
                                  : (a)->counts < (b)->counts)
#include "runtime/sort_template.h"

/* A walker's place in one class. */
typedef struct frame {
    pn_hull taken;    /* from the classes before it */
    size_t middle;    /* of the counts that may suffice */
    size_t turn, end; /* of trying them: those that are left to this walker */
} frame;

typedef struct walker {
    frame *frames;
    size_t depth;      /* the frames in use; 0 if it is idle */
    size_t shallowest; /* of those with a turn left, or `depth` */
    /* This round's. */
    double work;
    size_t found;
    pn_counts finds[MOST_FINDS];
    uint32_t *counts; /* the finds', and those of the vector that it is at */
} walker;

typedef struct lister {
    const pn_enumeration *enumeration;
    pn_run *run;
    size_t classes;
    pn_count_list *list;
    pn_hull limits; /* the capacity's hull at the list's cutoff */
    double work;
    walker *walkers[MOST_WALKERS]; /* the busy ones first */
    size_t count, busy;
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
static void record_counts(const lister *l, walker *w, const pn_hull *taken) {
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
        !pn_passes_filters(&l->list->filters, w->counts, &w->work))
        return;
    pn_counts *find = &w->finds[w->found++];
    *find = (pn_counts){
        .bound = bound,
        .leeway = fmin(ldexp((double)excess.profits[0] * (double)multipliers->scaled[2],
                             -multipliers->multiplier_bits),
                       ldexp((double)(excess.profits[1] - least), -multipliers->profit_bits)),
        .counts = w->counts + w->found * l->classes};
    memcpy(find->counts, w->counts, l->classes * sizeof *w->counts);
}

static void descend(const lister *l, walker *w, const pn_hull *taken) {
    const pn_level *level = &l->enumeration->levels[w->depth];
    pn_hull rest = pn_join_hulls(taken, &level->later);
    rest = pn_join_hulls(&rest, &l->limits);
    pn_block range = pn_sufficient_options(&level->options, &rest);
    w->frames[w->depth++] = (frame){.taken = *taken,
                                    .middle = (range.from + range.to) / 2,
                                    .turn = 0,
                                    .end = range.to - range.from};
    w->work += pn_tuning.hull_state_work;
}

static void try_next_count(const lister *l, walker *w) {
    const pn_level *level = &l->enumeration->levels[w->depth - 1];
    frame *at = &w->frames[w->depth - 1];
    size_t count = w->counts[w->depth - 1] = (uint32_t)count_at(at, at->turn++);
    pn_hull taken = pn_join_hulls(&at->taken, &level->options.hulls[count]);
    pn_hull rest = pn_join_hulls(&taken, &l->limits);
    w->work += 3 * pn_tuning.hull_work;
    if (!pn_hulls_suffice(&rest, &level->later) ||
        (level->row.states && !pn_hull_row_suffices(&level->row, &rest, &w->work)))
        return;
    if (w->depth == l->classes)
        record_counts(l, w, &taken);
    else
        descend(l, w, &taken);
}

static bool has_turn(const frame *at) { return at->turn < at->end; }

static void find_shallowest(walker *w) {
    while (w->shallowest < w->depth && !has_turn(&w->frames[w->shallowest]))
        w->shallowest++;
}

static void walk(void *context, size_t index) {
    const lister *l = context;
    walker *w = l->walkers[index];
    if (pn_stopped(l->run))
        return;
    while (w->depth > 0 && w->work < pn_tuning.poll_states && w->found < MOST_FINDS) {
        if (has_turn(&w->frames[w->depth - 1]))
            try_next_count(l, w);
        else
            w->depth--;
    }
    find_shallowest(w);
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

/* Takes a walker's work and its finds. False if the run halts. */
static bool collect(lister *l, walker *w) {
    pn_count_list *list = l->list;
    for (const pn_counts *find = w->finds; find < w->finds + w->found; find++) {
        if (find->bound < list->cutoff)
            continue;
        pn_counts *entry = &list->entries[list->n++];
        entry->bound = find->bound;
        entry->leeway = find->leeway;
        memcpy(entry->counts, find->counts, l->classes * sizeof *find->counts);
        if (list->n == 2 * list->most && !shorten(l))
            return false;
    }
    l->work += w->work;
    w->work = 0;
    w->found = 0;
    return true;
}

static size_t counts_of_walker(const lister *l) { return (MOST_FINDS + 1) * l->classes; }

/* The first walker that is not busy, which may be a new one. NULL if memory runs out. */
static walker *idle_walker(lister *l) {
    if (l->busy < l->count)
        return l->walkers[l->busy];
    walker *w = NULL;
    if (!PN_NEW(l->run, w, 1))
        return NULL;
    *w = (walker){.depth = 0};
    l->walkers[l->count++] = w;
    return PN_NEW(l->run, w->frames, l->classes) && PN_NEW(l->run, w->counts, counts_of_walker(l))
               ? w
               : NULL;
}

/* The idle walker takes the later half of the busy one's turns in its shallowest class. */
static void hand_over(walker *busy, walker *idle) {
    size_t depth = busy->shallowest + 1;
    frame *at = &busy->frames[busy->shallowest];
    memcpy(idle->frames, busy->frames, depth * sizeof *idle->frames);
    memcpy(idle->counts, busy->counts, depth * sizeof *idle->counts);
    idle->depth = depth;
    idle->shallowest = busy->shallowest;
    at->end = idle->frames[busy->shallowest].turn = (at->turn + at->end) / 2;
    find_shallowest(busy);
}

static bool can_hand_over(const walker *w) {
    const frame *at = &w->frames[w->shallowest];
    return w->shallowest + 1 < w->depth || (w->shallowest < w->depth && at->end - at->turn > 1);
}

/* Until `wanted` walkers are busy. The shallowest turns go first, since they lead to the largest
 * parts. False if memory runs out. */
static bool share_out(lister *l, size_t wanted) {
    size_t before = l->busy;
    l->busy = 0;
    for (size_t i = 0; i < before; i++) {
        walker *w = l->walkers[i];
        l->walkers[i] = l->walkers[l->busy];
        l->walkers[l->busy] = w;
        l->busy += w->shallowest < w->depth;
    }
    for (size_t depth = 0; depth < l->classes && l->busy < wanted; depth++) {
        for (size_t i = 0; i < l->busy && l->busy < wanted; i++) {
            if (l->walkers[i]->shallowest > depth || !can_hand_over(l->walkers[i]))
                continue;
            walker *idle = idle_walker(l);
            if (!idle)
                return false;
            hand_over(l->walkers[i], idle);
            l->busy++;
        }
    }
    return true;
}

/* A round has at most a share of the work so far, so little is done at a cutoff that is out of
 * date, and a short search has one walker. False if the search must end. */
static bool run_round(lister *l, double most_work) {
    double rounds_left = ceil((most_work - l->work) / pn_tuning.poll_states);
    if (rounds_left <= 0)
        return false;
    size_t count = (size_t)fmin((double)l->busy, rounds_left);
    pn_parallel_for(l->run, count, (double)count * pn_tuning.poll_states, walk, l);
    bool going = !l->run->halted;
    for (size_t i = 0; i < count && going; i++)
        going = collect(l, l->walkers[i]);
    double wanted = 1 + l->work / (WALKER_ROUNDS * pn_tuning.poll_states);
    return going && share_out(l, (size_t)fmin(wanted, MOST_WALKERS));
}

void pn_list_counts(const pn_enumeration *enumeration, pn_count_list *list, double *work) {
    lister l = {.enumeration = enumeration,
                .run = enumeration->sub->run,
                .classes = enumeration->classes->count,
                .list = list,
                .limits = pn_capacity_hull(&enumeration->multipliers, enumeration->sub->capacity,
                                           list->cutoff)};
    list->n = 0;
    walker *first = idle_walker(&l);
    bool going = first != NULL;
    if (going) {
        descend(&l, first, &(pn_hull){0});
        l.busy = 1;
        going = collect(&l, first);
    }
    while (going && l.busy > 0)
        going = run_round(&l, *work);
    list->complete = shorten(&l) && going;
    *work -= l.work;
    for (size_t i = 0; i < l.count; i++) {
        PN_DELETE(l.run, l.walkers[i]->frames, l.classes);
        PN_DELETE(l.run, l.walkers[i]->counts, counts_of_walker(&l));
        PN_DELETE(l.run, l.walkers[i], 1);
    }
}
