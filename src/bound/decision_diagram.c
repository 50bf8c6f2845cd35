/* Chooses the counts and the capacity, and builds the layers from the first. */
#include "bound/decision_diagram.h"

#include "bound/completion_rows.h"
#include "runtime/workspace.h"

#include <string.h>

enum {
    MOST_COUNTS = 16,
    COUNT_SHARE = 8, /* a count with no floor is kept only if it has this share of the variables */
    SIZE_BITS = 60   /* that the values, or the weights, may total */
};

typedef struct count {
    int64_t low, high;
    int64_t left; /* members that are still to be decided */
    uint32_t constraint;
    int shift, bits; /* of its field */
} count;

typedef struct builder {
    const pn_program *program;
    pn_diagram *diagram;
    count counts[MOST_COUNTS];
    size_t count_count;
} builder;

#define SORT_NAME(verb) verb##_layers
#define SORT_TYPE pn_diagram_layer
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->counts != (b)->counts       ? (a)->counts > (b)->counts                                  \
     : (a)->priority != (b)->priority ? (a)->priority > (b)->priority                              \
                                      : (a)->variable < (b)->variable)
#include "runtime/sort_template.h"

static size_t node_room(const pn_program *program) {
    return PN_FIRST_NODE + 1 + program->n * pn_tuning.diagram_width;
}

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_diagram *diagram = owner;
    PN_PLACE(arrays, diagram->layers, diagram->program->n);
    PN_PLACE(arrays, diagram->starts, diagram->program->n + 2);
    PN_PLACE(arrays, diagram->nodes, node_room(diagram->program));
}

static bool has_positive_amounts(const pn_program *program, size_t i) {
    pn_entries entries = pn_constraint_entries(program, i);
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
        if (entry->amount < 0)
            return false;
    return true;
}

static size_t length_of(const pn_program *program, size_t i) {
    return pn_length(pn_constraint_entries(program, i));
}

/* Keeps the MOST_COUNTS longest counts, longest first, by insertion into a sorted list. */
static void choose_counts(builder *build) {
    const pn_program *program = build->program;
    for (uint32_t i = 0; i < program->m; i++) {
        const pn_sparse_constraint *constraint = &program->constraints[i];
        size_t length = length_of(program, i);
        if (!constraint->unit || (constraint->low <= 0 && COUNT_SHARE * length < program->n) ||
            !has_positive_amounts(program, i))
            continue;
        size_t place = build->count_count;
        build->count_count += place < MOST_COUNTS;
        for (; place > 0 && length_of(program, build->counts[place - 1].constraint) < length;
             place--)
            if (place < MOST_COUNTS)
                build->counts[place] = build->counts[place - 1];
        if (place < MOST_COUNTS)
            build->counts[place] = (count){.low = pn_clamp(constraint->low, 0, INT64_MAX),
                                           .high = pn_clamp(constraint->high, 0, (int64_t)length),
                                           .constraint = i};
    }
}

/* With no rule but differ_by, the capacity alone gives a good bound. */
static bool is_knapsack_with_differences(const pn_model *model) {
    return model->linear && model->linear->count == 0 && model->constraint_count == 1 &&
           model->groups == model->n;
}

/* A longer count has a higher bit, so sorting by those bits nests the shorter ones in it. Within a
 * class the most promising come first, so that leaving them out soon lowers the bound. False if
 * some variable is in none where counts are needed, or the fields do not fit. */
static bool order_layers(builder *build) {
    const pn_program *program = build->program;
    pn_diagram_layer *layers = build->diagram->layers;
    int shift = 0;
    for (uint32_t j = 0; j < program->n; j++)
        layers[j] = (pn_diagram_layer){
            .value = program->values[j], .variable = j, .priority = program->priorities[j]};
    for (size_t c = 0; c < build->count_count; c++) {
        count *own = &build->counts[c];
        pn_entries entries = pn_constraint_entries(program, own->constraint);
        own->left = (int64_t)pn_length(entries);
        own->shift = shift;
        own->bits = pn_bit_length(own->high);
        shift += own->bits;
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
            layers[entry->index].counts |= UINT64_C(1) << (MOST_COUNTS - 1 - c);
    }
    return shift < 64 && sort_layers(program->model->run, layers, program->n) &&
           (layers[program->n - 1].counts != 0 ||
            (build->count_count == 0 && is_knapsack_with_differences(program->model)));
}

static bool is_in(const pn_diagram_layer *layer, size_t c) {
    return layer->counts >> (MOST_COUNTS - 1 - c) & 1;
}

/* Applies a decision to the totals. A count that has ended goes back to 0, so that nodes merge.
 * False unless  total <= high  and  total + the members left >= low. */
static bool decide(const builder *build, const pn_diagram_layer *layer, bool taken,
                   uint64_t *totals) {
    for (size_t c = 0; c < build->count_count; c++) {
        const count *own = &build->counts[c];
        if (!is_in(layer, c))
            continue;
        uint64_t field = ((UINT64_C(1) << own->bits) - 1) << own->shift;
        int64_t total = (int64_t)((*totals & field) >> own->shift) + taken;
        if (total > own->high || total + own->left < own->low)
            return false;
        *totals = (*totals & ~field) | (own->left > 0 ? (uint64_t)total << own->shift : 0);
    }
    return true;
}

/* The node of the next layer that a decision leads to; PN_NOTHING if that layer is full. */
static uint32_t node_after(builder *build, size_t k, const pn_diagram_node *from, bool taken) {
    uint64_t totals = from->totals;
    pn_diagram *diagram = build->diagram;
    uint32_t node = diagram->starts[k + 1];
    if (!decide(build, &diagram->layers[k], taken, &totals))
        return PN_DEAD_NODE;
    while (node < diagram->node_count && diagram->nodes[node].totals != totals)
        node++;
    if (node - diagram->starts[k + 1] == pn_tuning.diagram_width)
        return PN_NOTHING;
    if (node == diagram->node_count)
        diagram->nodes[diagram->node_count++] = (pn_diagram_node){.totals = totals};
    uint32_t *most = &diagram->nodes[node].most_taken;
    *most = (uint32_t)pn_max(*most, from->most_taken + taken);
    diagram->most_taken = pn_max_size(diagram->most_taken, *most);
    return node;
}

/* False if some layer would be too wide. */
static bool build_layers(builder *build) {
    pn_diagram *diagram = build->diagram;
    diagram->nodes[PN_DEAD_NODE] = diagram->nodes[PN_FIRST_NODE] = (pn_diagram_node){0};
    diagram->node_count = PN_FIRST_NODE + 1;
    diagram->starts[0] = PN_FIRST_NODE;
    for (size_t k = 0; k < build->program->n; k++) {
        diagram->starts[k + 1] = (uint32_t)diagram->node_count;
        for (size_t c = 0; c < build->count_count; c++)
            build->counts[c].left -= is_in(&diagram->layers[k], c);
        for (uint32_t from = diagram->starts[k]; from < diagram->starts[k + 1]; from++) {
            pn_diagram_node *node = &diagram->nodes[from];
            node->omitted = node_after(build, k, node, false);
            node->taken = node_after(build, k, node, true);
            if (node->omitted == PN_NOTHING || node->taken == PN_NOTHING)
                return false;
        }
    }
    return true;
}

/* The longest constraint with a high side on positive weights, if there is one. */
static void choose_capacity(const builder *build) {
    const pn_program *program = build->program;
    pn_diagram *diagram = build->diagram;
    size_t best = program->m;
    for (size_t i = 0; i < program->m; i++)
        if (!program->constraints[i].unit && program->constraints[i].high >> SIZE_BITS == 0 &&
            (best == program->m || length_of(program, i) > length_of(program, best)) &&
            has_positive_amounts(program, i))
            best = i;
    if (best == program->m)
        return;
    diagram->capacity = (int64_t)program->constraints[best].high;
    for (pn_diagram_layer *layer = diagram->layers; layer < diagram->layers + program->n; layer++) {
        pn_entries entries = pn_variable_entries(program, layer->variable);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
            layer->weight = entry->index == best ? entry->amount : layer->weight;
    }
}

/* While some layer is too wide, drops the shortest count and starts again. */
pn_outcome pn_build_diagram(const pn_program *program, pn_diagram *diagram) {
    pn_run *run = program->model->run;
    builder build = {.program = program, .diagram = diagram};
    pn_wide value_size = 0;
    bool binary = true;
    *diagram = (pn_diagram){.program = program};
    for (size_t j = 0; j < program->n; j++) {
        value_size += pn_abs(program->values[j]);
        binary &= program->most[j] == 1;
    }
    if (!binary || program->n == 0 || program->n > pn_tuning.diagram_variables ||
        value_size >> SIZE_BITS != 0)
        return PN_OPEN;
    if (!pn_allocate_arrays(run, &diagram->arrays, list_arrays, diagram))
        return PN_NO_MEMORY;
    for (choose_counts(&build); order_layers(&build); build.count_count--)
        if (build_layers(&build)) {
            choose_capacity(&build);
            return pn_fill_completion_rows(diagram, value_size);
        }
    return run->halted ? PN_STOPPED : PN_OPEN;
}

void pn_diagram_end(pn_diagram *diagram) {
    PN_DELETE(diagram->program->model->run, diagram->rows, diagram->row_count * diagram->cells);
    pn_free_arrays(&diagram->arrays);
}
