/* Cuts the array, and polls before each block. */
#include "structure/blocks.h"

#include "runtime/parallel_for.h"

typedef struct cutting {
    pn_run *run;
    pn_blocks blocks;
    pn_block_task *task;
    void *context;
} cutting;

static void run_block(void *context, size_t index) {
    const cutting *c = context;
    size_t from = index * c->blocks.length;
    size_t to = pn_min_size(from + c->blocks.length, c->blocks.n);
    if (!pn_stopped(c->run))
        c->task(c->context, (pn_block){.index = index, .from = from, .to = to});
}

bool pn_each_block(pn_run *run, pn_blocks blocks, pn_block_task *task, void *context) {
    pn_parallel_for(run, pn_count_blocks(blocks), blocks.work, run_block,
                    &(cutting){.run = run, .blocks = blocks, .task = task, .context = context});
    return !run->halted;
}
