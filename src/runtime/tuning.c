#include "runtime/tuning.h"

/* Measured with bench/ on AMD Zen 3. They are the same on every machine, because some of them
 * decide between selections of equal value. */
pn_thresholds pn_tuning = {
    .leaf_items = 7,
    .tile_bytes = 8 << 10,
    .group_bytes = 384 << 10,
    .least_group_bytes = 32 << 10,
    .shared_group_items = 2,
    .lone_group_items = 8,
    .team_work = 200000,
    .task_work = 4000,
    .tasks_per_thread = 32,
    .batch_items = 8192,
    .problem_items = 16,
    .batch_problems = 16,
    .helper_nanoseconds = 1000000,
    .region_nanoseconds = 50000000,
    .batch_nanoseconds = 300000,
    .task_cells = 1 << 20,
    .chunk_states = 8 << 10,
    .probe_states = 512,
    .first_core = 20,
    .count_delay = 32,
    .reduce_delay = 16,
    .state_bytes = 256,
};
