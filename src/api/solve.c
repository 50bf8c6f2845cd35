#include "api/call.h"
#include "api/frugal.h"
#include "api/result.h"
#include "problem/pieces.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/frontier.h"
#include "search/search.h"

/* Splits the items into 0/1 pieces, numbered in the input's order. Needs one place to spare. */
static void load(const pn_model *model, pn_item *items) {
    uint32_t id = 0;
    if (pn_model_is_direct(model)) {
        const int64_t *weights = model->weights.whole;
        const int64_t *values = model->values.whole;
        for (size_t n = model->n; id < n; id++)
            items[id] = (pn_item){weights[id], values[id], id};
        return;
    }
    for (size_t i = 0; i < model->n; i++) {
        pn_entry entry = pn_model_entry(model, i);
        if (entry.copies <= 1) {
            items[id] = (pn_item){entry.weight, entry.value, id};
            id += entry.copies & (entry.weight > 0);
            continue;
        }
        for (size_t j = 0; entry.weight > 0 && j < pn_piece_count(entry.copies); j++, id++) {
            int64_t copies = pn_piece(entry.copies, j);
            items[id] = (pn_item){entry.weight * copies, entry.value * copies, id};
        }
    }
}

static int64_t copies_taken(pn_entry entry, const uint8_t **flags) {
    if (entry.weight == 0)
        return entry.copies;
    int64_t copies = 0;
    for (size_t j = 0; j < pn_piece_count(entry.copies); j++)
        copies += *(*flags)++ * pn_piece(entry.copies, j);
    return copies;
}

/* The way back from the pieces' flags to the caller's items. */
static pannier_result *restore(const pn_model *model, const uint8_t *flags) {
    size_t room = model->freebies + 1;
    for (size_t id = 0; id < model->pieces; id++)
        room += flags[id];
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(room, model->counts, &items, &counts);
    if (!result)
        return NULL;
    size_t count = 0;
    if (pn_model_is_direct(model)) {
        for (size_t i = 0, n = model->n; i < n; count += flags[i++])
            items[count] = i;
    } else {
        for (size_t i = 0; i < model->n; i++) {
            int64_t copies = copies_taken(pn_model_entry(model, i), &flags);
            items[count] = i;
            if (counts)
                counts[count] = copies;
            count += copies > 0;
        }
    }
    result->item_count = count;
    return result;
}

static pn_subproblem whole(pn_run *run, const pn_model *model, pn_item *items) {
    load(model, items);
    return (pn_subproblem){run,
                           items,
                           model->pieces,
                           pn_total_of(items, model->pieces),
                           model->capacity,
                           .fixed_value = model->fixed_value,
                           .weight_unit = 1,
                           .value_unit = 1,
                           .ids = model->pieces};
}

static pannier_result *solve(pn_run *run, const pn_model *model) {
    size_t n = model->pieces;
    pn_incumbent incumbent;
    pn_item *items = NULL;
    pannier_result *result = NULL;
    int64_t value = 0;
    pn_outcome outcome = PN_NO_MEMORY;
    bool searched = pn_incumbent_begin(run, &incumbent, n, 0) && PN_NEW(run, items, n + 1);
    if (searched) {
        pn_subproblem sub = whole(run, model, items);
        incumbent.bound = sub.fixed_value + sub.total.value;
        incumbent.reported = true;
        outcome = pn_search(sub, &incumbent);
        value = incumbent.value;
    }
    PN_DELETE(run, items, n + 1);
    if (searched && (result = restore(model, incumbent.best)))
        result->bound = incumbent.bound;
    pn_incumbent_end(&incumbent);
    if (!searched)
        result = pn_solve_frugally(model, &value);
    if (!result)
        return pn_result_no_memory();
    result->status = result->bound == value  ? PANNIER_OPTIMAL
                     : outcome == PN_NONE    ? PANNIER_GAP_LIMIT
                     : outcome == PN_STOPPED ? (pannier_status)run->stop
                                             : PANNIER_MEMORY_LIMIT;
    return pn_result_verify(result, model, value);
}

static pannier_point *store_points(void *context, size_t count) {
    pannier_result *result = pn_result_new(count * sizeof(pannier_point));
    *(pannier_result **)context = result;
    if (!result)
        return NULL;
    result->point_count = count;
    result->points = (pannier_point *)(result + 1);
    return (pannier_point *)(result + 1);
}

static pannier_result *trace_frontier(pn_run *run, const pn_model *model) {
    pannier_result *result = NULL;
    pn_item *items = NULL;
    pn_outcome outcome = PN_NEW(run, items, model->pieces + 1)
                             ? pn_trace_frontier(whole(run, model, items), store_points, &result)
                             : PN_NO_MEMORY;
    PN_DELETE(run, items, model->pieces + 1);
    if (outcome == PN_FOUND) {
        const pannier_point *points = result->points;
        result->weight = points[result->point_count - 1].weight;
        result->value = result->bound = points[result->point_count - 1].value;
        result->real_weight = pn_to_real(result->weight, model->weight_unit);
        result->real_value = result->real_bound = pn_to_real(result->value, model->value_unit);
        return result;
    }
    pannier_result_free(result);
    if (!(result = pn_result_new(0)))
        return pn_result_no_memory();
    result->status = outcome == PN_STOPPED ? (pannier_status)run->stop : PANNIER_MEMORY_LIMIT;
    return result;
}

typedef pannier_result *answerer(pn_run *run, const pn_model *model);

static pannier_result *ask(const pannier_problem *given, const pn_call *call, answerer *answer) {
    pn_scratch scratch;
    pn_run run;
    pn_run_begin(&run, call, &scratch);
    pn_stats stats;
    if (call->options.stats)
        pn_stats_begin(&run, &stats);
    pannier_problem problem;
    pn_model model;
    pn_fault fault = pn_read_problem(given, &problem);
    if (fault.error == PANNIER_OK)
        fault = pn_model_read(&problem, &model);
    if (fault.error == PANNIER_OK)
        run.unit = model.value_unit;
    pannier_result *result = fault.error ? pn_result_failed(fault) : answer(&run, &model);
    pn_run_end(&run);
    if (result->error == PANNIER_OK)
        pn_result_describe(result, &model, &run);
    return result;
}

pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call) {
    return ask(given, call, solve);
}

typedef struct question {
    const pannier_problem *problem;
    answerer *answer;
    pannier_result *result;
} question;

static void answer_question(const pn_call *call, pn_fault fault, void *context) {
    question *q = context;
    q->result = fault.error ? pn_result_failed(fault) : ask(q->problem, call, q->answer);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, solve};
    pn_make_call(options, answer_question, &q);
    return q.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, trace_frontier};
    pn_make_call(options, answer_question, &q);
    return q.result;
}
