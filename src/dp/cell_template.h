/* The loops of pn_cell_loops for one width of cell. kernel_template.h includes this with CELL_BITS,
 * CELL_BIAS, CELL_SUM (a type that holds the sum of two cells) and CELL_MAX defined. */
#define SIZED(name) PASTE(name, CELL_BITS, )
#define CELL PASTE(int, CELL_BITS, _t)
#define RAW PASTE(uint, CELL_BITS, _t)

/* Unsigned, because adding to a biased cell wraps. */
typedef RAW SIZED(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

KERNEL_TARGET static inline SIZED(vector)
    SIZED(better)(const CELL *cell, int64_t weight, RAW value) {
    SIZED(vector) kept = *(const SIZED(vector) *)cell;
    SIZED(vector) taken = *(const SIZED(vector) *)(cell - weight) + value;
    return (SIZED(vector))CELL_MAX((NATIVE(CELL_BITS))kept, (NATIVE(CELL_BITS))taken);
}

/* High cells go first, so each one is read before it changes. The two edges overlap the aligned
 * middle; they are computed before it and stored after it. */
KERNEL_TARGET static void SIZED(add)(void *row, int64_t from, int64_t to, int64_t weight,
                                     int64_t value) {
    const int64_t lanes = VECTOR_BYTES / sizeof(CELL);
    CELL *cells = row;
    if (to - from < lanes) {
        for (int64_t c = to - 1; c >= from; c--)
            cells[c] = (CELL)pn_max(cells[c], cells[c - weight] + value);
        return;
    }
    SIZED(vector) top = SIZED(better)(cells + to - lanes, weight, (RAW)value);
    SIZED(vector) bottom = SIZED(better)(cells + from, weight, (RAW)value);
    CELL *cell = cells + to / lanes * lanes;
#pragma GCC unroll 4
    for (int64_t left = (cell - cells - from) / lanes; left > 0; left--) {
        cell -= lanes;
        *(SIZED(vector) *)cell = SIZED(better)(cell, weight, (RAW)value);
    }
    *(SIZED(vector) *)(cells + to - lanes) = top;
    *(SIZED(vector) *)(cells + from) = bottom;
}

KERNEL_TARGET static void SIZED(fill)(void *row, int64_t from, int64_t to, int64_t value) {
    CELL *cells = row;
    for (int64_t c = from; c < to; c++)
        cells[c] = (CELL)(value + CELL_BIAS);
}

KERNEL_TARGET static int64_t SIZED(join)(const void *left, const void *right, int64_t capacity,
                                         int64_t from, int64_t to) {
    CELL_SUM best = 2 * (CELL_SUM)CELL_BIAS;
    for (int64_t c = from; c < to; c++) {
        CELL_SUM sum = (CELL_SUM)((const CELL *)left)[c] + ((const CELL *)right)[capacity - c];
        best = sum > best ? sum : best;
    }
    return (int64_t)best - 2 * (int64_t)CELL_BIAS;
}

#undef SIZED
#undef CELL
#undef RAW
#undef CELL_BITS
#undef CELL_BIAS
#undef CELL_SUM
#undef CELL_MAX
