/* The two ways back: from the leaf's flags, and from a model's assignments. */
#include "api/postsolve.h"

#include "api/greedy_fallback.h"
#include "api/result.h"
#include "model/pieces.h"
#include "runtime/workspace.h"

typedef struct joining {
    const pn_plain_root *root;
    const uint8_t *flags;
    pn_result_arrays arrays;
    uint32_t *places; /* of each block's first chosen item */
} joining;

/* Moves past the flags of the item's pieces. */
static int64_t copies_taken(pn_plain_item item, const uint8_t **flags) {
    if (item.weight == 0)
        return item.copies;
    int64_t copies = 0;
    for (size_t k = 0; k < pn_piece_count(item.copies); k++)
        copies += *(*flags)++ * pn_piece(item.copies, k);
    return copies;
}

static void count_block(void *context, pn_block block) {
    const joining *job = context;
    const uint8_t *flags = job->flags + job->root->first_pieces[block.index];
    uint32_t count = 0;
    if (pn_is_direct(job->root))
        for (size_t j = 0; j < block.to - block.from; j++)
            count += flags[j];
    else
        for (size_t j = block.from; j < block.to; j++)
            count += copies_taken(pn_weigh_item(job->root, j), &flags) > 0;
    job->places[block.index + 1] = count;
}

/* Every item is written, and the place moves on only past a chosen one. */
static void join_block(void *context, pn_block block) {
    const joining job = *(const joining *)context;
    const uint8_t *flags = job.flags + job.root->first_pieces[block.index];
    size_t place = job.places[block.index];
    size_t end = job.places[block.index + 1];
    if (pn_is_direct(job.root)) {
        for (size_t j = block.from; place < end; place += *flags++)
            job.arrays.items[place] = j++;
        return;
    }
    for (size_t j = block.from; place < end; j++) {
        int64_t copies = copies_taken(pn_weigh_item(job.root, j), &flags);
        job.arrays.items[place] = j;
        if (job.arrays.counts)
            job.arrays.counts[place] = copies;
        place += copies > 0;
    }
}

static pannier_result *join_pieces(const pn_plain_root *root, const pn_pool *pool) {
    const pn_input *input = root->input;
    uint32_t places[PN_MOST_BLOCKS + 1];
    joining job = {.root = root, .flags = pool->flags.best, .places = places};
    size_t blocks = pn_block_count(input->n);
    memset(places, 0, (blocks + 1) * sizeof *places);
    pn_pass(input->run, input->n, count_block, &job);
    for (size_t i = 0; i < blocks; i++)
        places[i + 1] += places[i];
    pn_trim_before_result(input->run, places[blocks] * sizeof *job.arrays.items);
    pannier_result *result = pn_result_with_room(
        (pn_result_room){.ranks = 1, .items = places[blocks], .counted = input->counts},
        &job.arrays);
    if (result) {
        pn_pass(input->run, input->n, join_block, &job);
        pn_ranks(result)[0]->value = pool->value;
    }
    return result;
}

pannier_result *pn_postsolve_plain(const pn_plain_root *root, pn_pool *pool, pn_outcome outcome) {
    if (pool->bound < pool->value)
        return pn_result_unsound();
    pannier_result *result = pool->value >= 0        ? join_pieces(root, pool)
                             : outcome == PN_STOPPED ? pn_select_by_sample(root)
                                                     : pn_select_greedily(root, &pool->bound);
    return result ? result : pn_result_no_memory();
}

#define SORT_NAME(verb) verb##_by_item
#define SORT_TYPE pannier_change
#define SORT_BEFORE(a, b) ((a)->item < (b)->item)
#include "runtime/sort_template.h"

typedef struct unmapping {
    const pn_index_map *map;
    const pn_pool *pool; /* sorted */
    bool sound;          /* each assignment so far is one that its group allows */
} unmapping;

static inline pn_assignment assignment_at(unmapping *job, size_t rank, size_t group, size_t *next) {
    const pn_model *model = &job->map->model;
    pn_assignment assignment =
        pn_entry_assignment(job->pool, job->pool->ranks.heap[rank], group, next);
    bool in_group =
        (assignment.item >= model->starts[group]) & (assignment.item < model->starts[group + 1]);
    job->sound &= ((assignment.copies == 0) & !model->exactly_one[group]) |
                  ((assignment.copies > 0) & in_group);
    return assignment;
}

/* Counts the items in which a rank differs from the best, and writes them if there is somewhere to.
 * The two can differ only in groups where one of them differs from the pool's reference. */
static size_t list_changes(unmapping *job, size_t rank, pannier_change *changes) {
    const pn_pool_entry *best = job->pool->ranks.heap[0];
    const pn_pool_entry *other = job->pool->ranks.heap[rank];
    size_t count = 0;
    for (size_t i = 0, k = 0; i < best->count || k < other->count;) {
        size_t group = pn_min_size(pn_next_group(best, i), pn_next_group(other, k));
        pn_assignment before = pn_entry_assignment(job->pool, best, group, &i);
        pn_assignment after = assignment_at(job, rank, group, &k);
        bool leaves = before.copies > 0 && before.item != after.item;
        bool enters = after.copies > 0 && !pn_same_assignment(before, after);
        if (changes && leaves)
            changes[count] = (pannier_change){.item = pn_position(job->map, before.item)};
        if (changes && enters)
            changes[count + leaves] =
                (pannier_change){.item = pn_position(job->map, after.item), .count = after.copies};
        count += (size_t)leaves + enters;
    }
    if (changes)
        sort_by_item(job->pool->run, changes, count);
    return count;
}

/* Every group's item is written, and the place moves on only past one that is taken. Unless the
 * groups were in order the items must be sorted, and only then can counts be placed. */
static void list_best(const unmapping *job, const pannier_result *result, pn_result_arrays arrays) {
    const pn_index_map *map = job->map;
    const pn_pool_entry *best = job->pool->ranks.heap[0];
    bool ordered = map->ordered;
    for (size_t group = 0, next = 0, place = 0; place < result->item_count; group++) {
        pn_assignment assignment = pn_entry_assignment(job->pool, best, group, &next);
        arrays.items[place] = pn_position(map, pn_item_or_first(assignment));
        place += assignment.copies > 0;
    }
    if (!ordered)
        pn_sort_positions(map->model.run, arrays.items, result->item_count);
    for (size_t group = 0, next = 0, place = 0; arrays.counts && group < map->model.groups;
         group++) {
        pn_assignment assignment = pn_entry_assignment(job->pool, best, group, &next);
        if (assignment.copies > 0)
            arrays.counts[ordered ? place++
                                  : pn_place_of(result, pn_position(map, assignment.item))] =
                assignment.copies;
    }
}

pannier_result *pn_postsolve_model(const pn_index_map *map, pn_pool *pool) {
    const pn_input *input = map->input;
    unmapping job = {.map = map, .pool = pool, .sound = true};
    pn_result_room room = {.ranks = pool->count,
                           .uses = input->capacities > 1 ? input->capacities : 0,
                           .counted = input->counts};
    pn_result_arrays arrays;
    pn_sort_pool(pool);
    for (size_t group = 0, next = 0; group < map->model.groups && pool->count > 0; group++)
        room.items += assignment_at(&job, 0, group, &next).copies > 0;
    for (size_t rank = 1; rank < pool->count; rank++)
        room.changes += list_changes(&job, rank, NULL);
    if (!job.sound)
        return pn_result_unsound();
    pannier_result *result = pn_result_with_room(room, &arrays);
    if (!result)
        return pn_result_no_memory();
    if (pool->count > 0)
        list_best(&job, result, arrays);
    for (size_t rank = 0; rank < pool->count; rank++) {
        pannier_other *own = pn_ranks(result)[rank];
        own->value = input->value.sign * pool->ranks.heap[rank]->value;
        own->changes = arrays.changes;
        own->change_count = rank > 0 ? list_changes(&job, rank, arrays.changes) : 0;
        arrays.changes += own->change_count;
    }
    return result;
}
