/* Cuts a core's flips into binary variables. */
#include "tree/binaries.h"

#include "model/pieces.h"
#include "runtime/workspace.h"

/* Whether the flip's first count is itself one repeat away from the base, in amounts and in cost.
 */
static bool continues_base(const pn_core *core, const pn_flip *flip) {
    pn_assignment base = core->lagrangian->base[flip->assignment.group];
    return flip->repeats > 0 && flip->repeats < INT64_MAX &&
           (base.copies == 0 || base.item == flip->assignment.item) &&
           flip->assignment.copies == base.copies + flip->direction &&
           flip->cost == flip->unit_cost;
}

static void add_flip(pn_binaries *binaries, const pn_flip *flip) {
    bool headless = continues_base(binaries->core, flip);
    int64_t repeats = flip->repeats + headless;
    uint32_t head = headless ? PN_NOTHING : (uint32_t)binaries->count;
    if (!headless)
        binaries->list[binaries->count++] = (pn_binary){.flip = flip, .head = head};
    for (size_t i = pn_piece_count(repeats); i-- > 0;)
        binaries->list[binaries->count++] =
            (pn_binary){.flip = flip, .times = pn_piece(repeats, i), .head = head};
    assert(binaries->count <= binaries->room);
}

bool pn_list_binaries(const pn_core *core, int32_t gap, pn_binaries *binaries) {
    pn_run *run = core->model->run;
    *binaries = (pn_binaries){.core = core};
    for (size_t i = 0; i < core->count; i++)
        binaries->room += pn_piece_count(core->flips[i].repeats) + 1;
    if (binaries->room > INT32_MAX / 2 || !PN_NEW(run, binaries->list, binaries->room))
        return false;
    for (size_t i = 0, from = 0; i < core->count && !pn_stopped_at(run, i); i++) {
        const pn_flip *flip = &core->flips[i];
        if (flip->cost <= gap)
            add_flip(binaries, flip);
        if (i + 1 < core->count && flip[1].assignment.group == flip->assignment.group)
            continue;
        for (size_t k = from; k < binaries->count; k++) {
            binaries->list[k].group_from = (uint32_t)from;
            binaries->list[k].group_end = (uint32_t)binaries->count;
        }
        from = binaries->count;
    }
    return !run->halted;
}

void pn_binaries_end(pn_binaries *binaries) {
    PN_DELETE(binaries->core->model->run, binaries->list, binaries->room);
}
