/* Sorts a column's items by label in one pass. A spelling is folded only when it is first seen. */
#include "cli/linear/label_index.h"

#include "cli/text/labels.h"

static void free_label(gpointer freed) {
    label *own = freed;
    g_free(own->spelling);
    g_array_unref(own->items);
    g_free(own);
}

static label *find_or_add(label_index *index, slice cell) {
    g_autofree char *text = label_comparable(cell, index->folded);
    label *own = g_hash_table_lookup(index->by_comparable, text);
    if (own)
        return own;
    own = g_new(label, 1);
    *own = (label){.spelling = label_trim(cell),
                   .is_none = !*text || (index->folded && label_is_placeholder(text)),
                   .items = g_array_new(false, false, sizeof(size_t)),
                   .number = index->labels->len};
    g_ptr_array_add(index->labels, own);
    g_hash_table_insert(index->by_comparable, g_steal_pointer(&text), own);
    return own;
}

static void note_lookalikes(instance *in, const char *title, const label_index *index) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < index->labels->len; i++) {
        const label *own = index->labels->pdata[i];
        char *loose = label_loose(slice_of(own->spelling));
        const char *earlier = g_hash_table_lookup(seen, loose);
        g_hash_table_insert(seen, loose, own->spelling);
        if (earlier && !own->is_none) {
            instance_note(in,
                          "'%.60s' and '%.60s' under '%.60s' are different labels; spell them "
                          "alike if they are one",
                          earlier, own->spelling, title);
            return;
        }
    }
}

label_index *label_index_new(const builder *b, const kept_column *column) {
    label_index *index = g_new(label_index, 1);
    *index =
        (label_index){.folded = b->folded,
                      .labels = g_ptr_array_new_with_free_func(free_label),
                      .by_comparable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .of_items = g_new(const label *, instance_size(b->in))};
    g_autoptr(GHashTable) by_spelling = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0, offset = 0; r < b->row_count; r++) {
        slice cell = slice_queue_read(&column->cells, &offset);
        label *own = g_hash_table_lookup(by_spelling, cell.at);
        if (!own)
            g_hash_table_insert(by_spelling, (gpointer)cell.at, own = find_or_add(index, cell));
        if (b->item_of_row[r] == NO_ITEM)
            continue;
        g_array_append_val(own->items, b->item_of_row[r]);
        index->of_items[b->item_of_row[r]] = own;
    }
    if (!b->settings->exact_labels)
        note_lookalikes(b->in, column->title, index);
    return index;
}

void label_index_free(gpointer freed) {
    label_index *index = freed;
    g_ptr_array_unref(index->labels);
    g_hash_table_unref(index->by_comparable);
    g_free((gpointer)index->of_items);
    g_free(index);
}

const label *label_index_find(const label_index *index, const char *value) {
    g_autofree char *text = label_comparable(slice_of(value), index->folded);
    return g_hash_table_lookup(index->by_comparable, text);
}
