/* Prints an explanation for people: the closest calls in words, and what more budget buys. */
#include "cli/text/failure.h"
#include "cli/write/explanation.h"
#include "cli/write/print.h"
#include "cli/write/table.h"

#include <stdio.h>

/* A list of up to LONGEST_LIST items is shown whole, and of a longer one only the start. */
enum { LONGEST_LIST = 15, LISTED_OF_A_LONG_LIST = 10, NAMED_CHANGES = 6 };

static void print_safely(const char *before, const char *text) {
    g_autofree char *safe = printable(text);
    printf("%s%s\n", before, safe);
}

/* Completes "Taking X would ...". */
static char *describe_effect(const explainer *e, const pannier_scenario *s) {
    bool minimizing = e->answer->in->rules.flags & PANNIER_MINIMIZE;
    bool improves = scenario_improves(e, s);
    g_auto(figure) amount = (improves ? scenario_gain : scenario_loss)(e, s);
    if (improves)
        return g_strconcat(minimizing ? "save " : "gain ", amount.text, NULL);
    if (strcmp(amount.text, "0") == 0)
        return g_strdup("be just as good");
    if (strcmp(amount.text, "at most 0") == 0)
        return g_strdup("be at least as good");
    return g_strconcat("cost ", amount.text, minimizing ? " more" : "",
                       s->found ? "" : ", if it can be done", NULL);
}

static void print_call(const explainer *e, size_t item) {
    const pannier_scenario *s = &e->scenarios->reversed[item];
    item_label room;
    g_autofree char *effect = describe_effect(e, s);
    g_autofree char *changes = scenario_changes(e, s, item, NAMED_CHANGES);
    g_autofree char *sentence = g_strdup_printf(
        "%s %.200s would %s%s%s.", e->copies[item] > 0 ? "Leaving out" : "Taking",
        answer_item_noun(e->answer, item, &room), effect, *changes ? ": " : "", changes);
    print_safely("  ", sentence);
}

static size_t listed_of(size_t count) {
    return count <= LONGEST_LIST ? count : LISTED_OF_A_LONG_LIST;
}

static void print_names(const explainer *e, const char *heading, const GArray *items) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    item_label room;
    for (size_t k = 0; k < listed_of(items->len); k++)
        g_ptr_array_add(
            names, g_strndup(answer_item_noun(e->answer, g_array_index(items, size_t, k), &room),
                             LONGEST_REPEATED_NAME));
    if (names->len < items->len)
        g_ptr_array_add(names, g_strdup_printf("%u more", items->len - names->len));
    g_autofree char *list = list_with_and(names);
    g_autofree char *sentence = g_strconcat(heading, list, ".", NULL);
    if (items->len > 0)
        print_safely("  ", sentence);
}

static bool has_known_effect(const explainer *e, const pannier_scenario *s) {
    if (s->found)
        return true;
    g_auto(figure) loss = scenario_loss(e, s);
    return *loss.text;
}

/* Prints the items that are chosen, or those that are left out. */
static void print_calls(const explainer *e, const size_t *order, bool chosen) {
    const instance *in = e->answer->in;
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) forbidden = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(size_t));
    for (size_t k = 0; k < instance_size(in); k++) {
        const pannier_scenario *s = &e->scenarios->reversed[order[k]];
        if ((e->copies[order[k]] > 0) == chosen)
            g_array_append_val(s->status == PANNIER_INFEASIBLE ? forbidden
                               : has_known_effect(e, s)        ? calls
                                                               : open,
                               order[k]);
    }
    if (calls->len + forbidden->len + open->len == 0)
        return;
    g_autofree char *heading =
        g_strdup_printf("Closest calls among the items %s, in %s:", chosen ? "chosen" : "left out",
                        in->titles[ROLE_VALUE]);
    print_safely("\n", heading);
    for (size_t k = 0; k < listed_of(calls->len); k++)
        print_call(e, g_array_index(calls, size_t, k));
    if (listed_of(calls->len) < calls->len)
        printf("  ... and %zu more; --output and --json have all\n",
               calls->len - listed_of(calls->len));
    print_names(e, chosen ? "Cannot be left out: " : "Cannot be taken: ", forbidden);
    print_names(e, "Not worked out: ", open);
}

static void relaxed_rows(table *t, const answer *a) {
    g_auto(explainer) e = explainer_new(a);
    put_words(t, "budget");
    put_title(t, "more");
    put_title(t, "capacity");
    put_title(t, a->in->filling ? "filled" : a->in->titles[ROLE_VALUE]);
    put_title(t, a->in->rules.flags & PANNIER_MINIMIZE ? "saving" : "gain");
    put_words(t, "how");
    end_row(t);
    for (size_t k = 0; k < e.scenarios->relaxed_count; k++, end_row(t)) {
        const pannier_relaxation *own = &e.scenarios->relaxed[k];
        pannier_decimal capacity = relaxed_capacity(a, own);
        g_autofree char *more = g_strdup_printf("%d%%", own->percent);
        g_auto(figure) value = scenario_value_figure(&e, &own->best);
        g_auto(figure) gain = scenario_gain(&e, &own->best);
        g_autofree char *changes = scenario_changes(&e, &own->best, SIZE_MAX, NAMED_CHANGES);
        put_words(t, instance_weight_title(a->in, own->which));
        put_title(t, more);
        put_number(t, capacity.digits, capacity.exponent);
        put_title(t, value.text);
        put_title(t, gain.text);
        put_words(t, changes);
    }
}

void print_explanation(const answer *a) {
    g_auto(explainer) e = explainer_new(a);
    if (!e.scenarios)
        return;
    g_autofree size_t *order = explainer_order(&e);
    print_calls(&e, order, false);
    print_calls(&e, order, true);
    if (e.scenarios->relaxed_count > 0) {
        printf("\nWhat more budget buys:\n");
        print_table(a, relaxed_rows);
    }
    if (explainer_caveat(&e))
        printf("\n%s\n", explainer_caveat(&e));
}
