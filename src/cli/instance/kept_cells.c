/* Owns the kept columns. */
#include "cli/instance/kept_cells.h"

static void free_column(gpointer freed) {
    kept_column *own = freed;
    g_free(own->cells.bytes);
    g_free(own->stored.bytes);
    g_free(own->currencies.bytes);
    g_free(own);
}

kept_cells *kept_cells_new(bool folded) {
    kept_cells *kept = g_new(kept_cells, 1);
    *kept = (kept_cells){.folded = folded,
                         .columns = g_ptr_array_new_with_free_func(free_column),
                         .lines = g_array_new(false, false, sizeof(unsigned))};
    return kept;
}

void kept_cells_free(kept_cells *kept) {
    g_ptr_array_unref(kept->columns);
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
    return own;
}

kept_column *kept_cells_find(const kept_cells *kept, rule_id id, const char *given) {
    for (unsigned i = 0; i < kept->columns->len; i++) {
        kept_column *own = kept->columns->pdata[i];
        if (own->id == id && g_ascii_strcasecmp(own->given, given) == 0)
            return own;
    }
    return NULL;
}
