/* Matches the kept rows with the items, and applies each kind of option in turn. */
#include "cli/linear/build.h"

#include "cli/linear/named_pairs.h"
#include "cli/linear/overlaps.h"
#include "cli/linear/stated.h"

/* Returns each kept row's item, or NO_ITEM if the row was left out. They are matched by line, which
 * is safe because only sheets leave rows out, and there no two rows share a line. */
static size_t *match_rows(const builder *b) {
    size_t n = instance_size(b->in);
    size_t *item_of_row = g_new(size_t, b->row_count);
    size_t item = 0;
    for (size_t r = 0; r < b->row_count; r++) {
        bool is_item =
            b->row_count == n || (item < n && builder_line(b, r) == instance_line(b->in, item));
        item_of_row[r] = is_item ? item++ : NO_ITEM;
    }
    assert(item == n);
    return item_of_row;
}

static bool *mark_excluded(const instance *in) {
    bool *excluded = g_new0(bool, instance_size(in));
    for (unsigned k = 0; k < in->excluded->len; k++)
        excluded[g_array_index(in->excluded, size_t, k)] = true;
    return excluded;
}

bool build_linear_rules(instance *in, const settings *s, const row_source *rows,
                        read_limits *limits, GError **error) {
    if (!in->kept)
        return true;
    builder b = {.in = in,
                 .settings = s,
                 .rows = rows,
                 .limits = limits,
                 .folded = in->kept->folded,
                 .row_count = in->kept->lines->len,
                 .excluded = mark_excluded(in)};
    b.item_of_row = match_rows(&b);
    bool ok = add_stated_rules(&b, error) && add_named_pairs(&b, error) &&
              add_overlapping_groups(&b, error);
    g_free(b.item_of_row);
    g_free(b.excluded);
    g_clear_pointer(&in->kept, kept_cells_free);
    return ok;
}
