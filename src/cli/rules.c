#include "cli/rules.h"

#include <string.h>

rule_lists rule_lists_new(void) {
    return (rule_lists){
        NULL, g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal),
        g_array_new(false, false, sizeof(size_t)), g_array_new(false, false, sizeof(size_t))};
}

void rule_lists_clear(rule_lists *lists) {
    if (lists->groups)
        g_array_unref(lists->groups);
    g_hash_table_unref(lists->places);
    g_ptr_array_unref(lists->labels);
    g_array_unref(lists->required);
    g_array_unref(lists->excluded);
}

/* Without the spaces of any kind around it, and with accents written in one way. */
static char *tidy(slice text) {
    g_autofree char *valid = g_utf8_make_valid(text.at, (gssize)text.length);
    char *start = valid;
    while (*start && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    char *end = start + strlen(start);
    while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return g_str_is_ascii(start) ? g_strdup(start) : g_utf8_normalize(start, -1, G_NORMALIZE_NFC);
}

void rule_lists_use_groups(rule_lists *lists) {
    if (!lists->groups)
        lists->groups = g_array_new(false, false, sizeof(int64_t));
}

void rule_lists_add_group(rule_lists *lists, slice label) {
    g_autofree char *name = tidy(label);
    int64_t place = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(lists->places, name)) - 1;
    if (place < 0 && *name) {
        place = lists->labels->len;
        lists->bytes += strlen(name) + 6 * sizeof(void *);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        g_hash_table_insert(lists->places, name, GSIZE_TO_POINTER(place + 1));
        g_ptr_array_add(lists->labels, g_steal_pointer(&name));
    }
    rule_lists_use_groups(lists);
    g_array_append_val(lists->groups, place);
    lists->bytes += sizeof place;
}

static void remove_position(GArray *positions, size_t item) {
    for (unsigned i = positions->len; i-- > 0;) {
        size_t *position = &g_array_index(positions, size_t, i);
        if (*position == item)
            g_array_remove_index(positions, i);
        else
            *position -= *position > item;
    }
}

void rule_lists_remove(rule_lists *lists, size_t item) {
    if (lists->groups)
        g_array_remove_index(lists->groups, (unsigned)item);
    remove_position(lists->required, item);
    remove_position(lists->excluded, item);
}

const char *rule_lists_label(const rule_lists *lists, size_t item) {
    int64_t place = lists->groups ? g_array_index(lists->groups, int64_t, item) : -1;
    return place < 0 ? "" : lists->labels->pdata[place];
}

char *rule_lists_doubt(const rule_lists *lists) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < lists->labels->len; i++) {
        char *label = lists->labels->pdata[i];
        g_autofree char *plain = g_utf8_normalize(label, -1, G_NORMALIZE_NFKC);
        g_autofree char *folded = g_utf8_casefold(plain, -1);
        for (size_t end = strlen(folded); end > 0 && strchr(".,;:", folded[end - 1]);)
            folded[--end] = '\0';
        const char *earlier = g_hash_table_lookup(seen, folded);
        if (earlier)
            return g_strdup_printf("'%.60s' and '%.60s' are different groups; spell them alike if "
                                   "they are one",
                                   earlier, label);
        g_hash_table_insert(seen, g_steal_pointer(&folded), label);
    }
    return NULL;
}

bool read_mark(slice cell, bool *marked) {
    static const char *const yes[] = {"yes", "y", "true", "1", "1.0", "x", NULL};
    static const char *const no[] = {"no", "n", "false", "0", "0.0", "", NULL};
    g_autofree char *trimmed = tidy(cell);
    g_autofree char *word = g_ascii_strdown(trimmed, -1);
    *marked = g_strv_contains(yes, word);
    return *marked || g_strv_contains(no, word);
}

char *with_option_names(const char *message) {
    static const char *const names[][2] = {{"min_weight", "--min-weight"},
                                           {"min_items", "--min-items"},
                                           {"max_items", "--max-items"},
                                           {"one_per_group", "--one-per-group"},
                                           {"set allow_negative", "say --allow-negative"}};
    GString *text = g_string_new(message);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_replace(text, names[i][0], names[i][1], 0);
    return g_string_free(text, false);
}
