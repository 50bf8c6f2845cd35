/* Growing, collecting and following the tree of links. */
#include "dp/parent_pointers.h"

#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

#include <string.h>

enum { LEAST_ROOM = 256 /* links, so that a small core allocates them once */ };

size_t pn_parents_new_room(const pn_parents *parents, size_t more) {
    size_t length = parents->length + more;
    return length <= parents->room ? 0 : pn_max_size(length + parents->length, LEAST_ROOM);
}

typedef struct moving {
    const pn_parents *parents;
    pn_link *to;
} moving;

static void move_chunk(void *context, size_t chunk) {
    const moving *job = context;
    size_t from = chunk * pn_tuning.chunk_states;
    size_t count = pn_min_size(job->parents->length - from, pn_tuning.chunk_states);
    if (chunk == 0 || !pn_stopped(job->parents->run))
        memcpy(job->to + from, job->parents->links + from, count * sizeof *job->to);
}

/* The copy is the first to touch its pages, so it pays for tasks long before pn_copy would. */
bool pn_parents_reserve(pn_parents *parents, size_t more) {
    size_t room = pn_parents_new_room(parents, more);
    if (room == 0)
        return true;
    pn_link *links = NULL;
    if (room >= UINT32_MAX || !PN_NEW(parents->run, links, room))
        return false;
    pn_parallel_for(
        parents->run, (parents->length + pn_tuning.chunk_states - 1) / pn_tuning.chunk_states,
        (double)parents->length, move_chunk, &(moving){.parents = parents, .to = links});
    if (parents->run->halted) {
        PN_DELETE(parents->run, links, room);
        return false;
    }
    PN_DELETE(parents->run, parents->links, parents->room);
    parents->links = links;
    parents->room = room;
    return true;
}

/* It waits until the links have doubled, so it takes constant time for each. A parent comes before
 * its children, so one pass down marks and one pass up moves. `numbers` holds first the marks and
 * then the new numbers. */
void pn_parents_collect(pn_parents *parents, pn_option_list *list) {
    size_t length = parents->length;
    uint32_t *numbers = NULL;
    if (length < 2 * (parents->live + list->length) + pn_tuning.collected_links ||
        !PN_NEW(parents->run, numbers, length + 1))
        return;
    if (pn_clear(parents->run, numbers, (length + 1) * sizeof *numbers)) {
        for (size_t i = 0; i < list->length; i++)
            numbers[list->states[i].link] = 1;
        for (size_t i = length; i > 0; i--)
            numbers[parents->links[i - 1].parent] |= numbers[i];
        numbers[0] = 0;
        parents->length = 0;
        for (size_t i = 1; i <= length; i++) {
            pn_link link = parents->links[i - 1];
            link.parent = numbers[link.parent];
            numbers[i] = numbers[i] ? pn_parents_add(parents, link) : 0;
        }
        for (size_t i = 0; i < list->length; i++)
            list->states[i].link = numbers[list->states[i].link];
        parents->live = parents->length;
    }
    PN_DELETE(parents->run, numbers, length + 1);
}

size_t pn_parents_follow(const pn_parents *parents, const pn_stage_order *order, pn_link last,
                         pn_assignment *flips) {
    size_t count = 0;
    for (;;) {
        pn_link next =
            last.parent ? parents->links[last.parent - 1] : (pn_link){.option = PN_NOTHING};
        if (next.option == last.option)
            next.times += last.times;
        else if (last.option != PN_NOTHING)
            flips[count++] = pn_assignment_along(order->options[last.option].flip, last.times);
        if (next.option == PN_NOTHING)
            return count;
        last = next;
    }
}

void pn_parents_end(pn_parents *parents) {
    PN_DELETE(parents->run, parents->links, parents->room);
    *parents = (pn_parents){.run = parents->run};
}
