/* The loops over matrices in blocks; included by kernel_template.h. */
typedef double reals __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
typedef int64_t wholes __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

enum { WIDTH = VECTOR_BYTES / 8, PARTS = PN_PANEL / WIDTH };

static const int64_t LANE_NUMBERS[PN_PANEL] = {0, 1, 2, 3, 4, 5, 6, 7};
static const int64_t LANE_BITS_OF_BYTE[PN_PANEL] = {1, 2, 4, 8, 16, 32, 64, 128};

/* Smaller cells count as 0, and so do differences between costs. */
static const double NEGLIGIBLE = 1e-9;

KERNEL_TARGET static void eliminate(double *cells, size_t blocks, size_t height, size_t p,
                                    const double *factors, double scale) {
    for (reals *block = (reals *)cells; blocks-- > 0; block += height * PARTS) {
        reals pivots[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            pivots[part] = block[p * PARTS + part];
        for (size_t i = 0; i < height; i++) {
            double factor = factors[i];
            for (size_t part = 0; part < PARTS; part++)
                block[i * PARTS + part] -= pivots[part] * factor;
        }
        for (size_t part = 0; part < PARTS; part++)
            block[p * PARTS + part] = pivots[part] * scale;
    }
}

KERNEL_TARGET static inline reals positive_part(reals x) { return (reals)((wholes)x & (x > 0)); }

/* Positive numbers are in the order of their bits, of which the last few give way to the column. */
KERNEL_TARGET static size_t choose_entering(const double *cells, size_t blocks, size_t height,
                                            size_t p, double side) {
    const int64_t mask = (INT64_C(1) << pn_bit_length((pn_wide)blocks * PN_PANEL)) - 1;
    const reals *block = (const reals *)cells;
    wholes columns = *(const wholes *)LANE_NUMBERS;
    wholes best = {0};
    for (; blocks-- > 0; block += height * PARTS)
        for (size_t part = 0; part < PARTS; part++, columns += WIDTH) {
            reals rate =
                positive_part((block[p * PARTS + part] * side - NEGLIGIBLE) /
                              (positive_part(block[(height - 1) * PARTS + part]) + NEGLIGIBLE));
            best = (wholes)MAX64((NATIVE(64))best, (NATIVE(64))(((wholes)rate & ~mask) | columns));
        }
    int64_t greatest = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        greatest = pn_max(greatest, best[lane]);
    return greatest > mask ? (size_t)(greatest & mask) : SIZE_MAX;
}

KERNEL_TARGET static int64_t combine(const int64_t *cells, size_t blocks, size_t height,
                                     const int64_t *weights, const uint8_t *bits, int64_t *sums) {
    wholes negatives = {0};
    for (size_t b = 0; b < blocks; b++) {
        if (!bits[b])
            continue;
        const wholes *block = (const wholes *)cells + b * height * PARTS;
        wholes own[PARTS] = {0};
        for (size_t i = 0; i < height; i++)
            for (size_t part = 0; part < PARTS; part++)
                own[part] += (wholes)PRODUCT((NATIVE(64))block[i * PARTS + part],
                                             (NATIVE(64))((wholes){0} + weights[i]));
        for (size_t part = 0; part < PARTS; part++) {
            wholes chosen = (((const wholes *)LANE_BITS_OF_BYTE)[part] & bits[b]) != 0;
            ((wholes *)sums)[b * PARTS + part] = own[part];
            negatives += own[part] & chosen & (own[part] < 0);
        }
    }
    int64_t total = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        total += negatives[lane];
    return total;
}
