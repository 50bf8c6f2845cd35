/* The vector loops over a table of activity bounds (tree/activity.h), with a lane for each
 * surrogate constraint. kernel_template.h includes this. */

/* least[prefix][gap] <= residual <= greatest[prefix][gap] in every lane: no difference is negative.
 */
KERNEL_TARGET static inline bool is_within_bounds(const pn_activity_table *table, size_t lanes,
                                                  const int32_t *residual, size_t prefix,
                                                  int32_t gap) {
    const int32_t *least =
        table->bounds + (prefix * table->levels + (size_t)(gap >> table->level_shift)) * 2 * lanes;
    const int32_t *greatest = least + lanes;
    vector32 signs = {0};
    for (size_t i = 0; i < lanes; i += VECTOR_BYTES / sizeof *residual) {
        vector32 part = *(const vector32 *)(residual + i);
        signs |=
            (part - *(const vector32 *)(least + i)) | (*(const vector32 *)(greatest + i) - part);
    }
    return !ANY_NEGATIVE((NATIVE(32))signs);
}

/* The table is a copy, so that the compiler knows that writing a residual leaves it unchanged. */
KERNEL_TARGET static inline size_t scan_binaries(pn_activity_table table, size_t lanes,
                                                 int32_t *residual, int32_t gap, size_t from,
                                                 size_t to) {
    for (; from < to; from++) {
        if (table.costs[from] > gap)
            continue;
        for (size_t i = 0; i < lanes; i += VECTOR_BYTES / sizeof *residual)
            *(vector32 *)(residual + lanes + i) =
                *(const vector32 *)(residual + i) -
                *(const vector32 *)(table.amounts + from * lanes + i);
        if (is_within_bounds(&table, lanes, residual + lanes, from, gap - table.costs[from]))
            break;
    }
    return from;
}

/* The usual number of surrogates has its own copy of the loop, which is unrolled. */
KERNEL_TARGET static size_t next_binary(const pn_activity_table *table, int32_t *residual,
                                        int32_t gap, size_t from, size_t to) {
    return table->surrogates == PN_SURROGATE_BLOCK
               ? scan_binaries(*table, PN_SURROGATE_BLOCK, residual, gap, from, to)
               : scan_binaries(*table, table->surrogates, residual, gap, from, to);
}

KERNEL_TARGET static bool slack_suffices(const pn_activity_table *table, const int32_t *residual,
                                         int32_t gap) {
    return is_within_bounds(table, table->surrogates, residual, 0, gap);
}
