/* The vector loops over dense rows and small matrices, one table for each instruction set.
 *
 * A cell of 16 or 32 bits holds its value plus the type's minimum, so that the signed maximum,
 * which every instruction set has, serves the whole unsigned range. */
#ifndef PN_DP_KERNEL_H
#define PN_DP_KERNEL_H

#include "runtime/integer.h"

typedef struct pn_lane_loops {
    /* cells[c] = max(cells[c], cells[c - weight] + value) for c in [from, to), all at once. */
    void (*add)(void *cells, int64_t from, int64_t to, int64_t weight, int64_t value);
    void (*fill)(void *cells, int64_t from, int64_t to, int64_t value);
    /* The greatest left[c] + right[capacity - c] for c in [from, to). */
    int64_t (*join)(const void *left, const void *right, int64_t capacity, int64_t from,
                    int64_t to);
} pn_lane_loops;

enum { PN_LANE_BLOCK = 16 };

/* The bounds of a tree with several capacities: see tree/activity.h. */
typedef struct pn_lane_table {
    size_t lanes; /* a multiple of the block */
    size_t budgets;
    int bits;             /* that a cost loses to become a budget */
    const int32_t *costs; /* of each branch */
    const int32_t *steps; /* its lanes */
    const int32_t *rows;  /* for each prefix of the branches and each budget: least, then most */
} pn_lane_table;

/* A matrix of a few rows is kept in blocks of this many columns, each block row by row. */
enum { PN_BLOCK = 8 };

static inline size_t pn_blocks(size_t columns) { return (columns + PN_BLOCK - 1) / PN_BLOCK; }

static inline size_t pn_block_cell(size_t height, size_t row, size_t column) {
    return (column / PN_BLOCK * height + row) * PN_BLOCK + column % PN_BLOCK;
}

typedef struct pn_kernel {
    const char *name;
    pn_lane_loops lanes[3]; /* cells of 2, 4 and 8 bytes */
    /* Ors a row of bits, moved up by `weight`, into its words [from, to), all at once. It reads
     * from the word before from - weight / 64. */
    void (*shift)(uint64_t *words, size_t from, size_t to, int64_t weight);
    /* The first branch in [from, to) after which those before it could make up the lack; else `to`,
     * or `from` if that is more. It writes the lack that the branch leaves behind the one given. */
    size_t (*next_branch)(const pn_lane_table *table, int32_t *lack, int32_t left, size_t from,
                          size_t to);
    /* Whether slack alone could make it up. */
    bool (*may_end)(const pn_lane_table *table, const int32_t *lack, int32_t left);
    /* The rest are for matrices in blocks. Floating point never crosses lanes, so all kernels round
     * alike. Takes row p, times its factor, from each other row, and then scales row p. */
    void (*eliminate)(double *cells, size_t blocks, size_t height, size_t p, const double *factors,
                      double scale);
    /* About the column with the least ratio of the last row to row p times the side, among those
     * where that is positive; else SIZE_MAX. */
    size_t (*enter)(const double *cells, size_t blocks, size_t height, size_t p, double side);
    /* Writes the weighted sum of the rows for each column that has a bit, and returns the total of
     * the negative ones. Cells and weights fit 32 bits. */
    int64_t (*weigh)(const int64_t *cells, size_t blocks, size_t height, const int64_t *weights,
                     const uint8_t *bits, int64_t *sums);
} pn_kernel;

extern const pn_kernel pn_kernel_sse2, pn_kernel_avx2, pn_kernel_avx512, pn_kernel_neon;

/* The kernel of this name if the processor can run it; with NULL or "", the best. Else NULL. */
const pn_kernel *pn_kernel_named(const char *name);

/* The process's kernel, chosen on first use; NULL if PANNIER_KERNEL names none that can run. */
const pn_kernel *pn_kernel_chosen(void);

/* Test hook: replaces that choice. */
void pn_kernel_choose(const pn_kernel *kernel);

static inline const pn_lane_loops *pn_kernel_loops(const pn_kernel *kernel, int lane_bytes) {
    return &kernel->lanes[lane_bytes / 4];
}

static inline int pn_lane_bytes(int64_t greatest_value) {
    return greatest_value <= UINT16_MAX ? 2 : greatest_value <= UINT32_MAX ? 4 : 8;
}

static inline int64_t pn_cell(const void *cells, int lane_bytes, int64_t c) {
    if (lane_bytes == 2)
        return (int64_t)((const int16_t *)cells)[c] - INT16_MIN;
    if (lane_bytes == 4)
        return (int64_t)((const int32_t *)cells)[c] - INT32_MIN;
    return ((const int64_t *)cells)[c];
}

#endif
