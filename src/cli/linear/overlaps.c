/* A group takes copies of at most one of its items. For items with one copy that is a constraint,
 * sum x <= 1. An item with more copies is instead in conflict with each of the others. With
 * --one-per-group, also sum x >= 1 over all of them. */
#include "cli/linear/overlaps.h"

#include "cli/text/failure.h"

static bool has_copies(const instance *in, size_t item) {
    return column_length(&in->counts) > 0 && column_at(&in->counts, item).digits > 1;
}

static bool add_conflicts(builder *b, const GArray *members, size_t with_copies, GError **error) {
    linear_rules *rules = &b->in->linear;
    const size_t *items = (const size_t *)members->data;
    size_t pairs = with_copies * (members->len - with_copies) + with_copies * (with_copies - 1) / 2;
    if (!builder_check_room(b, pairs, 2 * pairs, error)) {
        add_advice(error, "groups with counts make a conflict for each two of their items, except "
                          "under the first --group, so name the column of the largest first");
        return false;
    }
    for (size_t i = 0; i < members->len; i++)
        for (size_t j = 0; j < members->len && has_copies(b->in, items[i]); j++)
            if (j > i || !has_copies(b->in, items[j]))
                linear_add_pair(rules, rules->conflicts, items[i], items[j]);
    return true;
}

/* Adds sum x <= 1, sum x >= 1 or both. The first is only over the items with one copy. */
static bool add_sum(builder *b, const GArray *members, uint64_t flags, const char *name,
                    GError **error) {
    if (!builder_check_room(b, 1, members->len, error))
        return false;
    constraint_draft draft = {.flags = flags,
                              .min = {.digits = (flags & PANNIER_MIN) != 0},
                              .max = {.digits = (flags & PANNIER_MAX) != 0},
                              .name = name};
    for (unsigned k = 0; k < members->len; k++)
        if (flags == PANNIER_MIN || !has_copies(b->in, g_array_index(members, size_t, k)))
            draft_add_item(&draft, g_array_index(members, size_t, k));
    linear_add_constraint(&b->in->linear, &draft, false);
    return true;
}

static bool restate_group(builder *b, const char *title, int64_t group, const GArray *members,
                          GError **error) {
    instance *in = b->in;
    g_autofree char *words =
        g_strdup_printf(GROUP_NAME_FORMAT, title, groups_label(in->groups, group));
    const char *name = g_string_chunk_insert(in->strings, words);
    bool exactly_one = (in->rules.flags | b->settings->rules.flags) & PANNIER_ONE_PER_GROUP;
    size_t with_copies = 0;
    for (unsigned k = 0; k < members->len; k++) {
        size_t item = g_array_index(members, size_t, k);
        int64_t *own = &g_array_index(in->groups->of_items, int64_t, item);
        *own = *own == group ? NO_GROUP : *own;
        with_copies += has_copies(in, item);
    }
    if (members->len == 1 && !exactly_one)
        return true;
    if (with_copies == 0)
        return add_sum(b, members, PANNIER_MAX | (exactly_one ? PANNIER_MIN : 0), name, error);
    linear_rules *rules = &in->linear;
    restated_group parts = {.name = name,
                            .constraints.first = rules->constraints->len,
                            .conflicts.first = rules->conflicts->len};
    bool ok = add_conflicts(b, members, with_copies, error) &&
              (members->len - with_copies < 2 || add_sum(b, members, PANNIER_MAX, name, error)) &&
              (!exactly_one || add_sum(b, members, PANNIER_MIN, name, error));
    parts.constraints.count = rules->constraints->len - parts.constraints.first;
    parts.conflicts.count = rules->conflicts->len - parts.conflicts.first;
    g_array_append_val(rules->restated, parts);
    return ok;
}

/* An item records only one group. Returns whether some member does not record this one, which must
 * then be restated as linear rules. */
static bool lost_an_item(const group_list *groups, int64_t group, const GArray *members) {
    for (unsigned k = 0; k < members->len; k++)
        if (g_array_index(groups->of_items, int64_t, g_array_index(members, size_t, k)) != group)
            return true;
    return false;
}

static void free_members(gpointer members) {
    if (members)
        g_array_unref(members);
}

/* Returns an array of items for each group under this column, and NULL for the other groups. */
static GPtrArray *list_members(const builder *b, const kept_column *column) {
    GPtrArray *lists = g_ptr_array_new_with_free_func(free_members);
    for (size_t r = 0, offset = 0; r < b->row_count; r++) {
        slice cell = slice_queue_read(&column->cells, &offset);
        int64_t group = groups_find(b->in->groups, column->column, cell);
        if (group == NO_GROUP || b->item_of_row[r] == NO_ITEM)
            continue;
        g_ptr_array_set_size(lists, (int)MAX(lists->len, group + 1));
        if (!lists->pdata[group])
            lists->pdata[group] = g_array_new(false, false, sizeof(size_t));
        g_array_append_val(lists->pdata[group], b->item_of_row[r]);
    }
    return lists;
}

static bool restate_column(builder *b, const kept_column *column, GError **error) {
    g_autoptr(GPtrArray) lists = list_members(b, column);
    for (int64_t group = 0; group < lists->len; group++) {
        const GArray *members = lists->pdata[group];
        if (!members || !lost_an_item(b->in->groups, group, members))
            continue;
        if (b->settings->frontier && b->settings->options.points == 0)
            return fail(error, "the groups under '%.60s' overlap others, which" NEEDS_POINTS,
                        column->title);
        if (!restate_group(b, column->title, group, members, error))
            return false;
    }
    return true;
}

/* Whether an earlier --group has named the same column. */
static bool is_repeated(const GPtrArray *columns, unsigned i) {
    const kept_column *own = columns->pdata[i];
    for (unsigned k = 0; k < i; k++) {
        const kept_column *earlier = columns->pdata[k];
        if (earlier->id == RULE_GROUPS && g_strcmp0(earlier->title, own->title) == 0)
            return true;
    }
    return false;
}

bool add_overlapping_groups(builder *b, GError **error) {
    const GPtrArray *columns = b->in->kept->columns;
    for (unsigned i = 0; i < columns->len; i++) {
        const kept_column *own = columns->pdata[i];
        if (own->id == RULE_GROUPS && !is_repeated(columns, i) && !restate_column(b, own, error))
            return false;
    }
    return true;
}
