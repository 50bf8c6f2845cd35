/* Columns of whole numbers, whose totals are therefore whole in any selection but may be fractional
 * in the linear optimum. Strong branching tries them. Any column is sound; these are the ones that
 * explain why no selection comes near the linear bound.
 *
 * Each is made when it is first asked for, and is NULL if it does not apply or memory runs out. */
#ifndef PN_SEARCH_BRANCHING_COLUMNS_H
#define PN_SEARCH_BRANCHING_COLUMNS_H

#include "model/model.h"

enum { PN_MOST_CLUSTERS = 16 };

/* What the structure of one capacity's weights gives; see structure/detection.h. */
typedef struct pn_structure_columns {
    bool made;
    int64_t *quotients; /* by a modulus or a near divisor, as for prices that end in 99 */
    /* For each cluster, heaviest first: 1 for the items that are in it, or heavier. */
    int64_t *clusters[PN_MOST_CLUSTERS];
    size_t cluster_count;
} pn_structure_columns;

typedef struct pn_branching_columns {
    const pn_model *model;
    int64_t *ranks, *units;
    pn_structure_columns *structures; /* for each capacity */
} pn_branching_columns;

/* Each item's rank by weight within its group, from 1 for the lightest. */
const int64_t *pn_rank_column(pn_branching_columns *columns);

/* 1 for this item, and 0 for the others. */
const int64_t *pn_unit_column(pn_branching_columns *columns, size_t item);

const pn_structure_columns *pn_structure_columns_of(pn_branching_columns *columns, size_t capacity);

void pn_branching_columns_end(pn_branching_columns *columns);

#endif
