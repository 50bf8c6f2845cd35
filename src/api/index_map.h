/* The caller's items as a model: in the order of their groups, without those that cannot be
 * taken, and in whole units. The caller's own arrays serve where nothing has to change. */
#ifndef PN_API_INDEX_MAP_H
#define PN_API_INDEX_MAP_H

#include "api/input.h"

/* A column rounded down and up; the same array twice if it is exact. */
typedef struct pn_rounded {
    const int64_t *amounts[2];
    int64_t *owned[2];
    pn_span spans[2];
    size_t overflow; /* the position of the first that is too large, or SIZE_MAX */
} pn_rounded;

enum { PN_REQUIRED = 1, PN_EXCLUDED = 2 };

typedef struct pn_index_map {
    pn_input *input;
    pn_setback *setback;
    pn_model model;      /* its values and constraints are set last */
    uint32_t *positions; /* of its items among the caller's; NULL if they are the same */
    uint8_t *marks;      /* those two for each of the caller's positions; NULL if none has any */
    int64_t *most;       /* only with counts */
    uint8_t *dropped;    /* a flag for each item, until pn_remove_dropped */
    uint32_t *starts;
    uint8_t *exactly_one;
    size_t group_room;
    pn_rounded value, weights[PANNIER_MOST_CAPACITIES];
    pn_span count_span; /* of copies, if the rules count them or some number is rounded */
} pn_index_map;

static inline size_t pn_position(const pn_index_map *map, size_t item) {
    return map->positions ? map->positions[item] : item;
}

static inline uint8_t pn_marks_of(const pn_index_map *map, size_t position) {
    return map->marks ? map->marks[position] : 0;
}

/* Arranges the groups. False after a setback; end it either way. */
bool pn_index_map_begin(pn_input *input, pn_setback *setback, pn_index_map *map);
void pn_index_map_end(pn_index_map *map);

/* Removes the items with a flag, and the groups that are left empty. A forced one is a setback,
 * with the first cause if it is an item and the second if a group. Converted columns are stale
 * afterwards. */
bool pn_remove_dropped(pn_index_map *map, const char *item_cause, const char *group_cause);

#endif
