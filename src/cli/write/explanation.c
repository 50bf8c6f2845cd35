/* With V the answer's value, a scenario's loss is V - its value, or the reverse when minimising. If
 * it is not settled, its bound gives the least loss and the best selection found gives the most. */
#include "cli/write/explanation.h"

#include <stdlib.h>

explainer explainer_new(const answer *a) {
    const pannier_explanation *scenarios = a->result->explanation;
    total_text room;
    return (explainer){.answer = a,
                       .scenarios = scenarios,
                       .copies = scenarios ? answer_copies(a) : NULL,
                       .value = scenarios ? g_strdup(answer_value(a, 0, &room)) : NULL};
}

void explainer_clear(explainer *e) {
    g_free(e->copies);
    g_free(e->value);
}

static bool minimizes(const explainer *e) { return e->answer->in->rules.flags & PANNIER_MINIMIZE; }

static bool has_bound(const pannier_scenario *s) {
    return s->status != PANNIER_INFEASIBLE && s->status != PANNIER_FAILED;
}

/* Where the library had to round, the value is added up from the file's own numbers. */
static const char *found_value(const explainer *e, const pannier_scenario *s, total_text *room) {
    if (!s->unit.rounded || (!s->changes && s->change_count > 0))
        return numeral_write(room->text, s->value, s->unit.exponent);
    exact_sum sum = exact_sum_begin();
    exact_sum_add_written(&sum, e->value, 1);
    for (const pannier_change *c = s->changes; c && c < s->changes + s->change_count; c++)
        exact_sum_add(&sum, instance_value(e->answer->in, c->item), c->count - e->copies[c->item]);
    return exact_sum_end(&sum, room);
}

const char *scenario_value(const explainer *e, const pannier_scenario *s, total_text *room) {
    return s->status == PANNIER_OPTIMAL ? found_value(e, s, room)
           : has_bound(s)               ? numeral_write(room->text, s->bound, s->unit.exponent)
                                        : NULL;
}

figure scenario_value_figure(const explainer *e, const pannier_scenario *s) {
    total_text room;
    const char *value = scenario_value(e, s, &room);
    if (!value)
        return (figure){.text = g_strdup(s->status == PANNIER_FAILED ? "too large" : "impossible")};
    if (s->status == PANNIER_OPTIMAL)
        return (figure){.text = g_strdup(value), .is_number = true};
    return (figure){.text = g_strconcat(minimizes(e) ? "at least " : "at most ", value, NULL)};
}

typedef enum measure { LOSS = -1, GAIN = 1 } measure;

/* Writes a value's gain over the answer's, or its loss. */
static char *compare(const explainer *e, const char *value, measure what) {
    total_text room;
    exact_sum sum = exact_sum_begin();
    int sign = minimizes(e) ? -what : what;
    exact_sum_add_written(&sum, value, sign);
    exact_sum_add_written(&sum, e->value, -sign);
    return g_strdup(exact_sum_end(&sum, &room));
}

static figure difference(const explainer *e, const pannier_scenario *s, measure what) {
    total_text room;
    if (!has_bound(s))
        return (figure){.text = g_strdup("")};
    g_autofree char *proved = compare(e, scenario_value(e, s, &room), what);
    if (s->status == PANNIER_OPTIMAL)
        return (figure){.text = g_steal_pointer(&proved), .is_number = true};
    g_autofree char *found = s->found ? compare(e, found_value(e, s, &room), what) : NULL;
    const char *least = what == LOSS ? proved : found;
    const char *most = what == LOSS ? found : proved;
    if (least && (*least == '-' || strcmp(least, "0") == 0))
        least = NULL;
    return (figure){.text = least && most ? g_strdup_printf("between %s and %s", least, most)
                            : least       ? g_strconcat("at least ", least, NULL)
                            : most        ? g_strconcat("at most ", most, NULL)
                                          : g_strdup("")};
}

figure scenario_loss(const explainer *e, const pannier_scenario *s) {
    return difference(e, s, LOSS);
}
figure scenario_gain(const explainer *e, const pannier_scenario *s) {
    return difference(e, s, GAIN);
}

bool scenario_improves(const explainer *e, const pannier_scenario *s) {
    total_text room;
    g_autofree char *loss = s->found ? compare(e, found_value(e, s, &room), LOSS) : NULL;
    return loss && *loss == '-';
}

/* Lists the items whose copies fall if the sign is -1, or rise if it is 1, as "A, 2 of B and C". */
static char *list_changed(const explainer *e, const pannier_scenario *s, size_t reversed, int sign,
                          size_t most) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    size_t count = 0;
    for (size_t k = 0; k < s->change_count; k++) {
        pannier_change c = s->changes[k];
        int64_t copies = sign * (c.count - e->copies[c.item]);
        item_label room;
        if (c.item == reversed || copies <= 0 || count++ >= most)
            continue;
        const char *name = answer_item_noun(e->answer, c.item, &room);
        g_ptr_array_add(names, MAX(c.count, e->copies[c.item]) > 1
                                   ? g_strdup_printf("%" G_GINT64_FORMAT " of %.200s", copies, name)
                                   : g_strndup(name, LONGEST_REPEATED_NAME));
    }
    if (count > most)
        g_ptr_array_add(names, g_strdup_printf("%zu more", count - most));
    return list_with_and(names);
}

char *scenario_changes(const explainer *e, const pannier_scenario *s, size_t reversed,
                       size_t most) {
    if (!s->found)
        return g_strdup("");
    if (!s->changes && s->change_count > 0)
        return g_strdup_printf("%zu items change", s->change_count);
    bool taking = reversed != SIZE_MAX && e->copies[reversed] == 0;
    g_autofree char *dropped = list_changed(e, s, reversed, -1, most);
    g_autofree char *added = list_changed(e, s, reversed, 1, most);
    GString *text = g_string_new(NULL);
    for (size_t k = 0; taking && k < s->change_count; k++)
        if (s->changes[k].item == reversed && s->changes[k].count > 1)
            g_string_printf(text, "take %" G_GINT64_FORMAT " of it", s->changes[k].count);
    if (*dropped)
        g_string_append_printf(text, "%sdrop %s%s", text->len > 0 ? "; " : "", dropped,
                               taking ? " to make room" : "");
    if (*added)
        g_string_append_printf(text, "%sadd %s", text->len > 0 ? "; " : "", added);
    if (text->len == 0)
        g_string_append(text, reversed == SIZE_MAX ? "no change" : "nothing else changes");
    return g_string_free(text, false);
}

typedef struct ranked_item {
    enum { FOUND, OPEN, FORBIDDEN } tier;
    long double loss; /* up to a constant */
    size_t item;
} ranked_item;

static int compare_ranked(const void *first, const void *second) {
    const ranked_item *a = first;
    const ranked_item *b = second;
    if (a->tier != b->tier)
        return a->tier < b->tier ? -1 : 1;
    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

size_t *explainer_order(const explainer *e) {
    size_t n = instance_size(e->answer->in);
    g_autofree ranked_item *ranked = g_new(ranked_item, n + 1);
    for (size_t i = 0; i < n; i++) {
        const pannier_scenario *s = &e->scenarios->reversed[i];
        pannier_decimal value = {.digits = s->found       ? s->value
                                           : has_bound(s) ? s->bound
                                                          : 0,
                                 .exponent = s->unit.exponent};
        ranked[i] = (ranked_item){.tier = s->found                          ? FOUND
                                          : s->status == PANNIER_INFEASIBLE ? FORBIDDEN
                                                                            : OPEN,
                                  .loss = numeral_to_long_double(value) * (minimizes(e) ? 1 : -1),
                                  .item = i};
    }
    qsort(ranked, n, sizeof *ranked, compare_ranked);
    size_t *order = g_new(size_t, n);
    for (size_t i = 0; i < n; i++)
        order[i] = ranked[i].item;
    return order;
}

pannier_decimal relaxed_capacity(const answer *a, const pannier_relaxation *relaxed) {
    return instance_weights(a->in, relaxed->which)->wide
               ? relaxed->capacity.decimal
               : (pannier_decimal){.digits = relaxed->capacity.whole};
}

const char *explainer_caveat(const explainer *e) {
    static const char *const caveats[] = {
        [PANNIER_GAP_LIMIT] = "Some figures are only bounds, within the gap or the rounding.",
        [PANNIER_TIME_LIMIT] =
            "The time limit stopped the explanation, so some figures are only bounds.",
        [PANNIER_MEMORY_LIMIT] =
            "The memory limit stopped the explanation, so some figures are only bounds.",
        [PANNIER_INTERRUPTED] = "The explanation was interrupted, so some figures are only bounds.",
        [PANNIER_FAILED] = "Some totals are too large to work out.",
        [PANNIER_INFEASIBLE] = NULL};
    return caveats[e->scenarios->status];
}
