/* Cuts a merge into chunks, runs them as tasks, and gathers their states into one list. */
#include "dp/option_chunks.h"

#include "dp/option_dominance.h"
#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

typedef struct sampled_key {
    pn_wide key;
    size_t number; /* it breaks ties */
} sampled_key;

#define SORT_NAME(verb) verb##_samples
#define SORT_TYPE sampled_key
#define SORT_BEFORE(a, b) ((a)->key != (b)->key ? (a)->key < (b)->key : (a)->number < (b)->number)
#include "runtime/sort_template.h"

enum { SAMPLES = 2 /* of keys, for each chunk */ };

typedef struct chunk {
    pn_outcome outcome;
    size_t states_read;
    pn_option_list states; /* in its own block, or in another chunk's */
    pn_option_list block;  /* that it frees, if any */
    size_t pending;        /* states, before any were dropped for other chunks */
    size_t rank, first_link;
} chunk;

typedef struct chunked_merge {
    const pn_option_merge *merge;
    pn_run *run;
    size_t total, longest; /* states in all the lists, and in one */
    size_t count;
    chunk *chunks;
    sampled_key *samples; /* ascending; chunk i starts at samples[SAMPLES i] */
    bool may_offer;
    pn_option_list *result;
    atomic_bool failed;
    pthread_mutex_t lock;  /* for the rest */
    pn_option_list vacant; /* what is left of the newest block */
    size_t length;         /* of all chunks so far */
} chunked_merge;

/* A chunk is as long as a sparse row's, or shorter if that makes too few. But it must pay for a
 * search in each list, and dominance starts afresh in it for each runner-up. */
static size_t count_chunks(const chunked_merge *job) {
    size_t usual = pn_tuning.chunk_states;
    if (job->total < 2 * usual)
        return 1;
    size_t least = usual / pn_tuning.short_chunk_divisor + 1;
    size_t states = pn_min_size(pn_max_size(job->total / pn_tuning.wanted_chunks, least), usual);
    states = pn_max_size(states, pn_tuning.rank_states * (job->merge->row->k_best - 1));
    size_t from_each_list = usual / pn_tuning.list_part_divisor + 1;
    return pn_min_size(job->total / states, job->longest / from_each_list);
}

/* The lists take turns, and the places in them rise evenly. */
static bool sample_keys(chunked_merge *job) {
    size_t count = SAMPLES * job->count;
    for (size_t i = 0; i < count; i++) {
        const pn_shift *shift = &job->merge->shifts[i % job->merge->count];
        const pn_option_list *list = shift->list;
        pn_wide key = list->length > 0 ? list->states[list->length * i / count].key : 0;
        job->samples[i] = (sampled_key){.key = key + shift->by.key, .number = i};
    }
    return sort_samples(job->run, job->samples, count);
}

/* The room that the allowance is charged for chunks that wait to be gathered. It is an estimate,
 * because the real size of their blocks depends on the order in which chunks end. */
static size_t charged_states(const chunked_merge *job) {
    return job->length + job->length / pn_tuning.waiting_divisor;
}

/* Finds a place where a chunk's states can wait. The row must be allowed them twice, since they are
 * copied again. */
static bool find_place(chunked_merge *job, chunk *own, size_t length) {
    job->length += length;
    if (!pn_may_hold_states(job->merge->row, charged_states(job) + job->length))
        return false;
    if (length > job->vacant.room) {
        own->block.room = pn_max_size(pn_tuning.waiting_chunks * length,
                                      (job->longest + job->length) / pn_tuning.waiting_divisor);
        if (!PN_NEW(job->run, own->block.states, own->block.room))
            return false;
        job->vacant = own->block;
    }
    own->states.states = job->vacant.states;
    job->vacant.states += length;
    job->vacant.room -= length;
    return true;
}

/* Moves a chunk's states out of their stack, which is far longer. */
static bool keep_states(chunked_merge *job, chunk *own, const pn_option_list *states) {
    size_t length = states->length;
    if (length == 0)
        return true;
    pn_lock_briefly(&job->lock);
    bool placed = find_place(job, own, length);
    pthread_mutex_unlock(&job->lock);
    if (!placed)
        return false;
    own->states.length = length;
    memcpy(own->states.states, states->states, length * sizeof *states->states);
    size_t pending = 0;
    for (size_t i = 0; i < length; i++)
        pending += pn_is_pending(&states->states[i]);
    own->pending = job->merge->row->parents ? pending : 0;
    return true;
}

static void merge_chunk(void *context, size_t index) {
    chunked_merge *job = context;
    chunk *own = &job->chunks[index];
    pn_merge_range range = {
        .low = index > 0 ? &job->samples[SAMPLES * index].key : NULL,
        .high = index + 1 < job->count ? &job->samples[SAMPLES * (index + 1)].key : NULL,
        .expected = job->longest / job->count,
        .may_offer = job->may_offer};
    bool going = !job->failed && !pn_stopped(job->run);
    *own = (chunk){.outcome = going ? pn_merge_shifts(job->merge, &range) : PN_STOPPED};
    /* Under a memory limit, a chunk that found no room beside the others is put off too. */
    if (own->outcome == PN_NO_MEMORY && !job->may_offer && job->run->options.memory_limit)
        own->outcome = PN_OPEN;
    own->states_read = range.states_read;
    if (own->outcome == PN_FOUND ? !keep_states(job, own, &range.states) : own->outcome != PN_OPEN)
        job->failed = true;
    PN_DELETE(job->run, range.states.states, range.states.room);
}

/* Of those that were put off, the heaviest go first, since their selections tend to be the best. */
static bool merge_chunks(chunked_merge *job) {
    pn_parallel_for(job->run, job->count, (double)job->total, merge_chunk, job);
    job->may_offer = true;
    for (size_t i = job->count; i-- > 0;)
        if (job->chunks[i].outcome == PN_OPEN)
            merge_chunk(job, i);
    return !job->failed;
}

/* The links that were set aside for dropped states lead to the base, until they are collected. */
static void gather_chunk(void *context, size_t index) {
    chunked_merge *job = context;
    const chunk *own = &job->chunks[index];
    if (pn_stopped(job->run))
        return;
    size_t place =
        pn_link_pending(job->merge, &own->states, job->result->states + own->rank, own->first_link);
    for (; place < own->first_link + own->pending; place++)
        job->merge->row->parents->links[place] = (pn_link){.option = PN_NOTHING};
}

static bool gather_chunks(chunked_merge *job) {
    pn_option_row *row = job->merge->row;
    pn_seam seam = {.weight = pn_dominance_goal(row), .k_best = row->k_best};
    for (chunk *own = job->chunks; own < job->chunks + job->count; own++)
        pn_trim_at_seam(&seam, &own->states);
    size_t old_links = row->parents ? row->parents->length : 0;
    size_t length = 0;
    size_t links = 0;
    for (chunk *own = job->chunks; own < job->chunks + job->count; own++) {
        own->rank = length;
        own->first_link = old_links + links;
        length += own->states.length;
        links += own->pending;
    }
    /* The waiting chunks count against the allowance while the new list is made. */
    row->room += charged_states(job);
    bool done = pn_reserve_links(row, links) && pn_new_option_list(row, job->result, length);
    row->room -= charged_states(job);
    if (!done)
        return false;
    pn_parallel_for(job->run, job->count, (double)length, gather_chunk, job);
    if (job->run->halted)
        return false;
    job->result->length = length;
    if (row->parents)
        row->parents->length += links;
    return true;
}

/* How far the tasks of a failed merge got depends on timing, so it counts as reading each state. */
static bool merge_as_tasks(chunked_merge *job, size_t *states_read) {
    bool ready = PN_NEW(job->run, job->samples, SAMPLES * job->count) &&
                 PN_NEW(job->run, job->chunks, job->count) && sample_keys(job);
    pthread_mutex_init(&job->lock, NULL);
    bool done = ready && merge_chunks(job) && gather_chunks(job);
    pthread_mutex_destroy(&job->lock);
    *states_read = done ? 0 : job->total;
    for (size_t i = 0; i < job->count && ready; i++) {
        const chunk *own = &job->chunks[i];
        *states_read += done ? own->states_read : 0;
        PN_DELETE(job->run, own->block.states, own->block.room);
    }
    PN_DELETE(job->run, job->samples, SAMPLES * job->count);
    PN_DELETE(job->run, job->chunks, job->count);
    return done;
}

/* The only chunk offers as it goes, and its stack becomes the list. */
static bool merge_at_once(const chunked_merge *job, size_t *states_read) {
    pn_option_row *row = job->merge->row;
    pn_merge_range range = {.expected = job->longest, .may_offer = true};
    bool done = pn_merge_shifts(job->merge, &range) == PN_FOUND;
    pn_option_list *list = job->result;
    *list = range.states;
    row->room += list->room;
    *states_read = range.states_read;
    if (!done || range.pending == 0)
        return done;
    if (!pn_reserve_links(row, pn_min_size(range.pending, list->length)))
        return false;
    size_t end =
        pn_link_pending(job->merge, list, list->states, row->parents ? row->parents->length : 0);
    if (row->parents)
        row->parents->length = end;
    return true;
}

/* A state is read by a shift and then by a merge, so two readings make a unit of work. A merge that
 * is given up is charged all the work that the row had left. */
bool pn_merge_in_chunks(const pn_option_merge *merge, pn_option_list *result) {
    pn_option_row *row = merge->row;
    chunked_merge job = {.merge = merge, .run = row->order->run, .result = result};
    *result = (pn_option_list){0};
    for (const pn_shift *shift = merge->shifts; shift < merge->shifts + merge->count; shift++) {
        job.total += shift->list->length;
        job.longest = pn_max_size(job.longest, shift->list->length);
    }
    job.count = count_chunks(&job);
    if (job.count > 1)
        pn_offer_heaviest(merge);
    if (row->gap < 0)
        return true;
    if (pn_is_overworked(row, (double)job.total / 2)) {
        row->work = fmax(row->work, row->most_work + 1);
        return false;
    }
    size_t states_read = 0;
    bool done =
        job.count > 1 ? merge_as_tasks(&job, &states_read) : merge_at_once(&job, &states_read);
    row->work += (double)states_read / 2;
    pn_count_cells(job.run, states_read / 2);
    return done;
}
