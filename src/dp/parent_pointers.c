#include "dp/parent_pointers.h"

#include "runtime/workspace.h"

bool pn_trail_reserve(pn_trail *trail, size_t more) {
    if (trail->length + more <= trail->room)
        return true;
    size_t room = pn_max_size(2 * (trail->length + more), 256);
    pn_trail_node *nodes = NULL;
    if (room >= UINT32_MAX || !PN_NEW(trail->run, nodes, room))
        return false;
    bool copied = trail->length == 0 ||
                  pn_copy(trail->run, nodes, trail->nodes, trail->length * sizeof *nodes);
    PN_DELETE(trail->run, trail->nodes, trail->room);
    trail->nodes = nodes;
    trail->room = room;
    return copied;
}

/* A parent comes before its children, so one pass down marks and one pass up moves. */
void pn_trail_prune(pn_trail *trail, pn_partial *states, size_t count) {
    size_t length = trail->length;
    uint32_t *numbers = NULL;
    if (length < 2 * (trail->live + count) + pn_tuning.trail_nodes ||
        !PN_NEW(trail->run, numbers, length + 1))
        return;
    if (pn_clear(trail->run, numbers, (length + 1) * sizeof *numbers)) {
        for (size_t i = 0; i < count; i++)
            numbers[states[i].node] = 1;
        for (size_t i = length; i > 0; i--)
            numbers[trail->nodes[i - 1].parent] |= numbers[i];
        numbers[0] = 0;
        trail->length = 0;
        for (size_t i = 1; i <= length; i++) {
            pn_trail_node node = trail->nodes[i - 1];
            node.parent = numbers[node.parent];
            numbers[i] = numbers[i] ? pn_trail_add(trail, node) : 0;
        }
        for (size_t i = 0; i < count; i++)
            states[i].node = numbers[states[i].node];
        trail->live = trail->length;
    }
    PN_DELETE(trail->run, numbers, length + 1);
}

size_t pn_trail_follow(const pn_trail *trail, const pn_plan *plan, pn_trail_node last,
                       pn_assignment *assignments) {
    size_t count = 0;
    for (;;) {
        pn_trail_node next =
            last.parent ? trail->nodes[last.parent - 1] : (pn_trail_node){0, PN_NOTHING};
        if (next.option == last.option)
            next.times += last.times;
        else if (last.option != PN_NOTHING)
            assignments[count++] = pn_assignment_along(plan->options[last.option].flip, last.times);
        if (next.option == PN_NOTHING)
            return count;
        last = next;
    }
}

void pn_trail_end(pn_trail *trail) {
    PN_DELETE(trail->run, trail->nodes, trail->room);
    *trail = (pn_trail){trail->run};
}
