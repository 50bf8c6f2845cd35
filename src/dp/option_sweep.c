/* The loop over the stages, as a series whose long steps have tasks. */
#include "dp/option_sweep.h"

#include "dp/option_step.h"
#include "runtime/series.h"

typedef struct sweep {
    pn_option_row *row;
    const pn_option_completion *completions;
    uint32_t omitted;
    size_t stages; /* that the row has taken */
    bool failed;
} sweep;

static bool has_next_stage(const sweep *own) {
    return own->stages < own->row->order->stage_count && own->row->list.length > 0;
}

static double work_of_next_stage(const void *context) {
    const sweep *own = context;
    return has_next_stage(own) ? pn_work_of_step(own->row, &own->row->order->stages[own->stages])
                               : 0;
}

/* Such a row hardly shrinks, and each stage reads and writes all of it. */
static bool will_be_overworked(const sweep *own) {
    double stages_left = (double)(own->row->order->stage_count - own->stages);
    return pn_is_overworked(
        own->row, stages_left * (pn_tuning.step_work + 2 * (double)own->row->list.length));
}

static bool take_next_stage(void *context) {
    sweep *own = context;
    pn_option_row *row = own->row;
    if (!has_next_stage(own))
        return false;
    const pn_stage *stage = &row->order->stages[own->stages++];
    if (row->order->options[stage->from].flip->assignment.group == own->omitted)
        return true;
    pn_option_completion after =
        own->completions ? own->completions[own->stages] : pn_no_further_flip();
    own->failed = pn_stopped(row->order->run) || will_be_overworked(own) ||
                  !pn_option_row_step(row, stage, &after);
    if (!own->failed && row->parents)
        pn_parents_collect(row->parents, &row->list);
    return !own->failed;
}

static const pn_series STAGES = {.work_ahead = work_of_next_stage, .step = take_next_stage};

bool pn_sweep_options(pn_option_row *row, const pn_option_completion *completions,
                      uint32_t omitted) {
    sweep own = {.row = row, .completions = completions, .omitted = omitted};
    if (!pn_option_row_begin(row))
        return false;
    pn_run_series(row->order->run, &STAGES, &own);
    return !own.failed;
}
