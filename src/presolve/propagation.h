/* Domain propagation by activity bounds (Savelsbergh, 1994; Achterberg, 2007).
 *
 * A domain has bounds low[j] <= x[j] <= high[j]. Each side of a constraint, written as
 * sum a[j] x[j] <= b, has the room  b - the least total that the domain allows.  If that is
 * negative the domain is empty. Otherwise, for each j,
 *
 *     x[j] is within floor(room / |a[j]|) of the bound that gives the least total.
 *
 * Every change goes on a trail, so that a tree can undo it. */
#ifndef PN_PRESOLVE_PROPAGATION_H
#define PN_PRESOLVE_PROPAGATION_H

#include "model/program.h"

enum { PN_BELOW, PN_ABOVE }; /* the sides of a constraint */
typedef enum pn_which_bound { PN_LOW_BOUND, PN_HIGH_BOUND } pn_which_bound; /* of a variable */

typedef struct pn_trail_entry {
    int64_t bound; /* before the change */
    uint32_t variable;
    pn_which_bound moved;
} pn_trail_entry;

typedef struct pn_domain {
    const pn_program *program;
    pn_arrays arrays;
    int64_t *low, *high;
    pn_wide (*rooms)[2];
    bool empty;
    pn_trail_entry *trail;
    size_t trail_length, trail_room;
    /* The constraints to look at: the short ones from the front, and the long ones from the back.
     */
    uint32_t *pending;
    size_t short_count, long_count;
    uint8_t *is_pending;
    size_t work; /* entries visited so far */
} pn_domain;

/* The program's own bounds, with every constraint pending. False if memory runs out, and then it
 * need not be ended. */
bool pn_domain_begin(const pn_program *program, pn_domain *domain);
void pn_domain_end(pn_domain *domain);

/* Both have been begun, for one program. */
void pn_copy_domain(pn_domain *to, const pn_domain *from);

static inline bool pn_is_fixed(const pn_domain *domain, size_t j) {
    return domain->low[j] == domain->high[j];
}

/* The least that a change must take from a variable's width, which is positive. Lesser changes are
 * ignored: x < y < x would take a step for each copy. */
static inline int64_t pn_least_change(int64_t width) { return width / 8 + 1; }

/* Moves one bound of a variable to within `steps` of the other, which stays; unless that is less
 * than the least change, in which case it does nothing. */
void pn_keep_near(pn_domain *domain, size_t variable, pn_which_bound staying, pn_wide steps);

/* Lowers the room on one side of a constraint, as a tighter limit would. This is never undone. */
void pn_take_room(pn_domain *domain, size_t constraint, int side, pn_wide amount);

/* Draws the consequences of those changes. False if the domain is empty. If the run halts it is
 * true, and some may be missing. */
bool pn_propagate(pn_domain *domain);

/* Goes back to a length that the trail had after a successful propagation. */
void pn_undo(pn_domain *domain, size_t trail_length);

#endif
