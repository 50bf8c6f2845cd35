/* The summary has what the table on the terminal has, but for the items themselves. */
#include "cli/write/summary_rows.h"

#include "cli/write/rule_names.h"
#include "cli/write/summary_rules.h"
#include "cli/write/summary_table.h"
#include "cli/write/wording.h"
#include "cli/xlsx/summary_sheet.h"

enum { MOST_LISTED = 10000 /* in each table */ };

static void note_the_rest(row_builder *b, size_t count, const char *where) {
    g_autofree char *rest = g_strdup_printf("... and %zu more; %s", count - MOST_LISTED, where);
    if (count > MOST_LISTED)
        summary_note(b, NULL, rest);
}

static char *describe_result(const answer *a) {
    if (a->result->point_count > 0)
        return g_strdup_printf("The frontier has %zu point%s.", a->result->point_count,
                               a->result->point_count == 1 ? "" : "s");
    return describe_verdict(a);
}

static void add_status(row_builder *b, const answer *a) {
    const instance *in = a->in;
    /* The workbook may be sent on, and the folder is of no use to its reader. */
    g_autofree char *name = in->name ? g_strdup(in->name) : g_path_get_basename(a->name);
    g_autofree char *result = describe_result(a);
    summary_heading(b, SUMMARY_HEADING);
    summary_note(b, "input", strcmp(name, "-") == 0 ? "standard input" : name);
    summary_note(b, "read as", in->reading);
    summary_note(b, "status", pannier_status_name(a->result->status));
    summary_note(b, "result", result);
    if (a->tie == TIE_FOUND || a->tie == TIE_NONE)
        summary_note(b, "ties",
                     a->tie == TIE_FOUND ? "Another match is as good."
                                         : "No other match is as good.");
    for (unsigned k = 0; k < MIN(in->notes->len, MOST_LISTED); k++)
        summary_note(b, "note", in->notes->pdata[k]);
}

/* NULL numbers count the items. With counts, one copy of each is no whole to compare with. */
static void add_total(row_builder *b, const instance *in, const number_column *numbers,
                      const char *name, const char *chosen) {
    summary_line line = {.name = name, .figures = {figure_of(chosen)}};
    total_text rooms[2];
    if (!numbers || column_length(&in->counts) == 0) {
        exact_sum all = exact_sum_begin();
        for (size_t i = 0; i < instance_size(in); i++)
            exact_sum_add(&all, numbers ? column_at(numbers, i) : (pannier_decimal){.digits = 1},
                          1);
        exact_sum rest = exact_sum_begin();
        exact_sum_add_written(&rest, exact_sum_end(&all, &rooms[1]), 1);
        exact_sum_add_written(&rest, chosen, -1);
        line.figures[1] = figure_of(exact_sum_end(&rest, &rooms[0]));
        line.figures[2] = figure_of(rooms[1].text);
    }
    summary_add(b, line);
}

static void add_totals(row_builder *b, const answer *a) {
    const instance *in = a->in;
    total_text room;
    summary_heading(b, "Totals");
    summary_titles(b, (const char *[]){"total", "selection", "left out", "all items", ""});
    add_total(b, in, NULL, "items", numeral_write(room.text, (int64_t)a->result->item_count, 0));
    if (!in->valueless && !in->filling)
        add_total(b, in, &in->values, in->titles[ROLE_VALUE], answer_value(a, 0, &room));
    for (size_t k = 0; !in->weightless && k <= in->more_count; k++)
        add_total(b, in, instance_weights(in, k), instance_weight_title(in, k),
                  answer_use(a, k, &room));
    if (!answer_attains_bound(a))
        summary_add(b, (summary_line){.name = "bound",
                                      .figures = {figure_of(answer_bound(a, &room))},
                                      .remark = "no selection is better"});
}

static void add_budgets(row_builder *b, const answer *a) {
    const instance *in = a->in;
    const pannier_result *r = a->result;
    if (!in->has_capacity && in->more_count == 0)
        return;
    summary_heading(b, "Budgets");
    summary_titles(b, (const char *[]){"budget", "capacity", "used", "unused", "remark"});
    for (size_t k = !in->has_capacity; k <= in->more_count; k++) {
        total_text rooms[3];
        pannier_decimal limit = instance_capacity(in, k);
        summary_add(
            b,
            (summary_line){
                .name = instance_weight_title(in, k),
                .figures = {figure_of(numeral_write(rooms[0].text, limit.digits, limit.exponent)),
                            figure_of(r->selection_count ? answer_use(a, k, &rooms[1]) : NULL),
                            figure_of(r->selection_count ? answer_unused(a, k, &rooms[2]) : NULL)},
                .remark = k < r->use_count && r->uses[k].binding ? "binds" : NULL});
    }
}

static void add_runners_up(row_builder *b, const answer *a) {
    const instance *in = a->in;
    const pannier_result *r = a->result;
    summary_heading(b, "Runners-up");
    summary_titles(b, (const char *[]){"column", in->titles[ROLE_VALUE],
                                       in->weightless ? "" : in->titles[ROLE_WEIGHT], "",
                                       "how it differs from the best"});
    for (size_t rank = 1; rank < r->selection_count && rank <= MOST_LISTED; rank++) {
        total_text rooms[2];
        g_autofree char *name = g_strdup_printf("chosen_%zu", rank + 1);
        g_autofree char *changes = describe_runner_up(a, r->others[rank - 1]);
        summary_add(
            b,
            (summary_line){
                .name = name,
                .figures = {figure_of(answer_value(a, rank, &rooms[0])),
                            figure_of(in->weightless ? NULL : answer_weight(a, rank, &rooms[1]))},
                .remark = changes});
    }
    note_the_rest(b, r->selection_count - 1, "the first sheet has all");
}

static void add_relaxed(row_builder *b, const explainer *e) {
    const instance *in = e->answer->in;
    summary_heading(b, "What more budget buys");
    summary_titles(
        b, (const char *[]){"budget", "capacity", in->filling ? "filled" : in->titles[ROLE_VALUE],
                            in->rules.flags & PANNIER_MINIMIZE ? "saving" : "gain", "how"});
    for (size_t k = 0; k < e->scenarios->relaxed_count; k++) {
        const pannier_relaxation *own = &e->scenarios->relaxed[k];
        pannier_decimal limit = relaxed_capacity(e->answer, own);
        char room[NUMERAL_BYTES];
        g_autofree char *name =
            g_strdup_printf("%s, %d%% more", instance_weight_title(in, own->which), own->percent);
        g_auto(figure) value = scenario_value_figure(e, &own->best);
        g_auto(figure) gain = scenario_gain(e, &own->best);
        g_autofree char *changes = scenario_changes(e, &own->best, SIZE_MAX, CHANGES_IN_A_CELL);
        summary_add(b, (summary_line){
                           .name = name,
                           .figures = {figure_of(numeral_write(room, limit.digits, limit.exponent)),
                                       value, gain},
                           .remark = changes});
    }
}

static void add_closest_calls(row_builder *b, const explainer *e) {
    const instance *in = e->answer->in;
    g_autofree size_t *order = explainer_order(e);
    summary_heading(b, "Closest calls");
    summary_note(b, NULL,
                 "The best that can be done if one decision is reversed. Chosen items are shaded.");
    summary_titles(b,
                   (const char *[]){"item", "if it were", in->titles[ROLE_VALUE], "loss", "how"});
    for (size_t k = 0; k < MIN(instance_size(in), MOST_LISTED); k++) {
        const pannier_scenario *s = &e->scenarios->reversed[order[k]];
        bool chosen = e->copies[order[k]] > 0;
        item_label room;
        g_auto(figure) value = scenario_value_figure(e, s);
        g_auto(figure) loss = scenario_loss(e, s);
        g_autofree char *changes = scenario_changes(e, s, order[k], CHANGES_IN_A_CELL);
        summary_add(
            b, (summary_line){.name = answer_item_noun(e->answer, order[k], &room),
                              .figures = {{.text = chosen ? "left out" : "taken"}, value, loss},
                              .remark = changes,
                              .chosen = chosen});
    }
    note_the_rest(b, instance_size(in), "the first sheet has all");
}

bool summary_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                  GError **error) {
    g_auto(row_builder) b = row_builder_new(visit, context, error);
    g_auto(explainer) e = explainer_new(a);
    (void)from;
    add_status(&b, a);
    if (e.scenarios && explainer_caveat(&e))
        summary_note(&b, "explanation", explainer_caveat(&e));
    if (a->result->selection_count > 0)
        add_totals(&b, a);
    add_budgets(&b, a);
    summary_add_rules(&b, a);
    if (a->result->selection_count > 1)
        add_runners_up(&b, a);
    if (e.scenarios && e.scenarios->relaxed_count > 0)
        add_relaxed(&b, &e);
    if (e.scenarios)
        add_closest_calls(&b, &e);
    return !*error;
}
