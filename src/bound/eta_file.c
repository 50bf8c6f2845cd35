/* Factorises column by column (Gilbert and Peierls, 1988): first those of constraints with one
 * entry left, which cause no fill, and then the rest, shortest first. */
#include "bound/eta_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PIVOTS = 100,
    ENTRIES_PER_CONSTRAINT = 16,
    ENTRIES_PER_ENTRY = 2,
    SPARE_ENTRIES = 4096
};

static const double TINY = 1e-14;        /* a number that is taken for 0 */
static const double LEAST_PIVOT = 1e-11; /* a column with no greater entry is dependent */
static const double THRESHOLD = 0.01; /* a pivot is at least this share of its column's greatest */
static const uint8_t WAITING = 2;     /* in `is_basic`, until a column has been pivoted */

void pn_list_eta_arrays(pn_eta_file *file, pn_arrays *arrays) {
    const pn_program *program = file->scaled->program;
    size_t m = program->m;
    size_t columns = pn_min_size(m, program->n);
    file->entry_room =
        pn_min_size(ENTRIES_PER_CONSTRAINT * m + ENTRIES_PER_ENTRY * program->entries,
                    (columns + MOST_PIVOTS) * m) +
        pn_min_size(SPARE_ENTRIES, MOST_PIVOTS * m);
    PN_PLACE(arrays, file->column, m);
    PN_PLACE(arrays, file->listed, m);
    PN_PLACE(arrays, file->due, columns / 64 + 1);
    PN_PLACE(arrays, file->places, m);
    PN_PLACE(arrays, file->counts, m);
    PN_PLACE(arrays, file->lower_at, m);
    PN_PLACE(arrays, file->singles, m);
    PN_PLACE(arrays, file->order, columns);
    PN_PLACE(arrays, file->upper, columns);
    PN_PLACE(arrays, file->etas, 2 * columns + MOST_PIVOTS);
    PN_PLACE(arrays, file->entries, file->entry_room);
}

void pn_ftran(pn_eta_file *file, double *x) {
    size_t work = file->count;
    for (const pn_eta *eta = file->etas; eta < file->etas + file->count; eta++) {
        if (fabs(x[eta->place]) < TINY)
            continue;
        double times = x[eta->place] *= eta->reciprocal;
        const pn_real_entry *entries = file->entries + eta->first;
        for (size_t k = 0; k < eta->count; k++)
            x[entries[k].index] -= times * entries[k].amount;
        work += eta->count;
    }
    file->work += work;
}

void pn_btran(pn_eta_file *file, double *x) {
    for (const pn_eta *eta = file->etas + file->count; eta-- > file->etas;) {
        const pn_real_entry *entries = file->entries + eta->first;
        double sum = x[eta->place];
        for (size_t k = 0; k < eta->count; k++)
            sum -= x[entries[k].index] * entries[k].amount;
        x[eta->place] = sum * eta->reciprocal;
    }
    file->work += file->count + file->entry_count;
}

/* Solves get slower with each pivot. The least time for each comes with a new factorisation once
 * the pivots' entries, times their number, are a few times those of the factors. */
bool pn_add_pivot(pn_eta_file *file, size_t place, const double *column) {
    size_t m = file->scaled->program->m;
    size_t pivots = file->count - file->factor_count;
    if (pivots == MOST_PIVOTS || file->entry_count + m > file->entry_room ||
        pivots * (file->entry_count - file->factor_entries) >
            pn_tuning.factorising_passes * (file->factor_entries + m + file->scaled->program->n))
        return false;
    pn_real_entry *entries = file->entries + file->entry_count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < m; i++) {
        entries[count] = (pn_real_entry){.amount = column[i], .index = i};
        count += (fabs(column[i]) >= TINY) & (i != place);
    }
    file->etas[file->count++] = (pn_eta){.reciprocal = 1 / column[place],
                                         .first = file->entry_count,
                                         .count = count,
                                         .place = (uint32_t)place};
    file->entry_count += count;
    return true;
}

/* A constraint is open while no variable has its place. */
typedef struct factorisation {
    pn_eta_file *file;
    const pn_program *program;
    uint8_t *is_basic;
    uint32_t *basics;
    size_t place_count, single_count, upper_count;
} factorisation;

static inline void add_to_column(factorisation *own, uint32_t place, double amount) {
    pn_eta_file *file = own->file;
    file->column[place] += amount;
    if (file->listed[place])
        return;
    file->listed[place] = true;
    file->places[own->place_count++] = place;
    if (file->lower_at[place] != PN_NOTHING)
        file->due[file->lower_at[place] / 64] |= UINT64_C(1) << file->lower_at[place] % 64;
}

/* An eta of L only makes later ones due. Their pivots are 1. */
static void apply_lower(factorisation *own) {
    pn_eta_file *file = own->file;
    for (size_t word = 0; 64 * word < file->count; word++)
        while (file->due[word]) {
            const pn_eta *eta = &file->etas[64 * word + (size_t)__builtin_ctzll(file->due[word])];
            const pn_real_entry *entries = file->entries + eta->first;
            file->due[word] &= file->due[word] - 1;
            for (size_t k = 0; k < eta->count; k++)
                add_to_column(own, entries[k].index, -file->column[eta->place] * entries[k].amount);
            file->work += eta->count;
        }
}

static bool is_open(const factorisation *own, uint32_t place) {
    return own->basics[place] == PN_NOTHING;
}

/* Of the open places with an entry that is large enough, the one whose constraint has the fewest
 * entries left. PN_NOTHING if there is none. */
static uint32_t choose_pivot(const factorisation *own) {
    const pn_eta_file *file = own->file;
    double least = LEAST_PIVOT;
    uint32_t best = PN_NOTHING;
    for (const uint32_t *place = file->places; place < file->places + own->place_count; place++)
        if (is_open(own, *place) && THRESHOLD * fabs(file->column[*place]) > least)
            least = THRESHOLD * fabs(file->column[*place]);
    for (const uint32_t *place = file->places; place < file->places + own->place_count; place++)
        if (is_open(own, *place) && fabs(file->column[*place]) >= least &&
            (best == PN_NOTHING || file->counts[*place] < file->counts[best]))
            best = *place;
    return best;
}

/* L has the column's entries at open places, over the pivot, and U the others. */
static pn_eta write_eta(const factorisation *own, uint32_t pivot, bool lower) {
    pn_eta_file *file = own->file;
    double reciprocal = 1 / file->column[pivot];
    pn_eta eta = {.reciprocal = lower ? 1 : reciprocal, .first = file->entry_count, .place = pivot};
    for (const uint32_t *place = file->places; place < file->places + own->place_count; place++)
        if (*place != pivot && is_open(own, *place) == lower && fabs(file->column[*place]) >= TINY)
            file->entries[eta.first + eta.count++] = (pn_real_entry){
                .amount = file->column[*place] * (lower ? reciprocal : 1), .index = *place};
    file->entry_count += eta.count;
    return eta;
}

static void pivot_column(factorisation *own, uint32_t j) {
    pn_eta_file *file = own->file;
    const pn_real_entry *entries = file->scaled->by_variable;
    own->place_count = 0;
    for (size_t k = own->program->variable_starts[j]; k < own->program->variable_starts[j + 1];
         k++) {
        uint32_t place = entries[k].index;
        add_to_column(own, place, entries[k].amount);
        if (is_open(own, place) && --file->counts[place] == 1)
            file->singles[own->single_count++] = place;
    }
    apply_lower(own);
    uint32_t pivot = choose_pivot(own);
    own->is_basic[j] =
        pivot != PN_NOTHING && file->entry_count + own->place_count <= file->entry_room;
    if (own->is_basic[j]) {
        pn_eta lower = write_eta(own, pivot, true);
        file->upper[own->upper_count++] = write_eta(own, pivot, false);
        own->basics[pivot] = j;
        if (lower.count > 0) {
            file->lower_at[pivot] = (uint32_t)file->count;
            file->etas[file->count++] = lower;
        }
    }
    for (const uint32_t *place = file->places; place < file->places + own->place_count; place++) {
        file->column[*place] = 0;
        file->listed[*place] = false;
    }
    file->work += 4 * own->place_count;
}

static void pivot_singles(factorisation *own) {
    pn_eta_file *file = own->file;
    while (own->single_count > 0) {
        uint32_t place = file->singles[--own->single_count];
        if (!is_open(own, place) || file->counts[place] != 1)
            continue;
        const pn_entry *entry = pn_constraint_entries(own->program, place).first;
        while (own->is_basic[entry->index] != WAITING)
            entry++;
        pivot_column(own, entry->index);
    }
}

/* Returns how many columns wait. Each has a key of its entries in open constraints, and itself. */
static size_t count_entries(factorisation *own) {
    pn_eta_file *file = own->file;
    const pn_program *program = own->program;
    size_t columns = 0;
    for (uint32_t i = 0; i < program->m; i++) {
        own->basics[i] = own->is_basic[program->n + i] ? (uint32_t)program->n + i : PN_NOTHING;
        file->counts[i] = 0;
        file->lower_at[i] = PN_NOTHING;
    }
    for (uint32_t j = 0; j < program->n; j++) {
        if (!own->is_basic[j])
            continue;
        uint64_t open = 0;
        pn_entries entries = pn_variable_entries(program, j);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
            open += is_open(own, entry->index);
            file->counts[entry->index]++;
        }
        own->is_basic[j] = WAITING;
        file->order[columns++] = open << 32 | j;
    }
    for (uint32_t i = 0; i < program->m; i++)
        if (is_open(own, i) && file->counts[i] == 1)
            file->singles[own->single_count++] = i;
    file->work += program->n + 2 * program->m;
    return columns;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void pn_factorise(pn_eta_file *file, uint8_t *is_basic, uint32_t *basics) {
    const pn_program *program = file->scaled->program;
    factorisation own = {.file = file, .program = program, .is_basic = is_basic, .basics = basics};
    file->count = file->entry_count = 0;
    size_t columns = count_entries(&own);
    pivot_singles(&own);
    size_t waiting = 0;
    for (size_t k = 0; k < columns; k++)
        if (is_basic[(uint32_t)file->order[k]] == WAITING)
            file->order[waiting++] = file->order[k];
    qsort(file->order, waiting, sizeof *file->order, compare_keys);
    for (size_t k = 0; k < waiting; k++) {
        if (is_basic[(uint32_t)file->order[k]] == WAITING)
            pivot_column(&own, (uint32_t)file->order[k]);
        pivot_singles(&own);
    }
    while (own.upper_count > 0)
        file->etas[file->count++] = file->upper[--own.upper_count];
    for (uint32_t i = 0; i < program->m; i++)
        if (is_open(&own, i)) {
            basics[i] = (uint32_t)program->n + i;
            is_basic[basics[i]] = true;
        }
    file->factor_count = file->count;
    file->factor_entries = file->entry_count;
}
