/* The steps of rows of hulls and the lists of counts, against every join and every count vector,
 * and on one thread against several. */
#include "runtime/lifetime.h"
#include "runtime/workspace.h"
#include "structure/count_list.h"
#include "structure/hull_step.h"
#include "structure/radix_sort.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SEEDS = 1000, THREADS = 3 };

/* With lowered thresholds, it shares every loop. */
static pn_run *shared_run(void) {
    static pn_scratch scratch;
    static pn_run run;
    pn_run_begin(&run, &(pn_call){.options.threads = THREADS}, &scratch);
    return &run;
}

Test(hulls, the_radix_sort_is_stable) {
    enum { MOST = 300 };
    for (uint64_t i = 0, seed = 1; i < SEEDS; i++) {
        lower_thresholds(&seed);
        pn_run *run = shared_run();
        size_t n = (size_t)draw(&seed, 0, MOST);
        uint64_t most = UINT64_MAX >> draw(&seed, 0, 63);
        uint64_t keys[MOST];
        pn_keyed *array = NULL;
        cr_assert(PN_NEW(run, array, n));
        for (size_t j = 0; j < n; j++) {
            keys[j] = pn_mix(i + (uint64_t)draw(&seed, 0, MOST / 2)) & most;
            array[j] = (pn_keyed){.key = keys[j], .place = j};
        }
        cr_assert(pn_radix_sort(run, &array, n, most));
        bool sorted = true;
        for (const pn_keyed *own = array; own < array + n; own++)
            sorted &= own->key == keys[own->place] &&
                      (own == array || own[-1].key < own->key ||
                       (own[-1].key == own->key && own[-1].place < own->place));
        cr_assert(sorted, "case %lu", i);
        PN_DELETE(run, array, n);
        pn_run_end(run);
    }
}

enum { STATES = 40, OPTIONS = 12 };

typedef struct step_case {
    pn_hull_state states[STATES];
    pn_hull hulls[OPTIONS];
    pn_hull_row from;
    pn_class_options options;
    pn_hull rest;
    int64_t base, resolution;
} step_case;

/* The base is far above the resolution, far below it, or near. */
static void make_step(uint64_t *seed, step_case *c) {
    c->base = draw(seed, 1, INT64_C(1) << draw(seed, 0, 10));
    c->resolution = draw(seed, 1, INT64_C(1) << draw(seed, 0, 10));
    c->from = (pn_hull_row){.states = c->states, .n = (size_t)draw(seed, 0, STATES)};
    c->options = (pn_class_options){.hulls = c->hulls, .n = (size_t)draw(seed, 2, OPTIONS)};
    int64_t key = draw(seed, 0, 1) << draw(seed, 0, 58);
    int64_t space = INT64_C(1) << draw(seed, 0, 10);
    for (size_t i = 0; i < c->from.n; i++)
        c->states[i].hull.key = key += draw(seed, 1, space);
    for (int d = 0; d < PN_DIRECTIONS; d++) {
        int64_t peak = c->options.peaks[d] = (uint32_t)draw(seed, 0, (int64_t)c->options.n - 1);
        for (int64_t k = 0; k < OPTIONS; k++) {
            c->hulls[k].profits[d] = -(k - peak) * (k - peak);
            c->hulls[k].key = k * c->base;
        }
        for (size_t i = 0; i < c->from.n; i++)
            c->states[i].hull.profits[d] = draw(seed, 0, 100);
        c->rest.profits[d] = draw(seed, -5, 60);
    }
}

static int floor_log2(int64_t x) { return 63 - __builtin_clzll((uint64_t)x | 1); }

/* The least key of the cell that a key is in. */
static int64_t cell_of(const step_case *c, int64_t key) {
    int column_shift = floor_log2(c->resolution / c->base);
    int line_shift = floor_log2(c->resolution);
    return (key / c->base >> column_shift << column_shift) * c->base +
           (key % c->base >> line_shift << line_shift);
}

/* Whether the states are the unions of the joins that suffice, one for each cell, in order. */
static bool has_each_union(const step_case *c, const pn_hull_row *row) {
    static pn_hull unions[STATES * OPTIONS];
    bool right = true;
    for (size_t s = 0; s < row->n; s++) {
        unions[s].key = cell_of(c, row->states[s].hull.key);
        right &= s == 0 || unions[s - 1].key < unions[s].key;
        for (int d = 0; d < PN_DIRECTIONS; d++)
            unions[s].profits[d] = INT64_MIN;
    }
    for (const pn_hull_state *state = c->states; state < c->states + c->from.n; state++) {
        for (const pn_hull *option = c->hulls; option < c->hulls + c->options.n; option++) {
            pn_hull join = pn_join_hulls(&state->hull, option);
            if (!pn_hulls_suffice(&join, &c->rest))
                continue;
            size_t s = 0;
            for (int64_t cell = cell_of(c, join.key); s < row->n && unions[s].key != cell;)
                s++;
            if (s == row->n || join.key - unions[s].key >= c->resolution)
                return false;
            pn_unite_with_join(&unions[s], &state->hull, option);
        }
    }
    for (size_t s = 0; s < row->n; s++)
        right &= !memcmp(unions[s].profits, row->states[s].hull.profits, sizeof unions->profits);
    return right;
}

static bool is_indexed(const pn_hull_row *row) {
    bool right = true;
    for (size_t s = 0; s < row->n; s++) {
        const pn_hull_state *own = &row->states[s];
        right &= own->most_value ==
                     pn_max(own->hull.profits[1], s > 0 ? own[-1].most_value : INT64_MIN) &&
                 own->least_weight ==
                     pn_max(own->hull.profits[0], s + 1 < row->n ? own[1].least_weight : INT64_MIN);
    }
    return right;
}

static bool same_rows(const pn_hull_row *a, const pn_hull_row *b) {
    return a->n == b->n && memcmp(a->states, b->states, a->n * sizeof *a->states) == 0;
}

static bool suffices_with_some(const pn_hull_row *other, const pn_hull *hull, const pn_hull *rest) {
    pn_hull own = pn_join_hulls(hull, rest);
    bool some = false;
    for (size_t s = 0; s < other->n; s++)
        some |= pn_hulls_suffice(&other->states[s].hull, &own);
    return some;
}

Test(hulls, a_step_unites_each_cell_and_a_filter_keeps_what_suffices) {
    static step_case c;
    size_t states = 0;
    size_t kept = 0;
    for (uint64_t i = 0, seed = 2; i < SEEDS; i++) {
        lower_thresholds(&seed);
        pn_tuning.hull_states = pn_default_tuning.hull_states;
        pn_tuning.row_bytes = pn_default_tuning.row_bytes;
        make_step(&seed, &c);
        pn_run *runs[2] = {test_run(), shared_run()};
        pn_hull_row rows[2];
        double work[2] = {1e9, 1e9};
        for (int k = 0; k < 2; k++) {
            cr_assert(pn_grow_hull_row(runs[k], &c.from, &c.options, &c.rest, c.resolution, 0,
                                       &work[k], &rows[k]));
            pn_tuning.chunk_states *= 3;
        }
        cr_assert(has_each_union(&c, rows) && is_indexed(rows) && same_rows(rows, rows + 1),
                  "case %lu", i);
        states += rows->n;

        for (int d = 0; d < PN_DIRECTIONS; d++)
            c.rest.profits[d] = -draw(&seed, 20, 100);
        size_t sufficient = 0;
        for (size_t s = 0; s < rows->n; s++)
            sufficient += suffices_with_some(&c.from, &rows->states[s].hull, &c.rest);
        cr_assert(pn_index_hull_row(runs[0], &c.from));
        bool ample = i % 2;
        for (int k = 0; k < 2; k++) {
            work[k] = ample ? work[k] : work[k] - work[1] + 20 * (double)rows[k].n;
            cr_assert(pn_filter_hull_row(runs[k], &rows[k], &c.from, &c.rest, &work[k]));
        }
        size_t left = 0;
        for (size_t s = 0; s < rows->n; s++)
            left += suffices_with_some(&c.from, &rows->states[s].hull, &c.rest);
        cr_assert(left == sufficient && (!ample || rows->n == left) && is_indexed(rows) &&
                      same_rows(rows, rows + 1) && work[0] == work[1],
                  "case %lu", i);
        kept += left;
        for (int k = 0; k < 2; k++) {
            pn_free_hull_row(runs[k], &rows[k]);
            pn_run_end(runs[k]);
        }
    }
    cr_assert(kept > SEEDS && states > kept + SEEDS, "%zu of %zu", kept, states);
}

enum { CLUSTERS = 5, MEMBERS = 4, ITEMS = CLUSTERS * MEMBERS, ROOM = 128 };

typedef struct count_case {
    test_case problem;
    pn_real_multipliers ratios[2]; /* of the enumeration, and of its filter */
    int64_t cutoff, ceiling;
    size_t most, filters;
    double preparing_work, work;
} count_case;

typedef struct listed_counts {
    pn_count_list list;
    pn_counts entries[ROOM];
    uint32_t counts[ROOM][CLUSTERS + 1];
    double work;
    size_t wanted; /* of all the vectors, at the list's cutoff */
} listed_counts;

static count_case make_counts(uint64_t *seed) {
    count_case c = {.problem = {.n = ITEMS, .capacity = draw(seed, 10000, 50000)},
                    .most = (size_t)draw(seed, 1, ROOM / 2),
                    .filters = (size_t)draw(seed, 0, 1)};
    for (size_t j = 0; j < ITEMS; j++) {
        c.problem.weights[j] = 1000 + 1370 * (int64_t)(j / MEMBERS) + (int64_t)j;
        c.problem.values[j] = c.problem.weights[j] + draw(seed, 0, 40);
    }
    for (size_t j = 0; j < PN_HULL_MULTIPLIERS; j++)
        for (int k = 0; k < 2; k++)
            c.ratios[k].each[j] = (double)draw(seed, 0, k ? 9000 : 300) / 100;
    c.cutoff = c.problem.capacity - draw(seed, 0, 1000);
    c.ceiling = draw(seed, 0, 1) ? INT64_MAX : c.problem.capacity + draw(seed, 0, 200);
    c.preparing_work = (double)(1 << draw(seed, 6, 20));
    c.work = draw(seed, 0, 3) ? 1e9 : (double)draw(seed, 1, 10000);
    return c;
}

static bool is_wanted(const pn_enumeration *enumeration, const pn_count_list *list,
                      const uint32_t *counts, int64_t cutoff) {
    return pn_enumeration_allows(enumeration, counts, cutoff) &&
           (list->ceiling == INT64_MAX ||
            !pn_enumeration_allows(enumeration, counts, list->ceiling)) &&
           pn_passes_filters(&list->filters, counts, &(double){0});
}

static size_t count_wanted(const pn_enumeration *enumeration, const pn_count_list *list) {
    uint32_t counts[CLUSTERS + 1] = {0};
    size_t wanted = 0;
    for (size_t carry = CLUSTERS; carry > 0;) {
        wanted += is_wanted(enumeration, list, counts, list->cutoff);
        for (carry = CLUSTERS; carry > 0 && counts[carry]++ == MEMBERS;)
            counts[carry--] = 0;
    }
    return wanted;
}

static void list_counts(pn_run *run, const count_case *c, listed_counts *out) {
    static pn_classes classes;
    pn_item items[ITEMS];
    to_items(&c->problem, items);
    pn_subproblem sub = {.run = run,
                         .items = items,
                         .n = ITEMS,
                         .capacity = c->problem.capacity,
                         .total = pn_total_of(items, ITEMS)};
    classes = (pn_classes){.count = CLUSTERS + 1, .lattice = 1, .resolution = 64};
    for (pn_item *first = items; first < items + ITEMS; first += MEMBERS)
        classes.list[1 + (first - items) / MEMBERS] =
            (pn_class){.items = first, .n = MEMBERS, .base = first->weight};
    classes.list[0].items = items;
    pn_enumeration each[2];
    for (int k = 0; k < 2; k++)
        cr_assert(pn_enumeration_begin(&each[k], &sub, &classes, &c->ratios[k]));
    *out = (listed_counts){
        .list = {.entries = out->entries,
                 .most = c->most,
                 .ceiling = c->ceiling,
                 .filters = {.each = each + 1, .count = c->filters, .target = c->cutoff},
                 .cutoff = c->cutoff},
        .work = c->work};
    for (size_t j = 0; j < ROOM; j++)
        out->entries[j].counts = out->counts[j];
    pn_enumeration_prepare(each, c->cutoff, &(double){c->preparing_work});
    pn_list_counts(each, &out->list, &out->work);
    out->wanted = count_wanted(each, &out->list);
    for (const pn_counts *entry = out->entries; entry < out->entries + out->list.n; entry++)
        cr_assert(is_wanted(each, &out->list, entry->counts, entry->bound) &&
                  !pn_enumeration_allows(each, entry->counts, entry->bound + 1));
    for (int k = 0; k < 2; k++)
        pn_enumeration_end(&each[k]);
    pn_run_end(run);
}

Test(hulls, workers_list_each_wanted_vector_once_on_any_threads) {
    static listed_counts alone;
    static listed_counts shared;
    size_t listed = 0;
    size_t unfinished = 0;
    for (uint64_t i = 0, seed = 3; i < SEEDS / 2; i++) {
        lower_thresholds(&seed);
        count_case c = make_counts(&seed);
        list_counts(test_run(), &c, &alone);
        list_counts(shared_run(), &c, &shared);
        bool same = alone.work == shared.work && alone.list.n == shared.list.n &&
                    alone.list.cutoff == shared.list.cutoff &&
                    alone.list.complete == shared.list.complete;
        bool distinct = true;
        size_t above = 0;
        for (size_t j = 0; j < alone.list.n && same; j++) {
            const uint32_t *counts = alone.entries[j].counts;
            same &= memcmp(counts, shared.entries[j].counts, sizeof *alone.counts) == 0;
            for (size_t k = 0; k < j; k++)
                distinct &= memcmp(counts, alone.entries[k].counts, sizeof *alone.counts) != 0;
            above += alone.entries[j].bound >= alone.list.cutoff;
        }
        cr_assert(same && distinct, "case %lu", i);
        cr_assert(alone.list.complete ? above == alone.wanted : alone.work <= 0, "case %lu", i);
        listed += above;
        unfinished += !alone.list.complete;
    }
    cr_assert(listed > SEEDS && unfinished > 0);
}
