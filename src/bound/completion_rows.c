/* Finds the classes, chooses the units, and fills the rows from the last layer. */
#include "bound/completion_rows.h"

#include "runtime/workspace.h"

/* The shifted values total less than 2^VALUE_BITS, but for rounding. So their sums with
 * NO_COMPLETION stay below PN_LEAST_COMPLETION, and real bounds above it. */
enum { VALUE_BITS = 27, NO_COMPLETION = 2 * PN_LEAST_COMPLETION, LEAST_CELLS = 64 };

static bool begins_class(const pn_diagram *diagram, size_t k) {
    return k == diagram->program->n || k == 0 ||
           diagram->layers[k].counts != diagram->layers[k - 1].counts;
}

static uint32_t layer_end(const pn_diagram *diagram, size_t k) {
    return k < diagram->program->n ? diagram->starts[k + 1] : (uint32_t)diagram->node_count;
}

static void find_classes(pn_diagram *diagram) {
    size_t end = diagram->program->n;
    diagram->row_count = diagram->node_count + 1; /* the terminal node's best */
    for (size_t k = end; k-- > 0;) {
        diagram->layers[k].class_end = (uint32_t)end;
        if (begins_class(diagram, k)) {
            diagram->row_count += layer_end(diagram, k) - diagram->starts[k];
            end = k;
        }
    }
}

static int32_t *row_at(const pn_diagram *diagram, size_t row) {
    return diagram->rows + row * diagram->cells;
}

static inline int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

static void set_row(const pn_diagram *diagram, size_t row, int32_t value) {
    for (size_t c = 0; c < diagram->cells; c++)
        row_at(diagram, row)[c] = value;
}

/* Sets the exit of node `at` of layer k, and fills within[at]. If layer k + 1 begins a class, then
 * best[node] of each of its nodes is in row  best_rows + node. */
static void fill_within(pn_diagram *diagram, size_t k, uint32_t at, uint32_t best_rows) {
    const pn_diagram_layer *layer = &diagram->layers[k];
    pn_diagram_node *node = &diagram->nodes[at];
    const pn_diagram_node *omitted = &diagram->nodes[node->omitted];
    bool leaves_class = layer->class_end == k + 1 && node->omitted != PN_DEAD_NODE;
    node->exit = leaves_class ? node->omitted : omitted->exit;
    node->exit_row = leaves_class ? best_rows + node->omitted : omitted->exit_row;

    size_t cells = diagram->cells;
    size_t weight = pn_min_size((size_t)(layer->weight >> diagram->weight_shift), cells);
    int64_t unit = INT64_C(1) << diagram->value_shift;
    int32_t value = (int32_t)((layer->value + unit - 1) >> diagram->value_shift); /* rounded up */
    int32_t *restrict row = row_at(diagram, at);
    const int32_t *restrict later = row_at(diagram, leaves_class ? PN_DEAD_NODE : node->omitted);
    const int32_t *restrict taken = row_at(diagram, node->taken);
    const int32_t *restrict taken_exit = row_at(diagram, diagram->nodes[node->taken].exit_row);
    for (size_t c = 0; c < weight; c++)
        row[c] = later[c];
    for (size_t c = weight; c < cells; c++)
        row[c] = greater(later[c], value + greater(taken[c - weight], taken_exit[c - weight]));
}

static void fill_best(const pn_diagram *diagram, uint32_t node, size_t best_row) {
    int32_t *restrict row = row_at(diagram, best_row);
    const int32_t *restrict within = row_at(diagram, node);
    const int32_t *restrict beyond = row_at(diagram, diagram->nodes[node].exit_row);
    for (size_t c = 0; c < diagram->cells; c++)
        row[c] = greater(within[c], beyond[c]);
}

/* The last layer has the terminal node, unless no path reaches it. Its best is 0. */
static bool fill_layers(pn_diagram *diagram) {
    uint32_t next_row = (uint32_t)diagram->node_count;
    uint32_t terminal = diagram->starts[diagram->program->n];
    uint32_t best_rows = next_row - terminal;
    set_row(diagram, PN_DEAD_NODE, NO_COMPLETION);
    if (terminal < diagram->node_count) {
        set_row(diagram, terminal, NO_COMPLETION);
        diagram->nodes[terminal].exit_row = next_row;
    }
    set_row(diagram, next_row++, 0);
    for (size_t k = diagram->program->n; k-- > 0;) {
        if (pn_stopped(diagram->program->model->run))
            return false;
        for (uint32_t node = diagram->starts[k]; node < layer_end(diagram, k); node++)
            fill_within(diagram, k, node, best_rows);
        if (!begins_class(diagram, k))
            continue;
        best_rows = next_row - diagram->starts[k];
        for (uint32_t node = diagram->starts[k]; node < layer_end(diagram, k); node++)
            fill_best(diagram, node, next_row++);
    }
    return true;
}

pn_outcome pn_fill_completion_rows(pn_diagram *diagram, pn_wide value_size) {
    pn_run *run = diagram->program->model->run;
    find_classes(diagram);
    size_t fitting =
        pn_min_size(pn_tuning.diagram_cells, pn_row_allowance(run) / 4 / sizeof(int32_t));
    size_t most_cells = pn_min_size(fitting / diagram->row_count, pn_tuning.diagram_row_cells);
    if (most_cells < pn_min_size(LEAST_CELLS, pn_tuning.diagram_row_cells))
        return PN_OPEN;
    while ((size_t)(diagram->capacity >> diagram->weight_shift) >= most_cells)
        diagram->weight_shift++;
    diagram->value_shift = (int)pn_max(pn_bit_length(value_size) - VALUE_BITS, 0);
    diagram->cells = (size_t)(diagram->capacity >> diagram->weight_shift) + 1;
    if (!PN_NEW(run, diagram->rows, diagram->row_count * diagram->cells))
        return PN_NO_MEMORY;
    return fill_layers(diagram) ? PN_FOUND : PN_STOPPED;
}
