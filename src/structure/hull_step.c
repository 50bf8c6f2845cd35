/* Finds each state's reach, numbers the cells line by line, ranks them by key, and fills them. */
#include "structure/hull_step.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/blocks.h"
#include "structure/radix_sort.h"

typedef struct grid {
    uint64_t base, lines;
    uint64_t first_column, columns; /* of all the keys that the step could make */
    int line_shift, column_shift;
} grid;

/* The options of one state that suffice, and the cells that they lead to. */
typedef struct reach {
    uint64_t quotient; /* by the base, of the key that the first of them makes */
    uint32_t first_option, options;
    uint32_t state;
    uint32_t first_cell; /* counting only cells that are reached */
    uint32_t cells;      /* of this reach and all before it, in that count */
} reach;

typedef struct step {
    pn_run *run;
    const pn_hull_row *from;
    const pn_class_options *options;
    const pn_hull *rest;
    grid grid;
    pn_block *ranges; /* of options, for each state */
    pn_keyed *starts; /* for each state, its first cell's position: line * columns + column */
    _Atomic size_t joins, reach_count;
    reach *reaches; /* those that are not empty, by position */
    size_t cell_count;
    pn_keyed *columns; /* of each cell, with its number */
    uint32_t *ranks;   /* of each cell, by key: its place in the new row */
    pn_hull_row *to;
} step;

static int floor_log2(uint64_t x) { return 63 - __builtin_clzll(x | 1); }

/* Keys are below 2^63, lines <= base and columns <= key / base + 1, so a position fits 64 bits. If
 * columns are shifted, then base <= resolution / 2 < 2^line_shift, and there is one line. Either
 * way a cell is an interval of keys. */
static grid grid_for(const pn_hull_row *from, const pn_class_options *options, int64_t resolution) {
    grid g = {.base = (uint64_t)(options->n > 1 ? options->hulls[1].key : resolution),
              .line_shift = floor_log2((uint64_t)resolution)};
    g.column_shift = floor_log2((uint64_t)resolution / g.base);
    g.lines = ((g.base - 1) >> g.line_shift) + 1;
    uint64_t least = (uint64_t)from->states[0].hull.key / g.base;
    uint64_t most = (uint64_t)from->states[from->n - 1].hull.key / g.base + options->n - 1;
    g.first_column = least >> g.column_shift;
    g.columns = (most >> g.column_shift) - g.first_column + 1;
    return g;
}

static uint64_t column_of(const grid *g, uint64_t quotient) {
    return (quotient >> g->column_shift) - g->first_column;
}

/* How many cells beyond its first one the k-th option of a reach leads. */
static size_t offset_of(const grid *g, const reach *r, size_t k) {
    return (size_t)(column_of(g, r->quotient + k) - column_of(g, r->quotient));
}

/* A state with no option starts beyond the grid, and so is sorted last. */
static void find_ranges(void *context, pn_block block) {
    step *s = context;
    const grid *g = &s->grid;
    size_t joins = 0;
    size_t reaches = 0;
    for (size_t i = block.from; i < block.to; i++) {
        const pn_hull *hull = &s->from->states[i].hull;
        pn_hull others = pn_join_hulls(hull, s->rest);
        pn_block range = s->ranges[i] = pn_sufficient_options(s->options, &others);
        uint64_t line = ((uint64_t)hull->key % g->base) >> g->line_shift;
        uint64_t start =
            line * g->columns + column_of(g, (uint64_t)hull->key / g->base + range.from);
        s->starts[i] =
            (pn_keyed){.key = range.from < range.to ? start : g->lines * g->columns, .place = i};
        joins += range.to - range.from;
        reaches += range.from < range.to;
    }
    s->joins += joins;
    s->reach_count += reaches;
}

static void list_reaches(void *context, pn_block block) {
    const step *s = context;
    for (size_t i = block.from; i < block.to; i++) {
        size_t state = s->starts[i].place;
        pn_block range = s->ranges[state];
        s->reaches[i] = (reach){
            .quotient = (uint64_t)s->from->states[state].hull.key / s->grid.base + range.from,
            .first_option = (uint32_t)range.from,
            .options = (uint32_t)(range.to - range.from),
            .state = (uint32_t)state};
    }
}

/* The union of intervals that are sorted by their starts. False if it is too long for a row. */
static bool number_cells(step *s) {
    uint64_t end = 0; /* the position after the last cell so far */
    size_t cells = 0;
    for (size_t i = 0, n = s->reach_count; i < n && cells <= pn_tuning.hull_states; i++) {
        reach *r = &s->reaches[i];
        uint64_t start = s->starts[i].key;
        size_t first = cells - (size_t)(end > start ? end - start : 0);
        cells = pn_max_size(cells, first + offset_of(&s->grid, r, r->options - 1) + 1);
        end = start + (cells - first);
        r->first_cell = (uint32_t)first;
        r->cells = (uint32_t)cells;
    }
    s->cell_count = cells;
    return cells <= pn_tuning.hull_states;
}

/* The first reach that has this cell. */
static const reach *reach_of(const step *s, size_t cell) {
    const reach *r = s->reaches;
    for (size_t span = s->reach_count; span > 0; span /= 2)
        r += r[span / 2].cells <= cell ? span - span / 2 : 0;
    return r;
}

static void list_columns(void *context, pn_block block) {
    const step *s = context;
    const reach *r = reach_of(s, block.from);
    for (size_t cell = block.from; cell < block.to; cell++) {
        while (r->cells <= cell)
            r++;
        s->columns[cell] = (pn_keyed){
            .key = column_of(&s->grid, r->quotient) + (cell - r->first_cell), .place = cell};
    }
}

static void list_ranks(void *context, pn_block block) {
    const step *s = context;
    for (size_t rank = block.from; rank < block.to; rank++)
        s->ranks[s->columns[rank].place] = (uint32_t)rank;
}

static pn_blocks light_blocks(size_t n) {
    return (pn_blocks){
        .n = n, .length = pn_tuning.block_states, .work = (double)n * pn_tuning.item_work};
}

/* The cells are numbered by line, so a stable sort by column puts them in order of key. */
static bool rank_cells(step *s) {
    pn_run *run = s->run;
    size_t n = s->cell_count;
    bool done = PN_NEW(run, s->columns, n) &&
                pn_each_block(run, light_blocks(n), list_columns, s) &&
                pn_radix_sort(run, &s->columns, n, s->grid.columns - 1) &&
                PN_NEW(run, s->ranks, n) && pn_each_block(run, light_blocks(n), list_ranks, s);
    PN_DELETE(run, s->columns, n);
    return done;
}

/* The first option of a reach that leads to this cell or beyond; it may have fewer than that. */
static size_t first_option_to(const grid *g, const reach *r, size_t cell) {
    if (cell <= r->first_cell)
        return 0;
    uint64_t column = (r->quotient >> g->column_shift) + (cell - r->first_cell);
    return (size_t)((column << g->column_shift) - r->quotient);
}

/* Reaches come in order, so cells are first met in order. Each keeps the key that it then gets. */
static void fill_cells(void *context, pn_block block) {
    const step *s = context;
    const grid g = s->grid;
    const reach *end = s->reaches + s->reach_count;
    pn_hull_state *states = s->to->states;
    size_t unmet = block.from;
    for (const reach *r = reach_of(s, block.from); r < end && r->first_cell < block.to; r++) {
        const pn_hull own = s->from->states[r->state].hull;
        const pn_hull *options = s->options->hulls + r->first_option;
        size_t last = pn_min_size(first_option_to(&g, r, block.to), r->options);
        for (size_t k = first_option_to(&g, r, block.from); k < last; k++) {
            size_t cell = r->first_cell + offset_of(&g, r, k);
            pn_hull *to = &states[s->ranks[cell]].hull;
            if (cell < unmet) {
                pn_unite_with_join(to, &own, &options[k]);
            } else {
                *to = pn_join_hulls(&own, &options[k]);
                unmet++;
            }
        }
    }
    assert(unmet == block.to);
}

/* A task has about chunk_states joins. */
static bool write_row(step *s) {
    size_t n = s->to->n = s->to->room = s->cell_count;
    double tasks = ceil((double)s->joins / (double)pn_tuning.chunk_states);
    pn_blocks cells = {.n = n,
                       .length = (size_t)((double)n / fmax(tasks, 1)) + 1,
                       .work = (double)s->joins * pn_tuning.hull_work};
    return PN_NEW(s->run, s->to->states, n) && pn_each_block(s->run, cells, fill_cells, s) &&
           pn_index_hull_row(s->run, s->to);
}

/* Whether the allowance has room for the step's peak. A sort takes two arrays. */
static bool is_allowed(const step *s, size_t held) {
    size_t for_state = sizeof(pn_block) + 2 * sizeof(pn_keyed) + sizeof(reach);
    size_t for_cell = sizeof(pn_hull_state) + sizeof *s->ranks;
    return pn_rows_may_take(s->run,
                            (double)(held + s->from->n * for_state + s->cell_count * for_cell));
}

static bool join_ranges(step *s, size_t held) {
    pn_run *run = s->run;
    bool done = pn_radix_sort(run, &s->starts, s->from->n, s->grid.lines * s->grid.columns) &&
                PN_NEW(run, s->reaches, s->reach_count) &&
                pn_each_block(run, light_blocks(s->reach_count), list_reaches, s) &&
                number_cells(s) && is_allowed(s, held) && rank_cells(s) && write_row(s);
    PN_DELETE(run, s->reaches, s->reach_count);
    PN_DELETE(run, s->ranks, s->cell_count);
    return done;
}

bool pn_grow_hull_row(pn_run *run, const pn_hull_row *from, const pn_class_options *options,
                      const pn_hull *rest, int64_t resolution, size_t held, double *work,
                      pn_hull_row *to) {
    assert(resolution > 0);
    step s = {.run = run, .from = from, .options = options, .rest = rest, .to = to};
    if (from->n > 0)
        s.grid = grid_for(from, options, resolution);
    pn_blocks states = {.n = from->n,
                        .length = pn_tuning.block_states,
                        .work = (double)from->n * pn_tuning.hull_state_work};
    *to = (pn_hull_row){0};
    *work -= states.work;
    bool done = is_allowed(&s, held) && PN_NEW(run, s.ranges, from->n) &&
                PN_NEW(run, s.starts, from->n) && pn_each_block(run, states, find_ranges, &s) &&
                (double)s.joins * pn_tuning.hull_work <= *work;
    if (done) {
        *work -= (double)s.joins * pn_tuning.hull_work;
        pn_count_cells(run, s.joins);
        done = join_ranges(&s, held);
    }
    PN_DELETE(run, s.ranges, from->n);
    PN_DELETE(run, s.starts, from->n);
    if (!done)
        pn_free_hull_row(run, to);
    return done;
}
