/* Owns the kept columns. */
#include "cli/instance/kept_cells.h"

static void free_column(gpointer freed) {
    kept_column *own = freed;
    g_free(own->cells.bytes);
    g_free(own->stored.bytes);
    g_free(own->currencies.bytes);
    g_free(own);
}

static char *key_of(rule_id id, const char *given) {
    g_autofree char *lower = g_ascii_strdown(given, -1);
    return g_strconcat(RULE_TABLE[id].option, " ", lower, NULL);
}

kept_cells *kept_cells_new(bool folded) {
    kept_cells *kept = g_new(kept_cells, 1);
    *kept = (kept_cells){.folded = folded,
                         .columns = g_ptr_array_new_with_free_func(free_column),
                         .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .lines = g_array_new(false, false, sizeof(unsigned))};
    return kept;
}

void kept_cells_free(kept_cells *kept) {
    g_ptr_array_unref(kept->columns);
    g_hash_table_unref(kept->by_name);
    g_array_unref(kept->lines);
    g_free(kept->names.bytes);
    g_free(kept);
}

size_t kept_cells_bytes(const kept_cells *kept) {
    size_t bytes = kept->lines->len * sizeof(unsigned) + kept->names.used;
    for (unsigned i = 0; i < kept->columns->len; i++) {
        const kept_column *own = kept->columns->pdata[i];
        bytes += own->cells.used + own->stored.used + own->currencies.used;
    }
    return bytes;
}

kept_column *kept_cells_add_column(kept_cells *kept, rule_id id, const char *given) {
    kept_column *own = g_new(kept_column, 1);
    *own = (kept_column){.id = id, .given = given};
    g_ptr_array_add(kept->columns, own);
    g_hash_table_insert(kept->by_name, key_of(id, given), own);
    return own;
}

kept_column *kept_cells_find(const kept_cells *kept, rule_id id, const char *given) {
    g_autofree char *key = key_of(id, given);
    return g_hash_table_lookup(kept->by_name, key);
}
