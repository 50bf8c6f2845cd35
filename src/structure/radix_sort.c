/* One counting sort for each digit, from one array to the other and back. */
#include "structure/radix_sort.h"

#include "runtime/workspace.h"
#include "structure/blocks.h"

#include <string.h>

enum { DIGIT_BITS = 7, DIGITS = 1 << DIGIT_BITS };

typedef struct sorting {
    pn_keyed *from, *to;
    int shift;
    uint32_t (*counters)[DIGITS]; /* of each block: first its counts, then its next places */
} sorting;

static size_t digit_of(const sorting *s, size_t i) { return (s->from[i].key >> s->shift) % DIGITS; }

static void count_digits(void *context, pn_block block) {
    const sorting s = *(const sorting *)context;
    uint32_t *counts = memset(s.counters[block.index], 0, sizeof *s.counters);
    for (size_t i = block.from; i < block.to; i++)
        counts[digit_of(&s, i)]++;
}

static void counts_to_places(sorting *s, size_t blocks) {
    uint32_t place = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        for (size_t block = 0; block < blocks; block++) {
            uint32_t count = s->counters[block][digit];
            s->counters[block][digit] = place;
            place += count;
        }
    }
}

static void move_elements(void *context, pn_block block) {
    const sorting s = *(const sorting *)context;
    uint32_t *places = s.counters[block.index];
    for (size_t i = block.from; i < block.to; i++)
        s.to[places[digit_of(&s, i)]++] = s.from[i];
}

static bool sort_by_digit(pn_run *run, sorting *s, pn_blocks blocks) {
    if (!pn_each_block(run, blocks, count_digits, s))
        return false;
    counts_to_places(s, pn_count_blocks(blocks));
    return pn_each_block(run, blocks, move_elements, s);
}

bool pn_radix_sort(pn_run *run, pn_keyed **array, size_t n, uint64_t most) {
    assert(n <= UINT32_MAX);
    if (n < 2)
        return true;
    pn_blocks blocks = {.n = n,
                        .length = pn_tuning.radix_blocks * pn_tuning.block_states,
                        .work = (double)n * pn_tuning.item_work};
    sorting s = {.from = *array};
    bool done = PN_NEW(run, s.to, n) && PN_NEW(run, s.counters, pn_count_blocks(blocks));
    for (; done && s.shift < 64 && most >> s.shift > 0; s.shift += DIGIT_BITS) {
        done = sort_by_digit(run, &s, blocks);
        *array = s.to;
        s.to = s.from;
        s.from = *array;
    }
    PN_DELETE(run, s.to, n);
    PN_DELETE(run, s.counters, pn_count_blocks(blocks));
    return done;
}
