/* Sizes, allocates and counts the lists of an option row. */
#include "dp/option_row.h"

#include "runtime/workspace.h"

/* Lists come in few sizes, so that a freed block suits a later one: powers of two up to a sparse
 * row's part, and from there each an eighth more than the last. */
enum { LEAST_ROOM = 16, GROWTH_DIVISOR = 8 };

size_t pn_option_room(size_t states) {
    size_t room = LEAST_ROOM;
    while (room < states)
        room += room < pn_tuning.part_states ? room : room / GROWTH_DIVISOR;
    return room;
}

static bool may_hold(const pn_option_row *row, size_t states, size_t links) {
    links += row->parents ? row->parents->room : 0;
    size_t bytes = (row->room + states) * sizeof(pn_option_state) + links * sizeof(pn_link);
    return !row->limited || pn_rows_may_take(row->order->run, (double)bytes);
}

bool pn_may_hold_states(const pn_option_row *row, size_t states) {
    return may_hold(row, states, 0);
}

/* A row's first list is always allowed. */
bool pn_new_option_list(pn_option_row *row, pn_option_list *list, size_t states) {
    *list = (pn_option_list){.room = pn_option_room(states)};
    bool allowed = row->room == 0 || may_hold(row, list->room, 0);
    row->room += list->room;
    return allowed && PN_NEW(row->order->run, list->states, list->room);
}

void pn_free_option_list(pn_option_row *row, pn_option_list *list) {
    PN_DELETE(row->order->run, list->states, list->room);
    row->room -= list->room;
    *list = (pn_option_list){0};
}

bool pn_reserve_links(const pn_option_row *row, size_t more) {
    size_t room = row->parents ? pn_parents_new_room(row->parents, more) : 0;
    return room == 0 || (may_hold(row, 0, room) && pn_parents_reserve(row->parents, more));
}

bool pn_option_row_begin(pn_option_row *row) {
    if (!pn_new_option_list(row, &row->list, 1))
        return false;
    row->list.states[row->list.length++] = (pn_option_state){0};
    return true;
}

void pn_option_row_end(pn_option_row *row) { pn_free_option_list(row, &row->list); }
