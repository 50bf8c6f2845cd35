/* Makes the columns of ranks, of single items, of quotients and of clusters. */
#include "search/branching_columns.h"

#include "runtime/workspace.h"
#include "structure/classes.h"
#include "structure/detection.h"

enum { LEAST_CLUSTER = 4 }; /* items in the mean cluster */

/* Numbers each group's items from 1, lightest first. */
static bool rank_items(const pn_model *model, int64_t *ranks) {
    const int64_t *weights = model->constraints[0].amounts;
    pn_item *sorted = NULL;
    bool done = PN_NEW(model->run, sorted, model->n);
    for (size_t group = 0; group < model->groups && done; group++) {
        uint32_t first = model->starts[group];
        size_t count = model->starts[group + 1] - first;
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (pn_item){.weight = weights[first + i], .value = -1, .id = first + i};
        done = !pn_stopped_at(model->run, group) && pn_sort_by_weight(model->run, sorted, count);
        for (size_t i = 0; i < count; i++)
            ranks[sorted[i].id] = (int64_t)i + 1;
    }
    PN_DELETE(model->run, sorted, model->n);
    return done;
}

const int64_t *pn_rank_column(pn_branching_columns *columns) {
    const pn_model *model = columns->model;
    if (!columns->ranks && PN_NEW(model->run, columns->ranks, model->n) &&
        !rank_items(model, columns->ranks)) {
        PN_DELETE(model->run, columns->ranks, model->n);
        columns->ranks = NULL;
    }
    return columns->ranks;
}

/* They share n zeros, a 1 and n more zeros. The column of item j starts j places before the 1. */
const int64_t *pn_unit_column(pn_branching_columns *columns, size_t item) {
    const pn_model *model = columns->model;
    size_t length = 2 * model->n + 1;
    if (!columns->units) {
        int64_t *units = NULL;
        if (!PN_NEW(model->run, units, length) ||
            !pn_clear(model->run, units, length * sizeof *units)) {
            PN_DELETE(model->run, units, length);
            return NULL;
        }
        columns->units = units;
        columns->units[model->n] = 1;
    }
    return columns->units + model->n - item;
}

/* A divisor of all the weights has tightened their constraint already. */
static void make_quotients(const pn_model *model, const int64_t *weights,
                           pn_structure_columns *own) {
    int64_t divisor = pn_find_divisor(weights, model->n);
    if (divisor == 0 || pn_find_stride(model, weights) % divisor == 0 ||
        !PN_NEW(model->run, own->quotients, model->n))
        return;
    for (size_t j = 0; j < model->n; j++)
        own->quotients[j] = (int64_t)pn_floor_div((pn_wide)weights[j] + divisor / 2, divisor);
}

/* The classes are ranges of the sorted items. The lightest one's column would be the count. */
static void make_cluster_columns(const pn_model *model, const pn_item *sorted,
                                 const pn_classes *classes, pn_structure_columns *own) {
    for (const pn_class *cluster = classes->list + classes->count - 1; cluster->items > sorted;
         cluster--) {
        int64_t *column = NULL;
        if (!PN_NEW(model->run, column, model->n))
            return;
        for (const pn_item *item = sorted; item < sorted + model->n; item++)
            column[item->id] = item >= cluster->items;
        own->clusters[own->cluster_count++] = column;
    }
}

static void make_clusters(const pn_model *model, const int64_t *weights,
                          pn_structure_columns *own) {
    pn_item *items = NULL;
    pn_classes classes;
    if (!PN_NEW(model->run, items, model->n))
        return;
    for (size_t j = 0; j < model->n; j++)
        items[j] =
            (pn_item){.weight = pn_clamp(pn_abs(weights[j]), 0, INT64_MAX - 1), .id = (uint32_t)j};
    if (pn_classify_by_cluster(model->run, items, model->n, &classes) &&
        classes.count <= PN_MOST_CLUSTERS + 1 && (classes.count - 1) * LEAST_CLUSTER <= model->n)
        make_cluster_columns(model, items, &classes, own);
    PN_DELETE(model->run, items, model->n);
}

const pn_structure_columns *pn_structure_columns_of(pn_branching_columns *columns,
                                                    size_t capacity) {
    const pn_model *model = columns->model;
    if (!columns->structures) {
        if (model->n * model->capacities > pn_tuning.structured_weights ||
            !PN_NEW(model->run, columns->structures, model->capacities))
            return NULL;
        for (size_t i = 0; i < model->capacities; i++)
            columns->structures[i] = (pn_structure_columns){.made = false};
    }
    pn_structure_columns *own = &columns->structures[capacity];
    if (!own->made) {
        make_quotients(model, model->constraints[capacity].amounts, own);
        make_clusters(model, model->constraints[capacity].amounts, own);
    }
    own->made = true;
    return own;
}

void pn_branching_columns_end(pn_branching_columns *columns) {
    const pn_model *model = columns->model;
    for (size_t i = 0; columns->structures && i < model->capacities; i++) {
        pn_structure_columns *own = &columns->structures[i];
        PN_DELETE(model->run, own->quotients, model->n);
        for (size_t k = 0; k < own->cluster_count; k++)
            PN_DELETE(model->run, own->clusters[k], model->n);
    }
    PN_DELETE(model->run, columns->structures, model->capacities);
    PN_DELETE(model->run, columns->ranks, model->n);
    PN_DELETE(model->run, columns->units, 2 * model->n + 1);
}
