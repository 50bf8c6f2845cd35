/* Dominance between the states of an option row. A state is dropped if, however it is completed to
 * a feasible selection, K other states of its count have feasible completions by the same flips and
 * are worth as much. With s the state, and t and u others of the same count:
 *
 *   no floor, K = 1    some t has w(t) <= w(s) and v(t) >= v(s) (Nemhauser and Ullmann, 1969);
 *   no floor, K > 1    K such states exist;
 *   a floor, K = 1     w(t) <= w(s) <= w(u), v(s) <= min(v(t), v(u)), and
 *                      w(u) - w(t) <= high - low + 1, so any window with s in it has t or u;
 *   a floor, K > 1     K states have w(t) = w(s) and v(t) >= v(s). */
#ifndef PN_DP_OPTION_DOMINANCE_H
#define PN_DP_OPTION_DOMINANCE_H

#include "dp/fathoming.h"

/* Merges two lists into a third with room for both, leaving out dominated states. `weight` is the
 * goal on that axis. False if memory runs out or the run halts. */
bool pn_merge_undominated(pn_run *run, const pn_goal *weight, size_t k_best,
                          const pn_option_list *a, const pn_option_list *b, pn_option_list *both);

/* Between lists that were merged apart, and that follow each other in the order of keys. */
typedef struct pn_seam {
    const pn_goal *weight;
    size_t k_best;
    /* The rest starts as zero. */
    pn_option_list *last; /* of the lists so far that are not empty */
    pn_wide end;          /* without a floor: above the keys of its last count, */
    int64_t reached;      /* and a value that K states of that count have */
} pn_seam;

/* Takes the next list. Drops dominated states from its start, and under a floor also from the end
 * of the last one. With K = 1 and no floor that leaves none; otherwise a few may stay. */
void pn_trim_at_seam(pn_seam *seam, pn_option_list *list);

#endif
