/* Passes, sorting and selection, short and long, on any number of threads. */
#include "bound/greedy.h"
#include "runtime/lifetime.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { MANY = 20000 };

/* McIlroy's adversary ("A killer adversary for quicksort", 1999) decides each element's key as late
 * as it can, so that every pivot is among the least. */
static struct { size_t keys[MANY], decided, candidate, comparisons; } adversary;

static bool before_adversary(size_t a, size_t b) {
    size_t *keys = adversary.keys;
    adversary.comparisons++;
    if (keys[a] == SIZE_MAX && keys[b] == SIZE_MAX)
        keys[a == adversary.candidate ? a : b] = adversary.decided++;
    if (keys[a] == SIZE_MAX || keys[b] == SIZE_MAX)
        adversary.candidate = keys[a] == SIZE_MAX ? a : b;
    return keys[a] < keys[b];
}

#define SORT_NAME(verb) verb##_against
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) before_adversary(*(a), *(b))
#define SORT_SIZE(a) 1
#include "runtime/sort_template.h"

Test(sorting, no_order_is_quadratic) {
    static size_t array[MANY];
    for (int job = 0; job < 3; job++) {
        memset(&adversary, 0, sizeof adversary);
        for (size_t i = 0; i < MANY; i++) {
            array[i] = i;
            adversary.keys[i] = SIZE_MAX;
        }
        cr_assert(job == 0   ? select_against(test_run(), array, MANY, MANY / 2)
                  : job == 1 ? cut_against(test_run(), array, MANY, MANY / 2) == MANY / 2
                             : sort_against(test_run(), array, MANY));
        for (size_t i = 0; i < MANY / 2; i++)
            cr_assert(adversary.keys[array[i]] < adversary.keys[array[job < 2 ? MANY / 2 : i + 1]]);
        cr_assert_lt(adversary.comparisons, (size_t)(job < 2 ? 100 : 300) * MANY);
    }
}

static int by_ratio(const void *a, const void *b) { return pn_more_efficient(a, b) ? -1 : 1; }

static size_t make_items(uint64_t *seed, pn_item *items, size_t most) {
    size_t n = (size_t)draw(seed, 2, (int64_t)most);
    int64_t range = INT64_C(1) << draw(seed, 1, 40);
    for (uint32_t j = 0; j < n; j++)
        items[j] = (pn_item){draw(seed, 1, range), draw(seed, 1, range), j};
    return n;
}

static bool same_order(const pn_item *a, const pn_item *b, size_t n) {
    while (n > 0 && a[n - 1].id == b[n - 1].id)
        n--;
    return n == 0;
}

Test(sorting, the_break_is_where_a_sort_puts_it) {
    static pn_item items[3][MANY];
    for (uint64_t i = 0, seed = 1; i < 300; i++) {
        lower_thresholds(&seed);
        pn_tuning.long_pass_items = 20;
        pn_tuning.block_items = 7;
        size_t n = make_items(&seed, items[0], i % 10 ? 300 : MANY);
        pn_total total = pn_total_of(items[0], n);
        int64_t capacity = draw(&seed, 0, (int64_t)total.weight - 1);
        pn_break found;
        for (int copy = 1; copy < 3; copy++) {
            pn_run *run = test_run();
            run->options.threads = copy == 1 ? 1 : 4;
            memcpy(items[copy], items[0], n * sizeof(pn_item));
            cr_assert(pn_find_break(run, items[copy], n, total, capacity, &found));
            cr_assert(copy == 1 ||
                      (same_order(items[1], items[2], n) && pn_sort_by_ratio(run, items[2], n)));
            pn_run_end(run);
        }
        qsort(items[0], n, sizeof(pn_item), by_ratio);
        pn_total prefix = pn_total_of(items[0], found.count);
        cr_assert(same_order(items[0], items[2], n) && items[0][found.count].id == found.item.id);
        cr_assert(prefix.value == found.value &&
                  pn_total_of(items[1], found.count).value == found.value);
        cr_assert(prefix.weight + found.slack == capacity && found.slack >= 0 &&
                  found.slack < found.item.weight);
    }
}

static size_t keep_even(void *context, pn_block block) {
    pn_item *items = (pn_item *)context + block.from;
    size_t kept = 0;
    for (size_t i = 0; i < block.to - block.from; i++)
        if (items[i].weight % 2 == 0)
            items[kept++] = items[i];
    return kept;
}

Test(sorting, a_filter_keeps_the_order) {
    static pn_item items[2][MANY];
    for (uint64_t i = 0, seed = 2; i < 200; i++) {
        lower_thresholds(&seed);
        pn_tuning.long_pass_items = 20;
        pn_tuning.block_items = 7;
        size_t n = make_items(&seed, items[0], i % 10 ? 300 : MANY);
        memcpy(items[1], items[0], n * sizeof(pn_item));
        pn_run *run = test_run();
        run->options.threads = 3;
        size_t kept = pn_filter(run, PN_ARRAY(items[1], n), keep_even, items[1]);
        pn_run_end(run);
        cr_assert(kept == keep_even(items[0], (pn_block){0, 0, n}) &&
                  same_order(items[0], items[1], kept));
    }
}
