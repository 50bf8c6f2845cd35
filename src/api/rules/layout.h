/* The caller's items as a model: in the order of their groups, without those that cannot be
 * taken, and in whole units. The caller's own arrays serve where nothing has to change. */
#ifndef PN_LAYOUT_H
#define PN_LAYOUT_H

#include "api/rules/terms.h"

/* A column rounded down and up; the same array twice if it is exact. */
typedef struct pn_rounded {
    const int64_t *amounts[2];
    int64_t *owned[2];
    pn_span spans[2];
    size_t overflow; /* the position of the first that is too large, or SIZE_MAX */
} pn_rounded;

enum { PN_REQUIRED = 1, PN_EXCLUDED = 2 };

typedef struct pn_layout {
    pn_terms *terms;
    pn_setback *setback;
    pn_model c;          /* its values and constraints are set last */
    uint32_t *positions; /* of its items among the caller's; NULL if they are the same */
    uint8_t *marks;      /* those two for each of the caller's positions; NULL if none has any */
    int64_t *most;       /* only with counts */
    uint8_t *dropped;    /* a flag for each item, until pn_close_gaps */
    uint32_t *starts;
    uint8_t *exactly_one;
    size_t group_room;
    pn_rounded value, weights[PANNIER_MOST_CAPACITIES];
    pn_span count_span; /* of copies, if the rules count them or some number is rounded */
} pn_layout;

static inline size_t pn_position(const pn_layout *l, size_t item) {
    return l->positions ? l->positions[item] : item;
}

static inline uint8_t pn_marks_of(const pn_layout *l, size_t position) {
    return l->marks ? l->marks[position] : 0;
}

/* Arranges the groups. False after a setback; end it either way. */
bool pn_lay_out(pn_terms *terms, pn_setback *setback, pn_layout *layout);
void pn_layout_end(pn_layout *layout);

/* Removes the items with a flag, and the groups that are left empty. A forced one is a setback,
 * with the first cause if it is an item and the second if a group. Converted columns are stale
 * afterwards. */
bool pn_close_gaps(pn_layout *layout, const char *item_cause, const char *group_cause);

#endif
