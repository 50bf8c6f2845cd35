/* Applies --group, --require and --exclude, each of which may be given many times. */
#include "cli/sheet/row_rules.h"

#include "cli/text/failure.h"
#include "cli/text/labels.h"

enum { LISTED_VALUES = 12 };

row_rules row_rules_begin(const settings *s, instance *in, bool folded) {
    static const rule_id by_column[] = {RULE_GROUPS, RULE_REQUIRED, RULE_EXCLUDED};
    GArray *all = g_array_new(false, false, sizeof(row_rule));
    for (size_t i = 0; i < G_N_ELEMENTS(by_column); i++) {
        for (char **given = s->rule_arguments[by_column[i]]; given && *given; given++) {
            row_rule rule = {.id = by_column[i],
                             .given = *given,
                             .column = NO_COLUMN,
                             .others = g_ptr_array_new_with_free_func(g_free)};
            g_array_append_val(all, rule);
        }
    }
    if (s->rule_arguments[RULE_GROUPS])
        in->groups = groups_new(folded);
    size_t count = all->len;
    return (row_rules){
        .in = in, .folded = folded, .count = count, .at = (row_rule *)g_array_free(all, false)};
}

void row_rules_end(row_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        g_free(rules->at[i].value);
        g_ptr_array_unref(rules->at[i].others);
    }
    g_free(rules->at);
    *rules = (row_rules){0};
}

/* Returns a cell in the form that is compared. 2.0 equals 2, as pandas writes that in a column with
 * gaps. */
static char *comparable(const row_rules *rules, slice cell) {
    char *text = rules->folded ? label_fold(cell) : label_trim(cell);
    char *point = text + strspn(text, "-0123456789");
    if (rules->folded && point > text && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    return text;
}

void row_rule_bind(const row_rules *rules, row_rule *rule, size_t column_number, const char *title,
                   size_t length) {
    instance *in = rules->in;
    rule->column = column_number;
    rule->title = g_string_chunk_insert(in->strings, title);
    g_free(rule->value);
    rule->value =
        rule->given[length] ? comparable(rules, slice_of(rule->given + length + 1)) : NULL;
    if (rule->id == RULE_GROUPS)
        in->group_title = rule == rules->at ? rule->title : "group";
}

static bool matches(const row_rules *rules, row_rule *rule, slice cell) {
    g_autofree char *text = comparable(rules, cell);
    bool same = strcmp(text, rule->value) == 0 ||
                (rules->folded && !*rule->value && label_is_placeholder(text));
    rule->matched |= same;
    if (!rule->matched && cell.length > 0 && rule->others->len <= LISTED_VALUES) {
        g_autofree char *shown = g_strdup_printf("'%.*s'", EXCERPT(cell.at, cell.length));
        if (!g_ptr_array_find_with_equal_func(rule->others, shown, g_str_equal, NULL))
            g_ptr_array_add(rule->others, g_steal_pointer(&shown));
    }
    return same;
}

row_marks row_rules_mark(row_rules *rules, const row *r) {
    row_marks marks = {0};
    for (size_t i = 0; i < rules->count; i++) {
        row_rule *rule = &rules->at[i];
        slice cell = row_cell(r, rule->column);
        bool marked = false;
        if (rule->id == RULE_GROUPS)
            continue;
        if (rule->value)
            marked = matches(rules, rule, cell);
        else if (cell.length > 0 && !read_mark(cell, &marked))
            marks.unread = marks.unread ? marks.unread : rule;
        *(rule->id == RULE_REQUIRED ? &marks.required : &marks.excluded) |= marked;
    }
    return marks;
}

static bool refuse_mark(const row_rule *rule, const row *r, GError **error) {
    slice cell = row_cell(r, rule->column);
    return fail_at(error, r->line,
                   "'%.*s' under '%s' is not a mark; write yes, y, true, 1 or x, or else no, n, "
                   "false, 0 or nothing; for the rows with that cell, say --%s '%s=%.*s'",
                   EXCERPT(cell.at, cell.length), rule->title, RULE_TABLE[rule->id].option,
                   rule->given, EXCERPT(cell.at, cell.length));
}

bool row_rules_apply(const row_rules *rules, const row *r, row_marks marks, instance_item *item,
                     GError **error) {
    const row_rule *grouping = NULL;
    item->required = marks.required;
    item->excluded = marks.excluded;
    item->grouped = rules->count > 0 && rules->at->id == RULE_GROUPS;
    item->group = NO_GROUP;
    for (size_t i = 0; i < rules->count && rules->at[i].id == RULE_GROUPS; i++) {
        const row_rule *rule = &rules->at[i];
        if (grouping && g_strcmp0(grouping->title, rule->title) == 0)
            continue;
        int64_t group = groups_find(rules->in->groups, rule->column, row_cell(r, rule->column));
        if (group != NO_GROUP && grouping)
            return fail_at(error, r->line,
                           "this item has a group under both '%s' and '%s', and groups cannot "
                           "overlap; give --group one of those columns",
                           grouping->title, rule->title);
        grouping = group != NO_GROUP ? rule : grouping;
        item->group = group != NO_GROUP ? group : item->group;
    }
    return !marks.unread || refuse_mark(marks.unread, r, error);
}

bool row_rules_check(const row_rules *rules, GError **error) {
    for (size_t i = 0; i < rules->count; i++) {
        const row_rule *rule = &rules->at[i];
        if (!rule->value || rule->matched)
            continue;
        g_autofree char *others = list_in_words(rule->others, LISTED_VALUES);
        g_autofree char *message = g_strdup_printf(
            "--%s %s: no row has that under '%s', which has %s", RULE_TABLE[rule->id].option,
            rule->given, rule->title, *others ? others : "nothing");
        if (rule->id == RULE_REQUIRED)
            return fail(error, "%s", message);
        instance_note(rules->in, "%s", message);
    }
    return true;
}

void row_rules_describe(const row_rules *rules, GPtrArray *phrases) {
    for (size_t i = 0; i < rules->count; i++) {
        const row_rule *rule = &rules->at[i];
        g_autofree char *phrase =
            g_strdup_printf("%s from '%.60s'", RULE_TABLE[rule->id].option, rule->title);
        if (rule->title && !g_ptr_array_find_with_equal_func(phrases, phrase, g_str_equal, NULL))
            g_ptr_array_add(phrases, g_steal_pointer(&phrase));
    }
}
