/* Lists the count vectors with the greatest bounds (count_enumeration.h).
 *
 * A depth-first search chooses the counts class by class. It goes on from a partial vector only if
 * that, with what the later classes can add, passes the test of hull.h for the cutoff.
 *
 * Workers share the search in rounds (runtime/rounds.h). */
#ifndef PN_STRUCTURE_COUNT_LIST_H
#define PN_STRUCTURE_COUNT_LIST_H

#include "structure/count_enumeration.h"

/* An enumeration's few directions leave some bounds loose. The multipliers that suit the vectors
 * solved so far are sharp for others like them, so those make further enumerations, with no rows. A
 * vector that one of them rejects has no selection that reaches the target. */
typedef struct pn_count_filters {
    const pn_enumeration *each;
    size_t count;
    int64_t target;
} pn_count_filters;

/* Whether none rejects it. Adds to `work`. */
bool pn_passes_filters(const pn_count_filters *filters, const uint32_t *counts, double *work);

typedef struct pn_count_list {
    pn_counts *entries; /* twice `most`, each with room for the counts */
    size_t n, most;
    int64_t ceiling;          /* vectors with this bound or more are not wanted, */
    pn_count_filters filters; /* nor are those that these reject */
    /* In: a target no less than the one prepared for. Out: every wanted vector that is not listed
     * has a bound below it. */
    int64_t cutoff;
    bool complete; /* false if work or memory ran out, or the run halted; the cutoff then means
                      nothing */
} pn_count_list;

/* Lists at most `most` vectors, the best first, and raises the cutoff if there are more. Takes from
 * `work`. */
void pn_list_counts(const pn_enumeration *enumeration, pn_count_list *list, double *work);

#endif
