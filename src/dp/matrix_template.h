/* The vector loops over matrices in panels, for tree/tableau.h and tree/dual_proof.h. A lane is a
 * column. kernel_template.h includes this, and kernel.h says what each loop computes. */
typedef double reals __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
typedef int64_t wholes __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

enum { WIDTH = VECTOR_BYTES / 8, PARTS = PN_PANEL / WIDTH /* vectors across a panel */ };

static const int64_t LANE_NUMBERS[PN_PANEL] = {0, 1, 2, 3, 4, 5, 6, 7};
static const int64_t LANE_BITS_OF_BYTE[PN_PANEL] = {1, 2, 4, 8, 16, 32, 64, 128};

/* Smaller cells count as 0, and so do differences between reduced costs. */
static const double NEGLIGIBLE = 1e-9;

KERNEL_TARGET static void eliminate(double *cells, size_t panels, size_t height, size_t p,
                                    const double *factors, double scale) {
    for (reals *panel = (reals *)cells; panels-- > 0; panel += height * PARTS) {
        reals pivots[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            pivots[part] = panel[p * PARTS + part];
        for (size_t i = 0; i < height; i++) {
            double factor = factors[i];
            for (size_t part = 0; part < PARTS; part++)
                panel[i * PARTS + part] -= pivots[part] * factor;
        }
        for (size_t part = 0; part < PARTS; part++)
            panel[p * PARTS + part] = pivots[part] * scale;
    }
}

KERNEL_TARGET static inline reals positive_part(reals x) { return (reals)((wholes)x & (x > 0)); }

/* Finds the greatest inverse ratio. Positive doubles are in the same order as their bits, so with
 * the column's number in place of the last few, one integer maximum finds the column too. */
KERNEL_TARGET static size_t choose_entering(const double *cells, size_t panels, size_t height,
                                            size_t p, double side) {
    const int64_t mask = (INT64_C(1) << pn_bit_length((pn_wide)panels * PN_PANEL)) - 1;
    const reals *panel = (const reals *)cells;
    wholes columns = *(const wholes *)LANE_NUMBERS;
    wholes best = {0};
    for (; panels-- > 0; panel += height * PARTS)
        for (size_t part = 0; part < PARTS; part++, columns += WIDTH) {
            reals inverse =
                positive_part((panel[p * PARTS + part] * side - NEGLIGIBLE) /
                              (positive_part(panel[(height - 1) * PARTS + part]) + NEGLIGIBLE));
            best =
                (wholes)MAX64((NATIVE(64))best, (NATIVE(64))(((wholes)inverse & ~mask) | columns));
        }
    int64_t greatest = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        greatest = pn_max(greatest, best[lane]);
    return greatest > mask ? (size_t)(greatest & mask) : SIZE_MAX;
}

/* A panel's columns have one byte of the bits. */
KERNEL_TARGET static int64_t combine(const int64_t *cells, size_t panels, size_t height,
                                     const int64_t *factors, const uint8_t *bits, int64_t *sums) {
    wholes negatives = {0};
    for (size_t index = 0; index < panels; index++) {
        if (!bits[index])
            continue;
        const wholes *panel = (const wholes *)cells + index * height * PARTS;
        wholes sum[PARTS] = {0};
        for (size_t i = 0; i < height; i++)
            for (size_t part = 0; part < PARTS; part++)
                sum[part] += (wholes)PRODUCT((NATIVE(64))panel[i * PARTS + part],
                                             (NATIVE(64))((wholes){0} + factors[i]));
        for (size_t part = 0; part < PARTS; part++) {
            wholes chosen = (((const wholes *)LANE_BITS_OF_BYTE)[part] & bits[index]) != 0;
            ((wholes *)sums)[index * PARTS + part] = sum[part];
            negatives += sum[part] & chosen & (sum[part] < 0);
        }
    }
    int64_t total = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        total += negatives[lane];
    return total;
}
