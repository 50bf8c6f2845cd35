/* The loops of pn_lane_loops for one lane width; included by kernel_template.h with LANE_BITS,
 * LANE_BIAS, LANE_SUM (holds the sum of two cells) and LANE_MAX defined. */
#define LANE(name) PASTE(name, LANE_BITS, )
#define CELL PASTE(int, LANE_BITS, _t)
#define RAW PASTE(uint, LANE_BITS, _t)

/* Unsigned, because adding to a biased cell wraps. */
typedef RAW LANE(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

KERNEL_TARGET static inline LANE(vector) LANE(better)(const CELL *cell, int64_t weight, RAW value) {
    LANE(vector) kept = *(const LANE(vector) *)cell;
    LANE(vector) taken = *(const LANE(vector) *)(cell - weight) + value;
    return (LANE(vector))LANE_MAX((NATIVE(LANE_BITS))kept, (NATIVE(LANE_BITS))taken);
}

/* High cells go first, so each one is read before it changes. The two edges overlap the aligned
 * middle; they are computed before it and stored after it. */
KERNEL_TARGET static void LANE(add)(void *row, int64_t from, int64_t to, int64_t weight,
                                    int64_t value) {
    const int64_t width = VECTOR_BYTES / sizeof(CELL);
    CELL *cells = row;
    if (to - from < width) {
        for (int64_t c = to - 1; c >= from; c--)
            cells[c] = (CELL)pn_max(cells[c], cells[c - weight] + value);
        return;
    }
    LANE(vector) top = LANE(better)(cells + to - width, weight, (RAW)value);
    LANE(vector) bottom = LANE(better)(cells + from, weight, (RAW)value);
    CELL *cell = cells + to / width * width;
#pragma GCC unroll 4
    for (int64_t left = (cell - cells - from) / width; left > 0; left--) {
        cell -= width;
        *(LANE(vector) *)cell = LANE(better)(cell, weight, (RAW)value);
    }
    *(LANE(vector) *)(cells + to - width) = top;
    *(LANE(vector) *)(cells + from) = bottom;
}

KERNEL_TARGET static void LANE(fill)(void *row, int64_t from, int64_t to, int64_t value) {
    CELL *cells = row;
    for (int64_t c = from; c < to; c++)
        cells[c] = (CELL)(value + LANE_BIAS);
}

KERNEL_TARGET static int64_t LANE(join)(const void *left, const void *right, int64_t capacity,
                                        int64_t from, int64_t to) {
    LANE_SUM best = 2 * (LANE_SUM)LANE_BIAS;
    for (int64_t c = from; c < to; c++) {
        LANE_SUM sum = (LANE_SUM)((const CELL *)left)[c] + ((const CELL *)right)[capacity - c];
        best = sum > best ? sum : best;
    }
    return (int64_t)best - 2 * (int64_t)LANE_BIAS;
}

#undef LANE
#undef CELL
#undef RAW
#undef LANE_BITS
#undef LANE_BIAS
#undef LANE_SUM
#undef LANE_MAX
