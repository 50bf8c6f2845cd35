/* Lists the rules kind by kind, each with its total over the best selection and its limits. */
#include "cli/write/summary_rules.h"

#include "cli/write/rule_names.h"
#include "cli/write/rule_totals.h"
#include "cli/write/summary_table.h"

enum { MOST_OF_A_KIND = 10000, RATIO_DIGITS = 4 };

typedef struct rule_table {
    row_builder *rows;
    const answer *answer;
    const int64_t *copies; /* NULL for a frontier */
    size_t listed, unlisted;
} rule_table;

/* A rule's figures. Any may be NULL. */
typedef struct rule_use {
    const char *total, *min, *max, *remark;
} rule_use;

static void add_line(rule_table *t, const char *name, rule_use use) {
    if (t->listed++ == 0) {
        summary_heading(t->rows, "Rules");
        summary_titles(t->rows, (const char *[]){"rule", "total", "min", "max", "remark"});
    }
    summary_add(t->rows, (summary_line){.name = name,
                                        .figures = {figure_of(t->copies ? use.total : NULL),
                                                    figure_of(use.min), figure_of(use.max)},
                                        .remark = t->copies ? use.remark : NULL});
}

static void add_rule(rule_table *t, pannier_rule_kind kind, size_t index, rule_use use) {
    g_autofree char *name =
        rule_in_words(t->answer, (pannier_rule){.kind = kind, .index = (int64_t)index});
    add_line(t, name, use);
}

/* Returns how many of so many rules are listed, and counts the others. */
static size_t take_room(rule_table *t, size_t count) {
    t->unlisted += count - MIN(count, MOST_OF_A_KIND);
    return MIN(count, MOST_OF_A_KIND);
}

static const char *written(char room[NUMERAL_BYTES], pannier_decimal number) {
    return numeral_write(room, number.digits, number.exponent);
}

static void add_limits_on_totals(rule_table *t) {
    const answer *a = t->answer;
    const rule_set *rules = &a->in->rules;
    total_text rooms[2];
    char limit[NUMERAL_BYTES];
    exact_sum taken = exact_sum_begin();
    for (size_t k = 0; t->copies && k < a->result->item_count; k++)
        exact_sum_add(&taken, (pannier_decimal){.digits = 1}, t->copies[a->result->items[k]]);
    const char *count = exact_sum_end(&taken, &rooms[0]);
    const char *weight = t->copies ? answer_use(a, 0, &rooms[1]) : NULL;
    if (rules->flags & PANNIER_EXACT)
        add_rule(t, PANNIER_RULE_EXACT, 0,
                 (rule_use){.total = weight, .min = written(limit, a->in->capacity), .max = limit});
    if (rules->flags & PANNIER_MIN_WEIGHT)
        add_rule(t, PANNIER_RULE_MIN_WEIGHT, 0,
                 (rule_use){.total = weight, .min = written(limit, rules->min_weight)});
    if (rules->min_items > 0)
        add_rule(t, PANNIER_RULE_MIN_ITEMS, 0,
                 (rule_use){.total = count, .min = numeral_write(limit, rules->min_items, 0)});
    if (rules->flags & PANNIER_MAX_ITEMS)
        add_rule(t, PANNIER_RULE_MAX_ITEMS, 0,
                 (rule_use){.total = count, .max = numeral_write(limit, rules->max_items, 0)});
    if (rules->flags & PANNIER_CUTOFF)
        add_rule(t, PANNIER_RULE_CUTOFF, 0,
                 (rule_use){.total = t->copies ? answer_value(a, 0, &rooms[1]) : NULL});
}

static char *in_its_unit(const rule_cursor *rule, const char *number) {
    return number ? g_strconcat(number, rule->quota && rule->quota->percent ? "%" : "", NULL)
                  : NULL;
}

static void add_constraints(rule_table *t) {
    rule_cursor rule = rule_cursor_begin(t->answer);
    for (size_t k = 0; rule_cursor_next(&rule); k++) {
        total_text room;
        t->unlisted += k >= MOST_OF_A_KIND;
        if (k >= MOST_OF_A_KIND)
            continue;
        g_autofree char *total =
            t->copies ? in_its_unit(&rule, rule_cursor_total(&rule, RATIO_DIGITS, &room)) : NULL;
        g_autofree char *min =
            in_its_unit(&rule, rule.flags & PANNIER_MIN ? written(room.text, rule.min) : NULL);
        g_autofree char *max =
            in_its_unit(&rule, rule.flags & PANNIER_MAX ? written(room.text, rule.max) : NULL);
        add_line(
            t, rule.quota ? rule.quota->subject : rule.name,
            (rule_use){
                .total = total, .min = min, .max = max, .remark = rule.binding ? "binds" : NULL});
    }
    rule_cursor_end(&rule);
}

/* A group's remark is the item that it takes. A group that is restated as constraints is empty. */
static void add_groups(rule_table *t) {
    const instance *in = t->answer->in;
    typedef struct {
        bool has_items, has_choice;
        size_t choice;
    } group_use;
    group_use *uses = g_new0(group_use, in->groups->labels->len + 1);
    for (size_t i = 0; i < instance_size(in); i++) {
        int64_t group = g_array_index(in->groups->of_items, int64_t, i);
        if (group != NO_GROUP && t->copies && t->copies[i] > 0)
            uses[group] = (group_use){.has_choice = true, .choice = i};
        if (group != NO_GROUP)
            uses[group].has_items = true;
    }
    for (size_t group = 0, count = take_room(t, in->groups->labels->len); group < count; group++) {
        item_label room;
        group_use own = uses[group];
        if (own.has_items)
            add_rule(t, PANNIER_RULE_GROUP, group,
                     (rule_use){.total = own.has_choice ? "1" : "0",
                                .min = in->rules.flags & PANNIER_ONE_PER_GROUP ? "1" : NULL,
                                .max = "1",
                                .remark = own.has_choice
                                              ? answer_item_noun(t->answer, own.choice, &room)
                                              : NULL});
    }
    g_free(uses);
}

static void add_marked_items(rule_table *t, pannier_rule_kind kind, const GArray *items) {
    for (size_t k = 0, count = take_room(t, items->len); k < count; k++)
        add_rule(t, kind, k,
                 (rule_use){.remark = kind == PANNIER_RULE_REQUIRED ? "chosen" : "left out"});
}

static char *describe_pair(const rule_table *t, pannier_pair pair) {
    bool first = t->copies[pair.first] > 0;
    item_label room;
    if (first == (t->copies[pair.second] > 0))
        return g_strdup(first ? "both are chosen" : "neither is chosen");
    return g_strdup_printf("only %s is chosen",
                           answer_item_noun(t->answer, first ? pair.first : pair.second, &room));
}

/* The conflicts that stand for one group are listed once, as that group. */
static void add_pairs(rule_table *t, pannier_rule_kind kind, const GArray *pairs) {
    const char *last_group = NULL;
    for (size_t k = 0, count = take_room(t, pairs->len); k < count; k++) {
        const char *group = linear_whole_rule(&t->answer->in->linear,
                                              (pannier_rule){.kind = kind, .index = (int64_t)k});
        g_autofree char *remark =
            t->copies && !group ? describe_pair(t, g_array_index(pairs, pannier_pair, k)) : NULL;
        if (!group || group != last_group)
            add_rule(t, kind, k, (rule_use){.remark = group ? "at most one is chosen" : remark});
        last_group = group;
    }
}

void summary_add_rules(row_builder *b, const answer *a) {
    const instance *in = a->in;
    g_autofree int64_t *copies = a->result->selection_count > 0 ? answer_copies(a) : NULL;
    rule_table t = {.rows = b, .answer = a, .copies = copies};
    add_limits_on_totals(&t);
    add_constraints(&t);
    if (in->groups)
        add_groups(&t);
    add_marked_items(&t, PANNIER_RULE_REQUIRED, in->required);
    add_marked_items(&t, PANNIER_RULE_EXCLUDED, in->excluded);
    add_pairs(&t, PANNIER_RULE_NEED, in->linear.needs);
    add_pairs(&t, PANNIER_RULE_CONFLICT, in->linear.conflicts);
    g_autofree char *rest = g_strdup_printf("... and %zu more", t.unlisted);
    if (t.unlisted > 0)
        summary_note(b, NULL, rest);
}
