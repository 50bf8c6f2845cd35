/* The memory of regions, and the polls of their search. */
#include "lattice/region.h"

#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <string.h>

bool pn_may_go_on(pn_effort *effort) {
    if (effort->work - effort->polled >= pn_tuning.poll_states) {
        effort->polled = effort->work;
        return !pn_stopped(effort->run) && effort->work < effort->limit;
    }
    return !effort->run->halted && effort->work < effort->limit;
}

static size_t basis_bytes(const pn_region *region) {
    return region->dimension * region->rows * sizeof *region->basis;
}

/* The basis follows the region in one block. */
pn_region *pn_copy_region(pn_run *run, const pn_region *region) {
    assert(region->dimension <= PN_MOST_DIMENSION && region->rows <= PN_MOST_REGION_ROWS);
    pn_region *copy = pn_alloc(run, 1, sizeof *region + basis_bytes(region));
    if (!copy)
        return NULL;
    *copy = *region;
    copy->basis = (int64_t *)(copy + 1);
    if (region->basis)
        memcpy(copy->basis, region->basis, basis_bytes(region));
    return copy;
}

void pn_free_region(pn_run *run, pn_region *region) {
    if (region)
        pn_free(run, region, 1, sizeof *region + basis_bytes(region));
}
