/* Factorises column by column: first those of constraints with one entry left, which cause no fill,
 * and then the rest, shortest first. */
#include "bound/lu_factors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond the matrix's own entries, the factors have room for so much fill in each column, and for a
 * dense block of so many columns. */
enum { FILL = 16, DENSE_COLUMNS = 200 };

static const double LEAST_PIVOT = 1e-11; /* a column with no greater entry is dependent */
static const double THRESHOLD = 0.01; /* a pivot is at least this share of its column's greatest */
static const uint8_t WAITING = 2;     /* in `is_basic`, until a column has been pivoted */

void pn_place_lu_factors(pn_arrays *arrays, pn_lu_factors *factors) {
    const pn_program *program = factors->scaled->program;
    size_t m = program->m;
    size_t columns = pn_min_size(m, program->n);
    size_t dense = pn_min_size(columns, DENSE_COLUMNS);
    size_t room = program->entries + FILL * columns + dense * dense;
    room = pn_min_size(room, (columns + 1) * m);            /* all of them dense */
    factors->entry_room = 2 * pn_min_size(room, INT32_MAX); /* by column, and again by row */
    pn_place_triangles(arrays, &factors->triangles, m);
    PN_PLACE(arrays, factors->lower, m);
    PN_PLACE(arrays, factors->upper, m);
    PN_PLACE(arrays, factors->lower_by_row, m);
    PN_PLACE(arrays, factors->upper_by_row, m);
    PN_PLACE(arrays, factors->reciprocals, m);
    pn_place_vector(arrays, &factors->column, m);
    PN_PLACE(arrays, factors->counts, m);
    PN_PLACE(arrays, factors->singles, m);
    PN_PLACE(arrays, factors->order, columns);
    PN_PLACE(arrays, factors->triangles.entries, factors->entry_room);
}

static void divide_by_diagonal(const pn_lu_factors *factors, pn_sparse_vector *x) {
    for (size_t k = 0; k < x->count; k++) {
        uint32_t place = x->places[k];
        double value = x->values[place];
        pn_set_listed(x, place, fabs(value) < PN_TINY ? 0 : value * factors->reciprocals[place]);
    }
}

void pn_solve_with_factors(pn_lu_factors *factors, pn_sparse_vector *x) {
    pn_solve_triangle(&factors->triangles, factors->lower, false, x);
    pn_solve_triangle(&factors->triangles, factors->upper, true, x);
    divide_by_diagonal(factors, x);
}

void pn_solve_with_transposes(pn_lu_factors *factors, pn_sparse_vector *x) {
    divide_by_diagonal(factors, x);
    pn_solve_triangle(&factors->triangles, factors->upper_by_row, false, x);
    pn_solve_triangle(&factors->triangles, factors->lower_by_row, true, x);
}

/* A constraint is open while no variable has its place. */
typedef struct factorisation {
    pn_lu_factors *factors;
    const pn_program *program;
    uint8_t *is_basic;
    uint32_t *basics;
    size_t single_count;
    uint32_t next_rank;
} factorisation;

static bool is_open(const factorisation *own, uint32_t place) {
    return own->basics[place] == PN_NOTHING;
}

static void give_place(factorisation *own, uint32_t place, uint32_t variable, double pivot) {
    own->basics[place] = variable;
    own->is_basic[variable] = true;
    own->factors->reciprocals[place] = 1 / pivot;
    own->factors->triangles.ranks[place] = own->next_rank;
    own->factors->triangles.places[own->next_rank++] = place;
}

/* Of the open places with an entry that is large enough, the one whose constraint has the fewest
 * entries left. PN_NOTHING if there is none. */
static uint32_t choose_pivot(const factorisation *own) {
    const pn_sparse_vector *column = &own->factors->column;
    const uint32_t *end = column->places + column->count;
    const uint32_t *counts = own->factors->counts;
    double least = LEAST_PIVOT;
    uint32_t best = PN_NOTHING;
    for (const uint32_t *place = column->places; place < end; place++)
        if (is_open(own, *place) && THRESHOLD * fabs(column->values[*place]) > least)
            least = THRESHOLD * fabs(column->values[*place]);
    for (const uint32_t *place = column->places; place < end; place++)
        if (is_open(own, *place) && fabs(column->values[*place]) >= least &&
            (best == PN_NOTHING || counts[*place] < counts[best]))
            best = *place;
    return best;
}

/* L has the column's entries at open places, and U the others, each over the pivot. */
static pn_entry_list write_entries(const factorisation *own, uint32_t pivot, bool lower) {
    pn_lu_factors *factors = own->factors;
    const pn_sparse_vector *column = &factors->column;
    pn_entry_list list = {.first = (uint32_t)factors->entry_count};
    for (const uint32_t *place = column->places; place < column->places + column->count; place++)
        if (*place != pivot && is_open(own, *place) == lower &&
            fabs(column->values[*place]) >= PN_TINY)
            factors->triangles.entries[list.first + list.count++] = (pn_real_entry){
                .amount = column->values[*place] * factors->reciprocals[pivot], .index = *place};
    factors->entry_count += list.count;
    return list;
}

static void pivot_column(factorisation *own, uint32_t j) {
    pn_lu_factors *factors = own->factors;
    const pn_real_entry *entries = factors->scaled->by_variable;
    const size_t *starts = own->program->variable_starts;
    for (size_t k = starts[j]; k < starts[j + 1]; k++) {
        uint32_t place = entries[k].index;
        pn_add_at(&factors->column, place, entries[k].amount);
        if (is_open(own, place) && --factors->counts[place] == 1)
            factors->singles[own->single_count++] = place;
    }
    pn_solve_triangle(&factors->triangles, factors->lower, false, &factors->column);
    uint32_t pivot = choose_pivot(own);
    own->is_basic[j] = false;
    if (pivot != PN_NOTHING &&
        2 * (factors->entry_count + factors->column.count) <= factors->entry_room) {
        give_place(own, pivot, j, factors->column.values[pivot]);
        factors->lower[pivot] = write_entries(own, pivot, true);
        factors->upper[pivot] = write_entries(own, pivot, false);
    }
    factors->triangles.work += 8 * factors->column.count;
    pn_clear_vector(&factors->column);
}

static void pivot_singles(factorisation *own) {
    while (own->single_count > 0) {
        uint32_t place = own->factors->singles[--own->single_count];
        if (!is_open(own, place) || own->factors->counts[place] != 1)
            continue;
        const pn_entry *entry = pn_constraint_entries(own->program, place).first;
        while (own->is_basic[entry->index] != WAITING)
            entry++;
        pivot_column(own, entry->index);
    }
}

static void place_slacks(factorisation *own) {
    const pn_program *program = own->program;
    for (uint32_t i = 0; i < program->m; i++) {
        own->basics[i] = PN_NOTHING;
        own->factors->counts[i] = 0;
        own->factors->lower[i] = own->factors->upper[i] = (pn_entry_list){0};
        if (own->is_basic[program->n + i])
            give_place(own, i, (uint32_t)program->n + i, 1);
    }
}

/* Returns how many columns wait. Each has a key of its entries in open constraints, and itself. */
static size_t count_entries(factorisation *own) {
    pn_lu_factors *factors = own->factors;
    const pn_program *program = own->program;
    size_t columns = 0;
    for (uint32_t j = 0; j < program->n; j++) {
        if (!own->is_basic[j])
            continue;
        uint64_t open = 0;
        pn_entries entries = pn_variable_entries(program, j);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
            open += is_open(own, entry->index);
            factors->counts[entry->index]++;
        }
        own->is_basic[j] = WAITING;
        factors->order[columns++] = open << 32 | j;
    }
    for (uint32_t i = 0; i < program->m; i++)
        if (is_open(own, i) && factors->counts[i] == 1)
            factors->singles[own->single_count++] = i;
    return columns;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void pivot_columns(factorisation *own, size_t columns) {
    uint64_t *order = own->factors->order;
    size_t waiting = 0;
    pivot_singles(own);
    for (size_t k = 0; k < columns; k++)
        if (own->is_basic[(uint32_t)order[k]] == WAITING)
            order[waiting++] = order[k];
    qsort(order, waiting, sizeof *order, compare_keys);
    for (size_t k = 0; k < waiting; k++) {
        if (own->is_basic[(uint32_t)order[k]] == WAITING)
            pivot_column(own, (uint32_t)order[k]);
        pivot_singles(own);
    }
}

/* By a counting sort. */
static void transpose(pn_lu_factors *factors, const pn_entry_list *columns, pn_entry_list *rows) {
    pn_real_entry *entries = factors->triangles.entries;
    size_t m = factors->triangles.m;
    memset(rows, 0, m * sizeof *rows);
    for (size_t place = 0; place < m; place++)
        for (size_t k = 0; k < columns[place].count; k++)
            rows[entries[columns[place].first + k].index].count++;
    for (size_t place = 0; place < m; place++) {
        size_t count = rows[place].count;
        rows[place] = (pn_entry_list){.first = (uint32_t)factors->entry_count};
        factors->entry_count += count;
    }
    for (uint32_t place = 0; place < m; place++)
        for (size_t k = 0; k < columns[place].count; k++) {
            pn_real_entry entry = entries[columns[place].first + k];
            entries[rows[entry.index].first + rows[entry.index].count++] =
                (pn_real_entry){.amount = entry.amount, .index = place};
        }
}

void pn_factorise(pn_lu_factors *factors, uint8_t *is_basic, uint32_t *basics) {
    const pn_program *program = factors->scaled->program;
    factorisation own = {
        .factors = factors, .program = program, .is_basic = is_basic, .basics = basics};
    factors->entry_count = 0;
    place_slacks(&own);
    pivot_columns(&own, count_entries(&own));
    for (uint32_t i = 0; i < program->m; i++)
        if (is_open(&own, i))
            give_place(&own, i, (uint32_t)program->n + i, 1);
    transpose(factors, factors->lower, factors->lower_by_row);
    transpose(factors, factors->upper, factors->upper_by_row);
    factors->triangles.work += program->n + 8 * program->m + 2 * factors->entry_count;
}
