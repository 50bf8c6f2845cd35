#include "dp/dense.h"

#include "runtime/team.h"
#include "runtime/tuning.h"

enum { SHARES = 64, BLOCK = 1024 };

typedef struct peak {
    int64_t value, block;
} peak;

typedef struct join {
    pn_run *run;
    const pn_dense *left, *right;
    int64_t capacity, from, to, share;
    peak peaks[SHARES];
} join;

static void join_share(void *context, size_t index) {
    join *j = context;
    const pn_cell_loops *loops = pn_kernel_loops(pn_kernel_chosen(), j->left->cell_bytes);
    int64_t from = j->from + (int64_t)index * j->share;
    int64_t to = pn_min(from + j->share, j->to);
    peak best = {-1, from};
    for (int64_t blocks = 1; from < to; from += BLOCK, blocks++) {
        if (blocks % (int64_t)pn_tuning.poll_blocks == 0 && pn_stopped(j->run))
            break;
        int64_t value = loops->join(j->left->cells, j->right->cells, j->capacity, from,
                                    pn_min(from + BLOCK, to));
        if (value > best.value)
            best = (peak){value, from};
    }
    j->peaks[index] = best;
}

int64_t pn_dense_join(pn_run *run, const pn_dense *left, const pn_dense *right, int64_t capacity) {
    join j; /* the peaks are left unset */
    j.run = run;
    j.left = left;
    j.right = right;
    j.capacity = capacity;
    j.from = capacity - (right->length - 1);
    j.to = left->length;
    if (j.from >= j.to)
        return j.to - 1;
    j.share = pn_max((j.to - j.from - 1) / SHARES + 1, (int64_t)pn_tuning.task_cells);
    size_t shares = (size_t)((j.to - j.from - 1) / j.share + 1);
    pn_parallel_for(run, shares, (double)(j.to - j.from) * left->cell_bytes / pn_tuning.state_bytes,
                    join_share, &j);
    if (run->halted)
        return 0;
    peak best = {-1, j.from};
    for (size_t i = 0; i < shares; i++)
        if (j.peaks[i].value > best.value)
            best = j.peaks[i];
    int64_t split = best.block;
    while (pn_dense_at(left, split) + pn_dense_at(right, capacity - split) < best.value)
        split++;
    return split;
}
