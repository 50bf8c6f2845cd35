/* Allocates, rearranges, finishes and frees results. */
#include "api/result.h"

#include "dp/kernel.h"
#include "runtime/arena.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 160 /* and those of a constraint's name */ };

static const char *const NO_CAUSE[] = {NULL};
static const char *const OUT_OF_MEMORY[] = {"out of memory", NULL};

static pannier_result no_memory = {.status = PANNIER_FAILED,
                                   .error = PANNIER_ERROR_MEMORY,
                                   .message = "out of memory",
                                   .cause = OUT_OF_MEMORY,
                                   .error_item = SIZE_MAX,
                                   .error_group = -1,
                                   .error_constraint = SIZE_MAX,
                                   .kernel = "",
                                   .allocator = ""};

pannier_result *pn_result_no_memory(void) { return &no_memory; }

void pn_explanation_free(pn_explanation *explanation) {
    for (pn_change_block *next = NULL; explanation && explanation->changes;
         explanation->changes = next) {
        next = explanation->changes->next;
        free(explanation->changes);
    }
    free(explanation);
}

void pannier_result_free(pannier_result *result) {
    if (!result || result == &no_memory)
        return;
    free((void *)result->counters);
    free((void *)result->activities);
    pn_explanation_free((pn_explanation *)result->explanation);
    free((void *)result->infeasible_rules);
    free((void *)result->point_selections);
    free(result);
}

pannier_result *pn_result_new(size_t extra) {
    pannier_result *result = pn_alloc_result(sizeof *result + extra);
    if (result)
        *result = (pannier_result){.message = "",
                                   .cause = NO_CAUSE,
                                   .error_item = SIZE_MAX,
                                   .error_group = -1,
                                   .error_constraint = SIZE_MAX,
                                   .kernel = "",
                                   .allocator = ""};
    return result;
}

/* Every array is aligned to 8 bytes, and so is the size of its elements. */
pannier_result *pn_result_with_room(pn_result_room room, pn_result_arrays *arrays) {
    pannier_result *result =
        pn_result_new(room.ranks * (sizeof(pannier_other *) + sizeof(pn_rank)) +
                      room.changes * sizeof(pannier_change) + room.uses * sizeof(pannier_use) +
                      room.items * (sizeof(size_t) + room.counted * sizeof(int64_t)));
    if (!result)
        return NULL;
    pn_rank *ranks = (pn_rank *)(pn_ranks(result) + room.ranks);
    for (size_t i = 0; i < room.ranks; i++) {
        ranks[i].totals = (pannier_other){0};
        pn_ranks(result)[i] = &ranks[i].totals;
    }
    arrays->changes = (pannier_change *)(ranks + room.ranks);
    pannier_use *uses = (pannier_use *)(arrays->changes + room.changes);
    result->items = arrays->items = (size_t *)(uses + room.uses);
    result->counts = arrays->counts = room.counted ? (int64_t *)(arrays->items + room.items) : NULL;
    result->uses = room.uses > 0 ? uses : NULL;
    result->use_count = room.uses;
    result->item_count = room.items;
    result->selection_count = room.ranks;
    return result;
}

size_t pn_place_of(const pannier_result *result, size_t position) {
    size_t place = 0;
    for (size_t span = result->item_count; span > 0; span /= 2)
        place += result->items[place + span / 2] < position ? span - span / 2 : 0;
    return place;
}

int64_t pn_listed_copies(const pannier_result *result, size_t position) {
    size_t place = pn_place_of(result, position);
    bool listed = place < result->item_count && result->items[place] == position;
    return listed ? pn_copies_at(result, place) : 0;
}

bool pn_next_item(pn_rank_cursor *cursor, pannier_change *taken) {
    const pannier_result *result = cursor->result;
    do {
        size_t listed =
            cursor->place < result->item_count ? result->items[cursor->place] : SIZE_MAX;
        size_t changed = pn_changed_item(cursor->rank, cursor->change);
        if (listed == SIZE_MAX && changed == SIZE_MAX)
            return false;
        *taken = changed <= listed ? cursor->rank->changes[cursor->change++]
                                   : (pannier_change){.item = listed,
                                                      .count = pn_copies_at(result, cursor->place)};
        cursor->place += listed <= changed;
    } while (taken->count == 0);
    return true;
}

/* Counts the items in which a rank differs from the first, and writes them if there is somewhere
 * to. */
static size_t changes_from_first(const pannier_result *result, size_t rank,
                                 pannier_change *changes) {
    const pannier_other *first = pn_ranks(result)[0];
    const pannier_other *other = pn_ranks(result)[rank];
    size_t count = 0;
    for (size_t i = 0, k = 0; i < first->change_count || k < other->change_count;) {
        size_t item = pn_min_size(pn_changed_item(first, i), pn_changed_item(other, k));
        int64_t listed = pn_listed_copies(result, item);
        int64_t before = pn_changed_item(first, i) == item ? first->changes[i++].count : listed;
        int64_t after = pn_changed_item(other, k) == item ? other->changes[k++].count : listed;
        if (changes && before != after)
            changes[count] = (pannier_change){.item = item, .count = after};
        count += before != after;
    }
    return count;
}

pannier_result *pn_result_rebase(pannier_result *result) {
    pn_rank_cursor cursor = {.result = result, .rank = pn_ranks(result)[0]};
    pn_result_room room = {.ranks = result->selection_count,
                           .uses = result->use_count,
                           .items = result->item_count + cursor.rank->change_count,
                           .counted = result->counts};
    for (size_t rank = 1; rank < room.ranks; rank++)
        room.changes += changes_from_first(result, rank, NULL);
    pn_result_arrays arrays;
    pannier_result *rebased = pn_result_with_room(room, &arrays);
    if (rebased) {
        pannier_change taken;
        for (rebased->item_count = 0; pn_next_item(&cursor, &taken); rebased->item_count++) {
            arrays.items[rebased->item_count] = taken.item;
            if (arrays.counts)
                arrays.counts[rebased->item_count] = taken.count;
        }
        for (size_t rank = 0; rank < room.ranks; rank++) {
            pannier_other *own = pn_ranks(rebased)[rank];
            *own = *pn_ranks(result)[rank];
            own->changes = arrays.changes;
            own->change_count = changes_from_first(result, rank, arrays.changes);
            arrays.changes += own->change_count;
        }
    }
    pannier_result_free(result);
    return rebased ? rebased : &no_memory;
}

pannier_point *pn_store_points(void *context, size_t count) {
    pannier_result *result = count < SIZE_MAX / 4 / sizeof(pannier_point)
                                 ? pn_result_new(count * sizeof(pannier_point))
                                 : NULL;
    *(pannier_result **)context = result;
    if (!result)
        return NULL;
    result->point_count = count;
    result->points = (pannier_point *)(result + 1);
    return (pannier_point *)(result + 1);
}

void pn_end_at_last_point(pannier_result *result, pannier_unit weight, pannier_unit value) {
    pannier_point last = result->points[result->point_count - 1];
    result->weight = last.weight;
    result->value = last.value;
    result->real_weight = pn_to_real(last.weight, weight);
    result->real_value = pn_to_real(last.value, value);
}

static void append(char *message, size_t bytes, const char *before, const char *text) {
    size_t length = strlen(message);
    (void)snprintf(message + length, bytes - length, "%s%s", before, text);
}

static void write_message(char *message, size_t bytes, const pn_error *error, int64_t group) {
    static const char *const lists[] = {
        [PN_CONSTRAINTS] = "constraints", [PN_NEEDS] = "needs", [PN_CONFLICTS] = "conflicts"};
    pn_rule_name rule = error->rule;
    *message = '\0';
    if (rule.name && *rule.name)
        append(message, bytes, rule.name, ": ");
    else if (rule.list != PN_NO_LIST)
        (void)snprintf(message, bytes, "%s[%" PRIu32 "]: ", lists[rule.list], rule.index);
    size_t length = strlen(message);
    if (group >= 0)
        (void)snprintf(message + length, bytes - length, "group %" PRId64 ": ", group);
    else if (error->item != SIZE_MAX)
        (void)snprintf(message + length, bytes - length, "item %zu: ", error->item);
    for (const char *const *piece = error->cause.pieces; *piece; piece++)
        append(message, bytes, "", *piece);
    if (error->remedy)
        append(message, bytes, "; if that is meant, set ", error->remedy);
}

pannier_result *pn_result_saying(pn_error error, int64_t group) {
    size_t bytes = MESSAGE_BYTES + (error.rule.name ? strlen(error.rule.name) : 0);
    pannier_result *result = pn_result_new(sizeof(pn_cause) + bytes);
    if (!result)
        return NULL;
    pn_cause *cause = (pn_cause *)(result + 1);
    char *message = (char *)(cause + 1);
    *cause = error.cause;
    write_message(message, bytes, &error, group);
    result->error_item = error.item;
    result->error_group = group;
    result->error_constraint = error.rule.list == PN_CONSTRAINTS ? error.rule.index : SIZE_MAX;
    result->cause = cause->pieces;
    result->remedy = error.remedy;
    result->message = message;
    return result;
}

pannier_result *pn_result_failed(pn_error error) {
    pannier_result *result = pn_result_saying(error, -1);
    if (!result)
        return &no_memory;
    result->status = PANNIER_FAILED;
    result->error = error.code;
    return result;
}

pannier_result *pn_result_unsound(void) {
    return pn_result_failed(pn_refusal(PANNIER_ERROR_INTERNAL,
                                       "the selection failed its check; please report this bug",
                                       SIZE_MAX));
}

void pn_result_finish(pannier_result *result, const pn_run *run) {
    if (result->selection_count > 0) {
        const pannier_other *best = pn_ranks(result)[0];
        assert(best->change_count == 0);
        result->value = best->value;
        result->weight = best->weight;
        result->real_value = best->real_value;
        result->real_weight = best->real_weight;
    }
    if (result->selection_count > 1)
        result->others = (const pannier_other *const *)pn_ranks(result) + 1;
    result->peak_bytes = run->workspace.peak;
    result->cells = run->cells;
    result->threads = pn_threads_used(run);
    result->kernel = pn_kernel_chosen()->name;
    result->allocator = pn_arena_name();
    result->nanoseconds = pn_now() - run->start;
    if (!run->stats)
        return;
    pannier_counter *counters = pn_alloc_result(PN_COUNTERS * sizeof *counters);
    result->counters = counters;
    result->counter_count = counters ? pn_stats_list(run->stats, counters) : 0;
}

const char *pannier_status_name(pannier_status status) {
    static const char *const names[] = {"optimal",     "gap_limit", "time_limit", "memory_limit",
                                        "interrupted", "failed",    "infeasible"};
    return names[(unsigned)status <= PANNIER_INFEASIBLE ? status : PANNIER_FAILED];
}
