/* Looks briefly for a runner-up that is as good as the best. */
#include "cli/command/tie.h"

#include "cli/command/solve.h"

/* The search takes at most this long, or as long as the first did if that is more. */
static const double LEAST_SECONDS = 0.25;

static tie_state compare_runner_up(const answer *best, const answer *ranked) {
    const pannier_result *r = ranked->result;
    total_text first;
    total_text second;
    if (r->error)
        return TIE_UNKNOWN;
    if (r->selection_count > 1 &&
        strcmp(answer_value(best, 0, &first), answer_value(ranked, 1, &second)) == 0)
        return TIE_FOUND;
    return r->status == PANNIER_OPTIMAL ? TIE_NONE : TIE_UNKNOWN;
}

/* Sets the cutoff one unit short of the optimum. A cutoff is strict, so only ties can pass it. */
static void cut_off_worse(rule_set *rules, const pannier_result *best) {
    int64_t cutoff;
    if (best->value_unit.rounded ||
        __builtin_add_overflow(best->value, rules->flags & PANNIER_MINIMIZE ? 1 : -1, &cutoff))
        return;
    rules->cutoff = (pannier_decimal){.digits = cutoff, .exponent = best->value_unit.exponent};
    rules->flags |= PANNIER_CUTOFF;
}

static tie_state search_for_tie(const answer *a, instance *in, const settings *s) {
    double spent = 1e-9 * (double)a->result->nanoseconds;
    settings brief = *s;
    brief.output = NULL;
    brief.options.gap = 0;
    brief.options.flags = PANNIER_NO_INFEASIBLE_RULES;
    brief.options.time_limit = MAX(LEAST_SECONDS, spent);
    if (s->options.time_limit > 0)
        brief.options.time_limit = MIN(brief.options.time_limit, s->options.time_limit - 2 * spent);
    if (brief.options.time_limit <= 0)
        return TIE_UNKNOWN;

    rule_set asked = in->rules;
    in->rules.best = 2;
    in->rules.differ_by = 0;
    cut_off_worse(&in->rules, a->result);
    pannier_result *two_best = solve_instance(in, &brief);
    tie_state tie = compare_runner_up(a, &(answer){.in = in, .result = two_best});
    in->rules = asked;
    pannier_result_free(two_best);
    return tie;
}

tie_state tie_check(const answer *a, instance *in, const settings *s) {
    const pannier_result *r = a->result;
    if (!(in->rules.flags & PANNIER_EXACT) || s->frontier || r->error ||
        r->status != PANNIER_OPTIMAL)
        return TIE_UNASKED;
    bool has_runner_up = in->rules.best > 1 && in->rules.differ_by == 0;
    return has_runner_up ? compare_runner_up(a, a) : search_for_tie(a, in, s);
}
