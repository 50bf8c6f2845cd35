/* Applies the options that look at cells, each of which may be given many times. */
#include "cli/sheet/row_rules.h"

#include "cli/text/failure.h"
#include "cli/text/labels.h"

enum { LISTED_VALUES = 12 };

static void add_rule(GArray *all, rule_id id, const char *given, kept_column *kept) {
    row_rule rule = {.id = id,
                     .given = given,
                     .column = NO_COLUMN,
                     .others = g_ptr_array_new_with_free_func(g_free),
                     .kept = kept};
    g_array_append_val(all, rule);
}

/* Adds a rule that keeps its cells, unless the option has named that column before. */
static kept_column *add_keeping_rule(GArray *all, kept_cells *kept, rule_id id, const char *given) {
    kept_column *column = kept_cells_find(kept, id, given);
    if (!column)
        add_rule(all, id, given, column = kept_cells_add_column(kept, id, given));
    return column;
}

static void add_stated_columns(GArray *all, kept_cells *kept, const statement *s) {
    const phrase *names[] = {&s->summed, &s->where, &s->per};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i]->text)
            add_keeping_rule(all, kept, RULE_CONSTRAINTS, names[i]->text)->summed |=
                names[i] == &s->summed;
}

row_rules row_rules_begin(const settings *s, instance *in, bool folded) {
    static const rule_id by_column[] = {RULE_GROUPS, RULE_REQUIRED, RULE_EXCLUDED, RULE_NEEDS,
                                        RULE_CONFLICTS};
    GArray *all = g_array_new(false, false, sizeof(row_rule));
    char **groups = s->rule_arguments[RULE_GROUPS];
    bool may_overlap = groups && groups[1];
    if (groups)
        in->groups = groups_new(folded);
    if (may_overlap || settings_linear_option(s))
        in->kept = kept_cells_new(folded);
    for (const rule_id *id = by_column; id < by_column + G_N_ELEMENTS(by_column); id++) {
        for (char **given = s->rule_arguments[*id]; given && *given; given++) {
            if (RULE_TABLE[*id].kind == KIND_PAIRS || (*id == RULE_GROUPS && may_overlap))
                add_keeping_rule(all, in->kept, *id, *given);
            else
                add_rule(all, *id, *given, NULL);
        }
    }
    for (size_t i = 0; i < settings_statement_count(s); i++)
        add_stated_columns(all, in->kept, s->statements->pdata[i]);
    size_t count = all->len;
    return (row_rules){.in = in,
                       .folded = folded,
                       .named = s->rule_arguments[RULE_NEEDS] || s->rule_arguments[RULE_CONFLICTS],
                       .count = count,
                       .at = (row_rule *)g_array_free(all, false)};
}

void row_rules_end(row_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        g_free(rules->at[i].value);
        g_ptr_array_unref(rules->at[i].others);
    }
    g_free(rules->at);
    *rules = (row_rules){0};
}

void row_rule_bind(const row_rules *rules, row_rule *rule, size_t column_number, const char *title,
                   size_t length) {
    instance *in = rules->in;
    rule->column = column_number;
    rule->title = g_string_chunk_insert(in->strings, title);
    g_free(rule->value);
    rule->value = rule->given[length]
                      ? label_comparable(slice_of(rule->given + length + 1), rules->folded)
                      : NULL;
    if (rule->kept) {
        rule->kept->column = column_number;
        rule->kept->title = rule->title;
    }
    if (rule->id == RULE_GROUPS)
        in->group_title = rule == rules->at ? rule->title : "group";
}

static bool matches(const row_rules *rules, row_rule *rule, slice cell) {
    g_autofree char *text = label_comparable(cell, rules->folded);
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
        if (!row_rule_marks(rule))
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

static void keep_cell(kept_column *kept, const row *r, size_t i) {
    slice_queue_add(&kept->cells, row_cell(r, i));
    if (!kept->summed)
        return;
    const cell_format *format = r->forms && i < r->count ? r->forms[i].format : NULL;
    *slice_queue_extend(&kept->stored, 1) = (char)(row_kind(r, i) == CELL_NUMBER);
    slice_queue_add(&kept->currencies, slice_of(format ? format->currency : ""));
}

static void keep_row(const row_rules *rules, const row *r, const instance_item *item) {
    kept_cells *kept = rules->in->kept;
    g_array_append_val(kept->lines, item->line);
    if (rules->named)
        slice_queue_add(&kept->names, item->name.at ? item->name : slice_of(""));
    for (size_t i = 0; i < rules->count; i++)
        if (rules->at[i].kept)
            keep_cell(rules->at[i].kept, r, rules->at[i].column);
}

/* An item gets the first group that it has. linear/overlaps.c deals with its others. */
bool row_rules_apply(const row_rules *rules, const row *r, row_marks marks, instance_item *item,
                     GError **error) {
    item->required = marks.required;
    item->excluded = marks.excluded;
    item->grouped = rules->count > 0 && rules->at->id == RULE_GROUPS;
    item->group = NO_GROUP;
    for (size_t i = 0;
         i < rules->count && rules->at[i].id == RULE_GROUPS && item->group == NO_GROUP; i++) {
        size_t column = rules->at[i].column;
        item->group = groups_find(rules->in->groups, column, row_cell(r, column));
    }
    if (rules->in->kept)
        keep_row(rules, r, item);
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
        if (!rule->title || rule->id == RULE_CONSTRAINTS) /* Those are listed with their totals. */
            continue;
        g_autofree char *words =
            g_strdup_printf("%s from '%.60s'", RULE_TABLE[rule->id].option, rule->title);
        if (!g_ptr_array_find_with_equal_func(phrases, words, g_str_equal, NULL))
            g_ptr_array_add(phrases, g_steal_pointer(&words));
    }
}
