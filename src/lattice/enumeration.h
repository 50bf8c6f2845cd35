/* Lists the points of a region, in the manner of Lenstra (1983).
 *
 * First the region is reshaped. Its basis is reduced, and each side of its box moves in to where
 * the linear relaxation ends, and the basis is reduced for that box. Then a depth-first search
 * fixes the coordinates, last to first. Two linear programs give the range of each, and its values
 * are tried from the middle outwards, since the slices there are the largest.
 *
 * A body that is wide in every direction of the lattice has a point near its middle, and otherwise
 * a reduced basis finds a direction with few slices. So the work does not grow with the size of the
 * box. A slice can be thin in another direction than the whole was, so one with a wide range and no
 * quick success is reshaped afresh. */
#ifndef PN_LATTICE_ENUMERATION_H
#define PN_LATTICE_ENUMERATION_H

#include "lattice/region.h"
#include "model/subproblem.h"

typedef struct pn_point_search {
    pn_effort *effort;
    int64_t least_value; /* a floor for the last row, which `visit` may raise */
    /* Sees each point at least once, as its rows. False ends the search. */
    bool (*visit)(struct pn_point_search *search, const int64_t *point);
    void *context;
} pn_point_search;

/* PN_NONE once every point that reaches the floor has been visited. PN_NO_MEMORY; or PN_OPEN if
 * `visit` or the effort ends it, or a number grows too large. */
pn_outcome pn_enumerate_region(const pn_region *region, pn_point_search *search);

#endif
