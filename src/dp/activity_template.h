/* The loops over a pn_activity_table; included by kernel_template.h with ANY_NEGATIVE defined. */

/* Whether the first `prefix` branches could make up a lack with what is left of the margin. */
KERNEL_TARGET static inline bool is_within(const pn_activity_table *table, size_t lanes,
                                           const int32_t *lack, size_t prefix, int32_t left) {
    const int32_t *least =
        table->bounds + (prefix * table->levels + (size_t)(left >> table->level_shift)) * 2 * lanes;
    vector32 signs = {0};
    for (size_t i = 0; i < lanes; i += VECTOR_BYTES / sizeof *lack) {
        vector32 own = *(const vector32 *)(lack + i);
        signs |=
            (own - *(const vector32 *)(least + i)) | (*(const vector32 *)(least + lanes + i) - own);
    }
    return !ANY_NEGATIVE((NATIVE(32))signs);
}

KERNEL_TARGET static inline size_t next_in_lanes(pn_activity_table table, size_t lanes,
                                                 int32_t *lack, int32_t left, size_t from,
                                                 size_t to) {
    for (; from < to; from++) {
        if (table.costs[from] > left)
            continue;
        for (size_t i = 0; i < lanes; i += VECTOR_BYTES / sizeof *lack)
            *(vector32 *)(lack + lanes + i) = *(const vector32 *)(lack + i) -
                                              *(const vector32 *)(table.amounts + from * lanes + i);
        if (is_within(&table, lanes, lack + lanes, from, left - table.costs[from]))
            break;
    }
    return from;
}

KERNEL_TARGET static size_t next_binary(const pn_activity_table *table, int32_t *lack, int32_t left,
                                        size_t from, size_t to) {
    return table->surrogates == PN_SURROGATE_BLOCK
               ? next_in_lanes(*table, PN_SURROGATE_BLOCK, lack, left, from, to)
               : next_in_lanes(*table, table->surrogates, lack, left, from, to);
}

KERNEL_TARGET static bool slack_suffices(const pn_activity_table *table, const int32_t *lack,
                                         int32_t left) {
    return is_within(table, table->surrogates, lack, 0, left);
}
