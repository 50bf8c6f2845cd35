/* Counts a plain problem's 0/1 pieces, and loads them for the leaf. */
#include "api/plain_root.h"

#include "api/units.h"
#include "model/pieces.h"
#include "runtime/workspace.h"

static int64_t profitable_copies(const void *context, size_t position) {
    const pn_input *input = context;
    return pn_is_profitable(input, position) ? pn_count_at(input, position) : 0;
}

pn_plain_item pn_weigh_item(const pn_plain_root *root, size_t position) {
    pn_wide weight = pn_scaled_at(root->input->weights, position, root->inward);
    int64_t copies = profitable_copies(root->input, position);
    if (weight > root->capacity || copies == 0)
        return (pn_plain_item){0};
    if (copies > 1 && weight > 0)
        copies = pn_min(copies, root->capacity / (int64_t)weight);
    return (pn_plain_item){.weight = (int64_t)weight, .copies = copies};
}

static int64_t fitting_copies(const void *root, size_t position) {
    return pn_weigh_item(root, position).copies;
}

pn_plain_item pn_convert_item(const pn_plain_root *root, size_t position) {
    pn_plain_item item = pn_weigh_item(root, position);
    if (item.copies > 0)
        item.value = (int64_t)pn_scaled_at(&root->input->value, position, true);
    return item;
}

/* PN_TOO_LARGE past INT64_MAX, or for unlimited copies that round to no weight. */
static pn_wide value_of_copies(const pn_plain_root *root, size_t position, pn_plain_item item) {
    pn_wide value =
        item.copies > 0 ? pn_scaled_at(&root->input->value, position, true) * item.copies : 0;
    bool unlimited = item.copies == PANNIER_UNLIMITED && item.weight == 0;
    return value > INT64_MAX || unlimited ? PN_TOO_LARGE : value;
}

typedef struct piece_count {
    pn_plain_root *root;
    pn_wide value, fixed_value;
    size_t pieces;
    bool needs_checking; /* some weight of a simple input is not positive */
} piece_count;

static void add_block_count(piece_count *all, const piece_count *own, size_t block) {
    all->root->first_pieces[block] = (uint32_t)own->pieces;
    pn_lock(all->root->input->run);
    all->value += own->value;
    all->fixed_value += own->fixed_value;
    all->pieces += own->pieces;
    all->needs_checking |= own->needs_checking;
    pn_unlock(all->root->input->run);
}

static void count_block(void *context, pn_block block) {
    const pn_plain_root *root = ((piece_count *)context)->root;
    piece_count own = {0};
    for (size_t j = block.from; j < block.to; j++) {
        pn_plain_item item = pn_weigh_item(root, j);
        pn_wide value = value_of_copies(root, j, item);
        own.value += value;
        own.pieces += item.weight > 0 ? pn_piece_count(item.copies) : 0;
        own.fixed_value += item.weight == 0 ? value : 0;
    }
    add_block_count(context, &own, block.index);
}

/* The same for a simple input. So that the loop is vectorised, each test is a sign bit, and the
 * values are summed in halves, which cannot overflow since a block has fewer than 2^32. */
static void count_simple_block(void *context, pn_block block) {
    const pn_plain_root *root = ((piece_count *)context)->root;
    const int64_t *weights = root->input->weights->column.whole;
    const int64_t *values = root->input->value.column.whole;
    uint64_t weightless = 0;
    uint64_t pieces = 0;
    uint64_t high = 0;
    uint64_t wrapped = 0; /* the total, modulo 2^64 */
    for (size_t j = block.from; j < block.to; j++) {
        uint64_t weight = (uint64_t)weights[j];
        uint64_t value = (uint64_t)values[j];
        uint64_t too_heavy = (uint64_t)root->capacity - weight;
        uint64_t copies = (-value & ~(value | too_heavy)) >> 63;
        weightless |= weight | (weight - 1);
        pieces += copies;
        high += (value & -copies) >> 32;
        wrapped += value & -copies;
    }
    piece_count own = {.value = ((pn_wide)high << 32) + (wrapped - (high << 32)),
                       .pieces = pieces,
                       .needs_checking = weightless >> 63};
    add_block_count(context, &own, block.index);
}

/* False if the values overflow, the items need checking, or the run halts. */
static inline bool count_pieces(pn_plain_root *root, pn_block_task *task) {
    size_t n = root->input->n;
    piece_count all = {.root = root};
    if (!pn_pass(root->input->run, n, task, &all) || all.needs_checking || all.value > INT64_MAX)
        return false;
    root->pieces = all.pieces;
    root->fixed_value = (int64_t)all.fixed_value;
    root->total_value = (int64_t)all.value;
    for (uint32_t i = 0, first = 0, blocks = (uint32_t)pn_block_count(n); i < blocks; i++) {
        first += root->first_pieces[i];
        root->first_pieces[i] = first - root->first_pieces[i];
    }
    return true;
}

static void set_direction(pn_plain_root *root, bool inward) {
    root->inward = inward;
    root->capacity = pn_clamp(pn_scaled_limit(root->input->weights, PN_HIGH, inward), 0, INT64_MAX);
}

static void begin_root(pn_input *input, pn_plain_root *root) {
    root->input = input;
    root->simple = input->value.column.whole && input->weights->column.whole && !input->counts;
    set_direction(root, false);
}

bool pn_presolve_simple(pn_input *input, pn_plain_root *root) {
    begin_root(input, root);
    return root->simple && count_pieces(root, count_simple_block);
}

/* The first item with which the total of the values passes INT64_MAX. */
static size_t find_overflow(const pn_plain_root *root) {
    size_t j = 0;
    for (pn_wide total = 0;
         (total += value_of_copies(root, j, pn_weigh_item(root, j))) <= INT64_MAX;)
        j++;
    return j;
}

bool pn_presolve_plain(pn_input *input, pn_plain_root *root) {
    pn_candidates profitable = {.n = input->n, .copies = profitable_copies, .context = input};
    pn_candidates fitting = {.n = input->n, .copies = fitting_copies, .context = root};
    if (!pn_choose_unit(input, input->weights, profitable))
        return false;
    begin_root(input, root);
    if (pn_choose_unit(input, &input->value, fitting) && count_pieces(root, count_block))
        return pn_check_item_count(input, root->pieces);
    return !input->run->halted &&
           pn_refuse(input, PANNIER_ERROR_OVERFLOW, PN_VALUES_OVERFLOW, find_overflow(root));
}

bool pn_round_inward(pn_plain_root *root) {
    set_direction(root, true);
    return count_pieces(root, count_block);
}

typedef struct loading {
    const pn_plain_root *root;
    pn_subproblem *knapsack;
} loading;

static void load_block(void *context, pn_block block) {
    const pn_plain_root *root = ((loading *)context)->root;
    pn_subproblem *knapsack = ((loading *)context)->knapsack;
    pn_item *items = knapsack->items;
    uint32_t id = root->first_pieces[block.index];
    pn_uwide weight = 0;
    if (pn_is_direct(root)) {
        const int64_t *weights = root->input->weights->column.whole;
        const int64_t *values = root->input->value.column.whole;
        for (; id < block.to; id++) {
            items[id] = (pn_item){.weight = weights[id], .value = values[id], .id = id};
            weight += (uint64_t)weights[id];
        }
    } else {
        for (size_t j = block.from; j < block.to; j++) {
            pn_plain_item item = pn_plain_item_at(root, j);
            weight += (uint64_t)(item.weight * item.copies);
            for (size_t k = 0; item.weight > 0 && k < pn_piece_count(item.copies); k++, id++) {
                int64_t copies = pn_piece(item.copies, k);
                items[id] = (pn_item){
                    .weight = item.weight * copies, .value = item.value * copies, .id = id};
                if (knapsack->copies)
                    knapsack->copies[id] = copies;
            }
        }
    }
    pn_lock(knapsack->run);
    knapsack->total.weight += (pn_wide)weight;
    pn_unlock(knapsack->run);
}

bool pn_load_pieces(const pn_plain_root *root, bool counted, pn_subproblem *knapsack) {
    pn_run *run = root->input->run;
    *knapsack = (pn_subproblem){.run = run,
                                .n = root->pieces,
                                .total.value = root->total_value - root->fixed_value,
                                .capacity = root->capacity,
                                .fixed_value = root->fixed_value,
                                .weight_unit = 1,
                                .value_unit = 1,
                                .ids = root->pieces};
    if (!PN_NEW(run, knapsack->items, knapsack->ids))
        return false;
    if (counted) /* the leaf can do without */
        PN_NEW(run, knapsack->copies, knapsack->ids);
    return pn_pass(run, root->input->n, load_block, &(loading){.root = root, .knapsack = knapsack});
}

void pn_unload_pieces(const pn_subproblem *knapsack) {
    PN_DELETE(knapsack->run, knapsack->items, knapsack->ids);
    PN_DELETE(knapsack->run, knapsack->copies, knapsack->ids);
}
