/* Estimates a list's length, builds it by merging, and reads its sets. */
#include "tree/set_list.h"

#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

#include <string.h>

enum { MOST_CHUNKS = 64 /* of one pass over a list */ };

void pn_begin_set_list(pn_set_list *list, const pn_binaries *binaries, int32_t most_cost,
                       uint32_t *variables) {
    *list =
        (pn_set_list){.binaries = binaries, .most_cost = most_cost, .expected = 1, .by_cost = {1}};
    list->variables = variables;
}

static const pn_binary *binary_at(const pn_set_list *list, size_t place) {
    return &list->binaries->list[list->variables[place]];
}

/* A cost between two levels is shared between them. Pieces are counted as if any set could take
 * them. */
bool pn_plan_variable(pn_set_list *list, uint32_t variable, double most_sets) {
    const pn_binary *binary = &list->binaries->list[variable];
    if (list->count == 0 || binary_at(list, list->count - 1)->group_from != binary->group_from)
        memcpy(list->before_group, list->by_cost, sizeof list->by_cost);
    if (pn_binary_cost(binary) > list->most_cost)
        return true;
    const double *extended = binary->times > 0 ? list->by_cost : list->before_group;
    double level = (double)pn_binary_cost(binary) / (list->most_cost + 1.0) * (PN_COST_LEVELS - 1);
    size_t shift = (size_t)level;
    double above = level - (double)shift;
    double added[PN_COST_LEVELS];
    double total = 0;
    for (size_t k = shift; k < PN_COST_LEVELS; k++) {
        added[k] =
            (1 - above) * extended[k - shift] + (k > shift ? above * extended[k - shift - 1] : 0);
        total += added[k];
    }
    if (list->expected + total > most_sets)
        return false;
    for (size_t k = shift; k < PN_COST_LEVELS; k++)
        list->by_cost[k] += added[k];
    list->expected += total;
    list->variables[list->count++] = variable;
    return true;
}

static pn_run *run_of(const pn_set_list *list) { return list->binaries->core->model->run; }

static bool make_room(pn_set_list *list, size_t length) {
    if (length <= list->room)
        return true;
    pn_run *run = run_of(list);
    PN_DELETE(run, list->spare, list->room);
    list->spare = NULL;
    pn_set_list grown = *list;
    grown.room = pn_max_size(length + length / 2, (size_t)(1.25 * list->expected));
    grown.links = NULL;
    bool done = PN_NEW(run, grown.sets, grown.room) && PN_NEW(run, grown.links, grown.room);
    if (done && list->length > 0) {
        memcpy(grown.sets, list->sets, list->length * sizeof *list->sets);
        memcpy(grown.links, list->links, list->length * sizeof *list->links);
    }
    pn_set_list_end(done ? list : &grown);
    if (done)
        *list = grown;
    return done && PN_NEW(run, list->spare, list->room);
}

static void swap_with_spare(pn_set_list *list) {
    pn_set *sets = list->sets;
    list->sets = list->spare;
    list->spare = sets;
}

/* Passes over a long list are cut into chunks, which change nothing in their result. */
static size_t count_chunks(const pn_set_list *list) {
    return pn_min_size(list->length / pn_tuning.chunk_states + 1, MOST_CHUNKS);
}

/* A set can take a piece that has a head only if it has that flip already. It can take any other
 * variable if it has nothing of the group, and a piece also if it has that flip. The sets with
 * something of the group are those whose links come from `group_links` on. */
static inline bool can_take(const pn_set_list *list, pn_set set, const pn_binary *binary,
                            size_t group_links) {
    if (set.link < group_links)
        return binary->times == 0 || binary->head == PN_NOTHING;
    return binary->times > 0 &&
           list->binaries->list[list->links[set.link].variable].flip == binary->flip;
}

/* One variable, as it is added to a list. The sets that take it wait after the list's end. */
typedef struct extension {
    pn_set_list *list;
    uint32_t variable;
    int64_t key;
    size_t group_links;
    size_t chunks;
    size_t ranks[MOST_CHUNKS + 1]; /* among those sets, of each chunk's first */
} extension;

/* Copies the sets of a chunk that can take the variable to the same places of the spare. */
static void filter_chunk(void *context, size_t chunk) {
    extension *job = context;
    const pn_set_list *list = job->list;
    const pn_binary *binary = &list->binaries->list[job->variable];
    int32_t most_cost = list->most_cost - (int32_t)pn_binary_cost(binary);
    size_t from = list->length * chunk / job->chunks;
    size_t to = list->length * (chunk + 1) / job->chunks;
    size_t group_links = job->group_links;
    bool plain = binary->times == 0;
    const pn_set *sets = list->sets;
    pn_set *able = list->spare + from;
    size_t count = 0;
    for (size_t i = from; i < to; i++) {
        able[count] = sets[i];
        count +=
            (sets[i].cost <= most_cost) &
            (plain ? sets[i].link < group_links : can_take(list, sets[i], binary, group_links));
    }
    job->ranks[chunk + 1] = count;
}

static void shift_chunk(void *context, size_t chunk) {
    const extension *job = context;
    const pn_set_list *list = job->list;
    const pn_set *able = list->spare + list->length * chunk / job->chunks;
    const pn_set by = {.key = job->key,
                       .cost = (int32_t)pn_binary_cost(&list->binaries->list[job->variable])};
    size_t end = list->length + job->ranks[chunk + 1];
    for (size_t i = list->length + job->ranks[chunk]; i < end; i++, able++) {
        list->links[i] = (pn_set_link){.parent = able->link, .variable = job->variable};
        list->sets[i] =
            (pn_set){.key = able->key + by.key, .cost = able->cost + by.cost, .link = (uint32_t)i};
    }
}

/* How many old sets are among the first `rank` of the merge. Of equal keys, they come first. */
static size_t old_sets_before(const extension *job, size_t rank) {
    const pn_set *old = job->list->sets;
    const pn_set *added = old + job->list->length;
    size_t low = rank - pn_min_size(rank, job->ranks[job->chunks]);
    size_t high = pn_min_size(rank, job->list->length);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (old[middle].key <= added[rank - middle - 1].key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void merge_chunk(void *context, size_t chunk) {
    const extension *job = context;
    const pn_set_list *list = job->list;
    size_t total = list->length + job->ranks[job->chunks];
    size_t from = total * chunk / job->chunks;
    size_t to = total * (chunk + 1) / job->chunks;
    size_t old = old_sets_before(job, from);
    size_t old_end = old_sets_before(job, to);
    size_t added = list->length + from - old;
    size_t added_end = list->length + to - old_end;
    const pn_set *sets = list->sets;
    pn_set *out = list->spare + from;
    while (old < old_end && added < added_end) {
        bool is_old = sets[old].key <= sets[added].key;
        *out++ = sets[is_old ? old : added];
        old += is_old;
        added += !is_old;
    }
    memcpy(out, sets + (old < old_end ? old : added),
           (old_end - old + added_end - added) * sizeof *out);
}

/* More room means a new spare, so the filter then runs again. */
static bool extend(pn_set_list *list, uint32_t variable, int64_t key, size_t group_links) {
    extension job; /* the ranks are set as far as they are used */
    job.list = list;
    job.variable = variable;
    job.key = key;
    job.group_links = group_links;
    job.chunks = count_chunks(list);
    job.ranks[0] = 0;
    double work = (double)list->length * pn_tuning.set_work;
    for (;;) {
        pn_parallel_for(run_of(list), job.chunks, work, filter_chunk, &job);
        for (size_t i = 0; i < job.chunks; i++)
            job.ranks[i + 1] += job.ranks[i];
        if (list->length + job.ranks[job.chunks] <= list->room)
            break;
        if (!make_room(list, list->length + job.ranks[job.chunks]))
            return false;
    }
    pn_parallel_for(run_of(list), job.chunks, work, shift_chunk, &job);
    pn_parallel_for(run_of(list), job.chunks, work, merge_chunk, &job);
    swap_with_spare(list);
    list->length += job.ranks[job.chunks];
    return true;
}

typedef struct classing {
    const pn_set_list *list;
    size_t chunks;
    size_t places[MOST_CHUNKS][PN_COST_CLASSES]; /* first counts, then where each chunk's sets go */
} classing;

static void count_classes(void *context, size_t chunk) {
    classing *job = context;
    const pn_set_list *list = job->list;
    uint32_t width = (uint32_t)pn_class_width(list);
    size_t counts[PN_COST_CLASSES] = {0};
    size_t end = list->length * (chunk + 1) / job->chunks;
    for (size_t i = list->length * chunk / job->chunks; i < end; i++)
        counts[(uint32_t)list->sets[i].cost / width]++;
    memcpy(job->places[chunk], counts, sizeof counts);
}

static void scatter_classes(void *context, size_t chunk) {
    const classing *job = context;
    const pn_set_list *list = job->list;
    uint32_t width = (uint32_t)pn_class_width(list);
    size_t next[PN_COST_CLASSES];
    memcpy(next, job->places[chunk], sizeof next);
    size_t end = list->length * (chunk + 1) / job->chunks;
    for (size_t i = list->length * chunk / job->chunks; i < end; i++)
        list->spare[next[(uint32_t)list->sets[i].cost / width]++] = list->sets[i];
}

/* A counting sort, which keeps the order of keys. */
static void sort_into_classes(pn_set_list *list) {
    classing job; /* the places are set as far as they are used */
    job.list = list;
    job.chunks = count_chunks(list);
    double work = (double)list->length * pn_tuning.set_work;
    pn_parallel_for(run_of(list), job.chunks, work, count_classes, &job);
    size_t place = 0;
    for (size_t k = 0; k < PN_COST_CLASSES; k++) {
        for (size_t chunk = 0; chunk < job.chunks; chunk++) {
            size_t count = job.places[chunk][k];
            job.places[chunk][k] = place;
            place += count;
        }
        list->class_starts[k + 1] = place;
    }
    if (list->class_starts[1] == list->length)
        return;
    pn_parallel_for(run_of(list), job.chunks, work, scatter_classes, &job);
    swap_with_spare(list);
}

/* The last groups are the costliest, so they go first, while the list is short. */
bool pn_build_set_list(pn_set_list *list, const int64_t *keys, double *work) {
    pn_run *run = run_of(list);
    if (!make_room(list, 1))
        return false;
    list->sets[0] = (pn_set){.link = 0};
    list->links[list->length++] = (pn_set_link){.parent = 0};
    for (size_t end = list->count, first = end; end > 0 && !list->cut_short; end = first) {
        while (first > 0 &&
               binary_at(list, first - 1)->group_from == binary_at(list, end - 1)->group_from)
            first--;
        size_t group_links = list->length;
        for (size_t k = first; k < end; k++) {
            list->cut_short = (double)list->length > pn_tuning.list_margin * list->expected;
            if (list->cut_short)
                break;
            if (pn_stopped(run) ||
                !extend(list, list->variables[k], keys[list->variables[k]], group_links))
                return false;
            *work += (double)list->length * pn_tuning.set_work;
        }
    }
    sort_into_classes(list);
    return true;
}

void pn_set_list_end(pn_set_list *list) {
    pn_run *run = run_of(list);
    PN_DELETE(run, list->sets, list->room);
    PN_DELETE(run, list->spare, list->room);
    PN_DELETE(run, list->links, list->room);
}

/* The links lead from a group's last variable to its first, which pn_add_to_assignment needs first.
 * So the pieces' repeats are added up on the way. */
size_t pn_read_listed_set(const pn_set_list *list, pn_set set, pn_assignment *flips) {
    size_t count = 0;
    int64_t repeats = 0;
    for (uint32_t link = set.link; link != 0; link = list->links[link].parent) {
        const pn_binary *binary = &list->binaries->list[list->links[link].variable];
        uint32_t parent = list->links[link].parent;
        if (parent != 0 &&
            list->binaries->list[list->links[parent].variable].flip == binary->flip) {
            repeats += binary->times;
            continue;
        }
        pn_add_to_assignment(&flips[count], binary, true);
        flips[count++].copies += binary->flip->direction * repeats;
        repeats = 0;
    }
    return count;
}
