/* Thresholds. They decide which exact technique runs when, never what the optimum is. Only tests
 * write to them, so that small instances take every path. */
#ifndef PN_TUNING_H
#define PN_TUNING_H

#include <stddef.h>
#include <stdint.h>

typedef struct pn_thresholds {
    size_t leaf_items;  /* a node this small is enumerated */
    size_t tile_bytes;  /* two tiles stay in L1 */
    size_t group_bytes; /* the cells between a group's first and last item stay in L2 */
    size_t least_group_bytes, shared_group_items, lone_group_items;
    size_t page_bytes, heap_bytes, process_heap_bytes, extent_bytes, extent_growth, unasked_bytes,
        lock_tries, expansion_items, narrowing_items, first_probe_states, probe_steps,
        pairs_per_state, most_probe_states, pricing_steps, contrary_share, few_kinds, many_items,
        first_step, long_step, ample_factor, task_depth, smaller_half_share, equal_rows_share,
        unswept_items, tuning_delay, greedy_items, long_pass_items, block_items, poll_mask,
        sort_task_items, pivot_overshoot, sampled_items, most_samples, least_part_states,
        part_states, block_states, poll_blocks, spare_bytes;
    double refixing_share, repricing_share, branching_share, kinds_share, first_merge_share,
        counted_merge_share, merge_share, sparse_budget, cores_share, core_item_work, pick_work,
        short_growth[2], long_growth[2], filling_growth, paired_work, branch_start_work,
        branch_share, dense_item_cells, dense_cell_share, budget_after_dense, retuning_factor,
        retuning_growth, step_work, row_growth, held_state_bytes, least_budget,
        sparse_memory_factor, sparse_memory_bytes, poll_states, halves_work, finish_share,
        item_work, sort_work, ceiling_share;
    int64_t sliver_share, filling_units, poll_cells, narrowing_cells, greedy_nanoseconds,
        recovery_nanoseconds, haste_nanoseconds, ceiling_nanoseconds, report_nanoseconds;
    double team_work, task_work;
    size_t tasks_per_thread, batch_items, problem_items, batch_problems;
    int64_t helper_nanoseconds, region_nanoseconds, batch_nanoseconds;
    size_t task_cells;    /* dense work, or cells of a join, that pay for a task */
    size_t chunk_states;  /* states of a merge that pay for a task */
    size_t probe_states;  /* the probe's longest row */
    size_t first_core;    /* items in the first core */
    size_t sorting_delay; /* states made, per item, before the costlier reductions run */
    double state_bytes;   /* a sparse state takes as long as this many bytes of dense cells */
} pn_thresholds;

extern pn_thresholds pn_tuning;

#endif
