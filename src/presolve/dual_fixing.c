/* Counts locks, and fixes the variables that have none in their better direction. */
#include "presolve/dual_fixing.h"

#include "runtime/stats.h"

/* A side with no limit has a room near PN_NO_LIMIT. */
pn_locks pn_locks_of(const pn_domain *domain, size_t variable, int direction) {
    pn_entries entries = pn_variable_entries(domain->program, variable);
    pn_locks locks = {0};
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        int side = (entry->amount > 0) == (direction > 0) ? PN_ABOVE : PN_BELOW;
        if (domain->rooms[entry->index][side] < PN_NO_LIMIT / 2)
            locks = (pn_locks){.count = locks.count + 1, .last = *entry};
    }
    return locks;
}

void pn_fix_unlocked(pn_domain *domain) {
    const pn_program *program = domain->program;
    size_t changes = domain->trail_length;
    for (size_t j = 0; j < program->n && pn_uses(PN_DUAL_FIXING); j++) {
        if (pn_is_fixed(domain, j))
            continue;
        if (program->values[j] <= 0 && pn_locks_of(domain, j, -1).count == 0)
            pn_keep_near(domain, j, PN_BELOW, 0);
        else if (program->values[j] >= 0 && pn_locks_of(domain, j, 1).count == 0)
            pn_keep_near(domain, j, PN_ABOVE, 0);
    }
    pn_tally_for(program->model->run, PN_DUAL_FIXING, PN_FIXED, domain->trail_length - changes);
}
