/* Scans a window of the list, and drops the places that have become feasible. */
#include "bound/infeasible_list.h"

void pn_place_infeasible_list(pn_arrays *arrays, pn_infeasible_list *list, size_t m) {
    list->m = m;
    PN_PLACE(arrays, list->squares, m);
    PN_PLACE(arrays, list->weights, m);
    PN_PLACE(arrays, list->listed, m);
    PN_PLACE(arrays, list->places, m);
}

/* A window starts where the last one ended, or early enough to be full. The last place fills the
 * hole that a feasible one leaves. */
uint32_t pn_choose_leaving(pn_infeasible_list *list, bool from_all, size_t *work) {
    size_t length = from_all ? list->count : pn_min_size(pn_tuning.pricing_window, list->count);
    size_t at = pn_min_size(list->window, list->count - length);
    uint32_t best = PN_NOTHING;
    double greatest = 0;
    for (size_t seen = 0; seen < length && at < list->count; *work += 2) {
        uint32_t place = list->places[at];
        if (list->squares[place] == 0) {
            list->listed[place] = false;
            list->places[at] = list->places[--list->count];
            continue;
        }
        if (best == PN_NOTHING || list->squares[place] > greatest * list->weights[place]) {
            greatest = list->squares[place] / list->weights[place];
            best = place;
            list->chosen = at;
        }
        at++;
        seen++;
    }
    list->window = at < list->count ? at : 0;
    return best == PN_NOTHING && list->count > 0 ? pn_choose_leaving(list, true, work) : best;
}

void pn_postpone_choice(pn_infeasible_list *list) {
    uint32_t place = list->places[list->chosen];
    list->places[list->chosen] = list->places[--list->count];
    list->places[list->m - ++list->postponed] = place;
}

void pn_end_postponement(pn_infeasible_list *list) {
    for (; list->postponed > 0; list->postponed--)
        list->places[list->count++] = list->places[list->m - list->postponed];
}
