/* The join of two dense rows. Tasks find the greatest sum in each block of cells with vectors, and
 * only the first block that has the maximum is then searched for its place. */
#include "dp/dense.h"

#include "runtime/parallel_for.h"
#include "runtime/tuning.h"

enum { MOST_SHARES = 64 /* tasks */, BLOCK_CELLS = 1024 };

typedef struct best_block {
    int64_t value, first_cell;
} best_block;

typedef struct join {
    pn_run *run;
    const pn_dense *left, *right;
    int64_t capacity;
    int64_t from, to, share; /* the left row's cells, and how many a task gets */
    best_block bests[MOST_SHARES];
} join;

static void join_share(void *context, size_t index) {
    join *job = context;
    const pn_cell_loops *loops = pn_kernel_loops(pn_kernel_chosen(), job->left->cell_bytes);
    int64_t from = job->from + (int64_t)index * job->share;
    int64_t to = pn_min(from + job->share, job->to);
    best_block best = {.value = -1, .first_cell = from};
    for (int64_t blocks = 1; from < to; from += BLOCK_CELLS, blocks++) {
        if (blocks % (int64_t)pn_tuning.poll_blocks == 0 && pn_stopped(job->run))
            break;
        int64_t value = loops->join(job->left->cells, job->right->cells, job->capacity, from,
                                    pn_min(from + BLOCK_CELLS, to));
        if (value > best.value)
            best = (best_block){.value = value, .first_cell = from};
    }
    job->bests[index] = best;
}

int64_t pn_dense_join(pn_run *run, const pn_dense *left, const pn_dense *right, int64_t capacity) {
    join job; /* each task sets its own best */
    job.run = run;
    job.left = left;
    job.right = right;
    job.capacity = capacity;
    /* Both rows are flat above their ends, so only c < left->length with capacity - c <
     * right->length matter. If there is no such c, both rows fit whole. */
    job.from = capacity - (right->length - 1);
    job.to = left->length;
    if (job.from >= job.to)
        return job.to - 1;
    job.share = pn_max((job.to - job.from - 1) / MOST_SHARES + 1, (int64_t)pn_tuning.task_cells);
    size_t shares = (size_t)((job.to - job.from - 1) / job.share + 1);
    pn_parallel_for(run, shares,
                    (double)(job.to - job.from) * left->cell_bytes / pn_tuning.state_bytes,
                    join_share, &job);
    if (run->halted)
        return 0;
    best_block best = {.value = -1, .first_cell = job.from};
    for (size_t i = 0; i < shares; i++)
        if (job.bests[i].value > best.value)
            best = job.bests[i];
    int64_t split = best.first_cell;
    while (pn_dense_at(left, split) + pn_dense_at(right, capacity - split) < best.value)
        split++;
    return split;
}
