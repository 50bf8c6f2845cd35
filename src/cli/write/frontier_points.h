/* The steps between a frontier's points, and the points' selections. */
#ifndef CLI_WRITE_FRONTIER_POINTS_H
#define CLI_WRITE_FRONTIER_POINTS_H

#include "cli/write/answer.h"

/* What a point adds to the one before it. */
typedef struct frontier_step {
    pannier_decimal weight, value;
    char rate[NUMERAL_BYTES]; /* their ratio, to four digits */
} frontier_step;

/* The point must not be the first. */
frontier_step frontier_step_to(const answer *a, size_t point);

static inline int64_t selection_copies(const pannier_selection *s, size_t k) {
    return s->counts ? s->counts[k] : 1;
}

/* Names what `taken` has beyond `other`, which may be NULL, as "A; 2 of B". After `most` names it
 * counts the rest. The caller frees the text. */
char *selection_beyond(const answer *a, const pannier_selection *taken,
                       const pannier_selection *other, size_t most);

#endif
