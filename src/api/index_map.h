/* The index map between the caller's items and a model's, and the arrays that the model points to.
 *
 * A model has its items in the order of their groups, and an item in no group is a group by itself.
 * A required item makes its group take exactly one item, and is left alone in it. Items that cannot
 * be taken are removed. The caller's own arrays serve wherever nothing has to change. */
#ifndef PN_API_INDEX_MAP_H
#define PN_API_INDEX_MAP_H

#include "api/input.h"

/* A column in its unit. Index 0 is rounded down and 1 up; they are one array if it is exact. */
typedef struct pn_model_column {
    const int64_t *amounts[2];
    int64_t *owned[2]; /* NULL where `amounts` has no array of its own */
    size_t room;       /* of those */
    pn_span spans[2];
    size_t overflow; /* the position of the first number that is too large, or SIZE_MAX */
} pn_model_column;

/* What the model's linear rules point to. */
typedef struct pn_linear_arrays {
    size_t room, term_room;
    uint32_t *starts;
    pn_term *terms;
    pn_wide *low, *high;
    uint32_t *origins; /* the caller's rule, as linear_input.h numbers them */
    uint8_t *priced;
} pn_linear_arrays;

enum { PN_REQUIRED = 1, PN_EXCLUDED = 2 };

typedef struct pn_index_map {
    pn_input *input;
    pn_model model;      /* its values and constraints are set last */
    uint32_t *positions; /* of its items among the caller's; NULL if they are the same */
    bool ordered;        /* its items are in the caller's order */
    uint8_t *marks;      /* those two for each of the caller's positions; NULL if none has any */
    int64_t *most;       /* copies of each item; only with counts */
    uint8_t *dropped;    /* a flag for each item, from pn_begin_dropping to pn_remove_dropped */
    uint32_t *starts;
    uint8_t *exactly_one;
    /* The lengths that those arrays were made with. */
    size_t position_room, dropped_room, group_room;
    pn_model_column value, weights[PANNIER_MOST_CAPACITIES];
    pn_span count_span; /* of copies, if the rules count them or some number is rounded */
    pn_linear_rules linear;
    pn_linear_arrays arrays;
    bool narrowed; /* linear rules have taken copies from some item */
    bool searched; /* so the linear rules are written again for the next search */
} pn_index_map;

static inline size_t pn_position(const pn_index_map *map, size_t item) {
    return map->positions ? map->positions[item] : item;
}

static inline uint8_t pn_marks_of(const pn_index_map *map, size_t position) {
    return map->marks ? map->marks[position] : 0;
}

/* Arranges the groups. False after an error; end it either way. */
bool pn_index_map_begin(pn_input *input, pn_index_map *map);
void pn_index_map_end(pn_index_map *map);

/* Each makes its array for the model's items, if there is none yet. The positions are left to be
 * written. False if memory runs out or the run halts. */
bool pn_make_positions(pn_index_map *map);
bool pn_begin_dropping(pn_index_map *map);

/* Removes the dropped items, and the groups that are left empty. If such a group must take an item
 * the problem is infeasible, with the first cause for a required item and otherwise the second.
 * The columns are stale afterwards. */
bool pn_remove_dropped(pn_index_map *map, const char *item_cause, const char *group_cause);

#endif
