/* A pass over an array whose elements are costly. Unlike pn_pass, it takes the length of a block
 * from its caller, so it shares a few thousand hulls as that shares a million items. */
#ifndef PN_STRUCTURE_BLOCKS_H
#define PN_STRUCTURE_BLOCKS_H

#include "runtime/pass.h"

typedef struct pn_blocks {
    size_t n, length;
    double work; /* of them all */
} pn_blocks;

static inline size_t pn_count_blocks(pn_blocks blocks) {
    return (blocks.n + blocks.length - 1) / blocks.length;
}

/* Runs each block as a task. False if the run halts. */
bool pn_each_block(pn_run *run, pn_blocks blocks, pn_block_task *task, void *context);

#endif
