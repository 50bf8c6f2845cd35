/* Gives each label a group number. A spelling is folded only once, when it is first seen. */
#include "cli/instance/groups.h"

#include "cli/text/labels.h"

#include <assert.h>

enum { BYTES_BESIDE_A_TEXT = 48 };

group_list *groups_new(bool folded) {
    group_list *groups = g_new(group_list, 1);
    *groups =
        (group_list){.folded = folded,
                     .of_items = g_array_new(false, false, sizeof(int64_t)),
                     .labels = g_ptr_array_new(),
                     .spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .foldings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return groups;
}

void groups_free(group_list *groups) {
    g_array_unref(groups->of_items);
    g_ptr_array_unref(groups->labels);
    g_hash_table_unref(groups->spellings);
    g_hash_table_unref(groups->foldings);
    g_free(groups);
}

static char *label_in(char *text) { return strchr(text, '\t') + 1; }

/* Returns the text's group, or a number below NO_GROUP if the table lacks the text. */
static int64_t look_up(GHashTable *table, const char *text) {
    return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(table, text)) - 2;
}

/* Stores a text's group. The table takes over the text. */
static void remember(group_list *groups, GHashTable *table, char *text, int64_t group) {
    groups->bytes += strlen(text) + BYTES_BESIDE_A_TEXT;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    g_hash_table_insert(table, text, GSIZE_TO_POINTER(group + 2));
}

static int64_t add_group(group_list *groups, char *spelling) {
    g_ptr_array_add(groups->labels, spelling);
    return groups->labels->len - 1;
}

static int64_t find_folded(group_list *groups, size_t column_number, char *spelling) {
    g_autofree char *folded = label_fold(slice_of(label_in(spelling)));
    if (label_is_placeholder(folded)) {
        groups->placeholder =
            groups->placeholder || !*folded ? groups->placeholder : label_in(spelling);
        return NO_GROUP;
    }
    g_autofree char *key = g_strdup_printf("%zu\t%s", column_number, folded);
    int64_t group = look_up(groups->foldings, key);
    if (group < NO_GROUP) {
        group = add_group(groups, spelling);
        remember(groups, groups->foldings, g_steal_pointer(&key), group);
    } else if (!groups->merged[0]) {
        groups->merged[0] = label_in(groups->labels->pdata[group]);
        groups->merged[1] = label_in(spelling);
    }
    return group;
}

int64_t groups_find(group_list *groups, size_t column_number, slice label) {
    if (label.length == 0)
        return NO_GROUP;
    g_autofree char *trimmed = label_trim(label);
    g_autofree char *spelling = g_strdup_printf("%zu\t%s", column_number, trimmed);
    int64_t group = *trimmed ? look_up(groups->spellings, spelling) : NO_GROUP;
    if (group >= NO_GROUP)
        return group;
    group =
        groups->folded ? find_folded(groups, column_number, spelling) : add_group(groups, spelling);
    remember(groups, groups->spellings, g_steal_pointer(&spelling), group);
    return group;
}

void groups_add_item(group_list *groups, int64_t group) {
    g_array_append_val(groups->of_items, group);
    groups->bytes += sizeof group;
}

const char *groups_label(const group_list *groups, int64_t group) {
    assert(group >= NO_GROUP && group < groups->labels->len);
    return group == NO_GROUP ? "" : label_in(groups->labels->pdata[group]);
}

size_t groups_column(const group_list *groups, int64_t group) {
    assert(group >= 0 && group < groups->labels->len);
    return (size_t)g_ascii_strtoull(groups->labels->pdata[group], NULL, 10);
}

/* Makes a key under which similar labels of one column collide. */
static char *loose_key(char *text) {
    g_autofree char *loose = label_loose(slice_of(label_in(text)));
    return g_strdup_printf("%.*s%s", (int)(label_in(text) - text), text, loose);
}

static void note_lookalikes(const group_list *groups, GPtrArray *notes) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool alike = false;
    bool blank = false;
    for (unsigned i = 0; i < groups->labels->len; i++) {
        char *key = loose_key(groups->labels->pdata[i]);
        char *label = label_in(groups->labels->pdata[i]);
        const char *earlier = g_hash_table_lookup(seen, key);
        if (earlier && !alike)
            g_ptr_array_add(
                notes,
                g_strdup_printf(
                    "'%.60s' and '%.60s' are different groups; spell them alike if they are one",
                    earlier, label));
        alike = alike || earlier;
        if (!blank && (blank = label_is_placeholder(label_in(key)) || strcmp(label, "NA") == 0))
            g_ptr_array_add(
                notes,
                g_strdup_printf(
                    "'%.60s' is a group like any other; leave it empty if it stands for none",
                    label));
        g_hash_table_insert(seen, key, label);
    }
}

void groups_note_doubts(const group_list *groups, GPtrArray *notes) {
    if (groups->merged[0])
        g_ptr_array_add(notes, g_strdup_printf("labels such as '%.60s' and '%.60s' are taken as "
                                               "one group; to keep them apart, say --labels exact",
                                               groups->merged[0], groups->merged[1]));
    if (groups->placeholder)
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                "a cell such as '%.60s' is taken as no group; if it is a label, say --labels exact",
                groups->placeholder));
    note_lookalikes(groups, notes);
}
