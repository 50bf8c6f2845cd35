/* Visits the places that are due in order, through two levels of bits. */
#include "bound/triangular_solve.h"

#include <math.h>

enum { WORD = 64 };

void pn_place_triangles(pn_arrays *arrays, pn_triangles *triangles, size_t m) {
    triangles->m = m;
    PN_PLACE(arrays, triangles->ranks, m);
    PN_PLACE(arrays, triangles->places, m);
    PN_PLACE(arrays, triangles->due, m / WORD + 1);
    PN_PLACE(arrays, triangles->due_words, m / WORD / WORD + 1);
}

/* The step of the solve that has a rank, and so also the rank of a step. */
static inline size_t step_of(const pn_triangles *triangles, size_t rank, bool descending) {
    return descending ? triangles->m - 1 - rank : rank;
}

static inline void make_due(pn_triangles *triangles, uint32_t place, bool descending) {
    size_t step = step_of(triangles, triangles->ranks[place], descending);
    triangles->due[step / WORD] |= UINT64_C(1) << step % WORD;
    triangles->due_words[step / WORD / WORD] |= UINT64_C(1) << step / WORD % WORD;
}

static inline size_t take_first_due(pn_triangles *triangles, size_t top) {
    size_t word = top * WORD + (size_t)__builtin_ctzll(triangles->due_words[top]);
    size_t step = word * WORD + (size_t)__builtin_ctzll(triangles->due[word]);
    triangles->due[word] &= triangles->due[word] - 1;
    if (triangles->due[word] == 0)
        triangles->due_words[top] &= triangles->due_words[top] - 1;
    return step;
}

void pn_solve_triangle(pn_triangles *triangles, const pn_entry_list *lists, bool descending,
                       pn_sparse_vector *x) {
    size_t work = x->count;
    for (size_t k = 0; k < x->count; k++)
        if (lists[x->places[k]].count > 0)
            make_due(triangles, x->places[k], descending);
    for (size_t top = 0; top <= triangles->m / WORD / WORD; top++)
        while (triangles->due_words[top]) {
            size_t step = take_first_due(triangles, top);
            uint32_t place = triangles->places[step_of(triangles, step, descending)];
            double times = x->values[place];
            const pn_real_entry *entry = triangles->entries + lists[place].first;
            const pn_real_entry *end = entry + (fabs(times) < PN_TINY ? 0 : lists[place].count);
            work += 4 + 2 * (size_t)(end - entry);
            for (; entry < end; entry++)
                if (pn_add_at(x, entry->index, -times * entry->amount) &&
                    lists[entry->index].count > 0)
                    make_due(triangles, entry->index, descending);
        }
    triangles->work += work;
}
