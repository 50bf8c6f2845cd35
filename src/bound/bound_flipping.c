/* Takes the breakpoints in order: the first few by scanning, since most steps pass no more, and the
 * rest from a heap. */
#include "bound/bound_flipping.h"

enum { SCANS = 3 };

static void swap(pn_step_breakpoint *a, pn_step_breakpoint *b) {
    pn_step_breakpoint held = *a;
    *a = *b;
    *b = held;
}

static void put_least_first(pn_step_breakpoint *list, size_t count) {
    size_t least = 0;
    for (size_t k = 1; k < count; k++)
        least = list[k].step < list[least].step ? k : least;
    swap(list, list + least);
}

static void sink(pn_step_breakpoint *heap, size_t count, size_t at) {
    pn_step_breakpoint moved = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].step < heap[child].step;
        if (heap[child].step >= moved.step)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static void make_heap(pn_step_breakpoint *list, size_t count) {
    for (size_t at = count / 2; at-- > 0;)
        sink(list, count, at);
}

/* Of those that all but tie with the first, the one with the largest pivot (Harris, 1973). */
static void put_steadiest_first(pn_step_breakpoint *list, size_t count) {
    size_t best = 0;
    for (size_t k = 1; k < count; k++)
        if ((list[k].step - list->step) * list[k].pivot <= PN_DUAL_TOLERANCE &&
            list[k].pivot > list[best].pivot)
            best = k;
    swap(list, list + best);
}

size_t pn_pass_breakpoints(pn_step_breakpoint *list, size_t count, double infeasibility) {
    for (size_t passed = 0; count > 0; passed++) {
        if (passed < SCANS)
            put_least_first(list, count);
        else if (passed == SCANS)
            make_heap(list, count);
        else
            sink(list, count, 0);
        infeasibility -= list->relief;
        if (infeasibility <= PN_PRIMAL_TOLERANCE) {
            put_steadiest_first(list, count);
            break;
        }
        swap(list, list + --count);
    }
    return count;
}
