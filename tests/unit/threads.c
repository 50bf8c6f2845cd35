/* Tasks, and how calls share the process's threads. */
#include "dp/form.h"
#include "dp/recursion.h"
#include "runtime/lifetime.h"
#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

enum { THREADS = 6 };

static void begin(pn_run *run, int threads) {
    pn_run_begin(run, &(pn_call){.options.threads = threads}, NULL);
}

typedef struct tree {
    pn_run *run;
    atomic_int *leaves;
    int depth;
} tree;

static void branch(void *context, size_t index) {
    tree child = *(tree *)context;
    child.leaves += index << 2 * --child.depth;
    if (child.depth == 0)
        ++*child.leaves;
    else
        pn_parallel_for(child.run, 4, INFINITY, branch, &child);
}

Test(threads, nested_loops_run_each_index_once) {
    static atomic_int leaves[1 << 12];
    for (int threads = 1; threads <= 16; threads++) {
        pn_run run;
        begin(&run, threads);
        pn_parallel_for(&run, 4, INFINITY, branch, &(tree){&run, leaves, 6});
        pn_run_end(&run);
        for (size_t i = 0; i < 1 << 12; i++)
            cr_assert_eq(leaves[i], threads);
    }
}

/* Each index waits for all the others, so the loop ends only if that many threads join it. */
typedef struct meeting {
    pn_run *run;
    size_t host;
    atomic_int present, in_tasks;
} meeting;

static void meet(void *context, size_t index) {
    meeting *m = context;
    (void)index;
    m->in_tasks += omp_in_parallel();
    for (m->present++; m->present < THREADS;)
        usleep(100);
}

static void meet_in_one_index(void *context, size_t index) {
    meeting *m = context;
    if (index == m->host)
        pn_parallel_for(m->run, THREADS, INFINITY, meet, m);
}

Test(threads, a_thread_that_runs_out_of_indexes_helps_a_nested_loop, .timeout = 60) {
    for (size_t host = 0; host < 2; host++) {
        pn_run run;
        meeting m = {&run, host};
        begin(&run, THREADS);
        pn_parallel_for(&run, 2, INFINITY, meet_in_one_index, &m);
        pn_run_end(&run);
        cr_assert_eq(m.in_tasks, THREADS);
    }
}

/* The first two to come wait for each other, so they must be tasks on different threads. */
static void meet_in_pair(atomic_int *present) {
    if (!omp_in_parallel())
        return;
    for (++*present; *present < 2;)
        usleep(100);
}

typedef struct backlog {
    pn_run *run;
    atomic_int present, indexes, queued;
    atomic_bool done;
} backlog;

static void count_index(void *context, size_t index) {
    (void)index;
    ((backlog *)context)->indexes++;
}

/* One thread is kept busy, while the other fills the queue and then starts a loop. */
static void loop_behind_a_backlog(void *context, size_t index) {
    backlog *b = context;
    meet_in_pair(&b->present);
    if (index == 0) {
        for (int i = 0; i < 1000; i++) {
#pragma omp task
            b->queued++;
        }
        pn_parallel_for(b->run, 4, INFINITY, count_index, b);
        b->done = true;
    }
    while (!b->done)
        usleep(100);
}

/* With over 64 tasks waiting for each thread, libgomp runs a new one at once. */
Test(threads, a_loop_ends_even_if_its_helpers_run_at_once, .timeout = 60) {
    pn_run run;
    backlog b = {&run};
    omp_set_num_threads(2);
    begin(&run, 2);
    pn_parallel_for(&run, 2, INFINITY, loop_behind_a_backlog, &b);
    pn_run_end(&run);
    cr_assert(b.indexes == 4 && b.present == 2);
}

static atomic_int sweeps_present, halves_present;

static bool meet_in_sweep(pn_sweep *sweep, size_t side) {
    (void)sweep, (void)side;
    meet_in_pair(&sweeps_present);
    return true;
}

static pn_outcome meet_in_half(pn_dp_problem *problem) {
    meet_in_pair(&halves_present);
    return pn_dense_policy.base_case(problem);
}

Test(threads, the_recursions_sweeps_and_halves_are_openmp_tasks, .timeout = 60) {
    pn_run run;
    begin(&run, 2);
    cr_assert(pn_sweep_halves(&(pn_sweep){.run = &run, .row_count = 2}, INFINITY, meet_in_sweep));
    cr_assert_eq(sweeps_present, 2);

    test_case c = make_hard_case(1, 200, 10);
    pn_item items[CASE_ITEMS];
    uint8_t taken[CASE_ITEMS] = {0};
    pn_policy policy = pn_dense_policy;
    policy.base_case = meet_in_half;
    pn_tuning.task_work = pn_tuning.team_work = pn_tuning.handover_work = 0;
    to_items(&c, items);
    cr_assert(pn_sort_by_weight(&run, items, c.n) && pn_copy_numbered(&run, items, items, c.n, 0));
    pn_subproblem root = {
        .run = &run, .items = items, .n = c.n, .capacity = c.capacity, .taken = taken};
    cr_assert_eq(pn_recurse(root, &policy).optimum, table_optimum(&c));
    cr_assert_gt(halves_present, 2);
    pn_run_end(&run);
}

typedef struct crowd {
    pn_run *run;
    atomic_int present, most;
} crowd;

static void count_crowd(void *context, size_t index) {
    crowd *c = context;
    (void)index;
    int present = ++c->present;
    for (int most = c->most; most < present;)
        atomic_compare_exchange_strong(&c->most, &most, present);
    usleep(200);
    c->present--;
}

static void nest_crowd(void *context, size_t index) {
    (void)index;
    pn_parallel_for(((crowd *)context)->run, 20, INFINITY, count_crowd, context);
}

Test(threads, a_call_keeps_to_its_own_count_in_a_larger_region) {
    omp_set_num_threads(2 * THREADS);
    for (int threads = 2; threads <= THREADS; threads++) {
        pn_run run;
        crowd c = {&run};
        begin(&run, threads);
        pn_parallel_for(&run, 20, INFINITY, nest_crowd, &c);
        pn_run_end(&run);
        cr_assert(c.most > 1 && c.most <= threads, "%d of %d", c.most, threads);
    }
}

static atomic_int working[2];
static atomic_bool leave[2];

static void occupy(void *context, size_t index) {
    atomic_int *own = context;
    (void)index;
    if (leave[own - working])
        return;
    ++*own;
    usleep(1000);
    --*own;
}

static void *keep_busy(void *own) {
    pn_run run;
    begin(&run, THREADS);
    while (!leave[(atomic_int *)own - working])
        pn_parallel_for(&run, 1000, INFINITY, occupy, own);
    pn_run_end(&run);
    return NULL;
}

static void await_shares(int first, int second) {
    while (working[0] != first || working[1] != second)
        usleep(100);
}

Test(threads, callers_get_equal_shares_as_they_come_and_go, .timeout = 60) {
    pthread_t callers[2];
    if (omp_get_max_threads() > THREADS)
        cr_skip_test("the process's budget is larger than the calls'");
    cr_assert_eq(pthread_create(&callers[0], NULL, keep_busy, &working[0]), 0);
    await_shares(THREADS, 0);
    cr_assert_eq(pthread_create(&callers[1], NULL, keep_busy, &working[1]), 0);
    await_shares(THREADS / 2, THREADS / 2);
    leave[0] = true;
    await_shares(0, THREADS);
    leave[1] = true;
    cr_assert(pthread_join(callers[0], NULL) == 0 && pthread_join(callers[1], NULL) == 0);
}

Test(threads, a_hard_member_of_a_batch_gets_the_team) {
    enum { COUNT = 400 };
    test_case easy = make_hard_case(1, 10, 8);
    test_case hard = make_hard_case(1, 38, 50);
    pannier_problem problems[COUNT];
    pannier_result *results[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        problems[i] = to_problem(i == 7 ? &hard : &easy);
    pannier_solve_batch(problems, COUNT, &(pannier_options){sizeof(pannier_options), .threads = 4},
                        results);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert(results[i]->status == PANNIER_OPTIMAL && results[i]->threads == (i == 7 ? 4 : 1));
        pannier_result_free(results[i]);
    }
}

Test(threads, work_and_span_of_known_tasks) {
    pn_run run;
    pn_stats stats;
    begin(&run, 1);
    pn_stats_begin(&run, &stats);
    pn_times before = stats.whole.own;
    pn_fork_end(&(pn_fork){.work = 1000, .span = 100, .most_alone = 200});
    pn_fork_end(&(pn_fork){.work = 1000, .span = 900, .most_alone = 1800});
    pn_times after = stats.whole.own;
    cr_assert(before.work == 0 && after.work == 2000 && after.serial == 800 && after.span == 1000);

    /* A task's span starts where its parent spawned it. */
    const int64_t hour = INT64_C(3600000000000);
    pn_fork fork = {0};
    pn_strand strand;
    pn_strand_begin(&fork, (pn_times){.work = hour, .span = hour}, &strand);
    pn_strand_end(&run, &fork, &strand);
    cr_assert(fork.work == strand.own.work && fork.span == hour + strand.own.span);
    pn_run_end(&run);
}

/* With the real thresholds. Some have so many items that every pass is shared. */
Test(threads, every_count_of_threads_selects_the_same) {
    enum { MANY = 2048 * CASE_ITEMS };
    static int64_t values[MANY];
    static int64_t weights[MANY];
    int shared = 0;
    for (uint64_t i = 0, seed = 7; i < 150; i++) {
        pannier_problem problem = {sizeof problem, 0, values, weights};
        size_t n = i % 25 == 0 ? MANY : (size_t)CASE_ITEMS >> draw(&seed, 0, 2);
        int64_t range = INT64_C(1) << (n == MANY ? 10 : draw(&seed, 22, 27));
        for (uint64_t shape = pn_mix(i); problem.n < n;) {
            uint64_t own = shape;
            test_case c = make_case(&own, pn_min_size(n, CASE_ITEMS), range);
            for (size_t j = 0; j < c.n; j++, problem.n++) {
                weights[problem.n] = c.weights[j] + draw(&seed, 0, 3);
                values[problem.n] = c.values[j] + draw(&seed, 0, 3);
            }
            problem.capacity += c.capacity;
        }
        pannier_options options = {sizeof options, .threads = 1};
        pannier_result *alone = pannier_solve(&problem, &options);
        options.threads = (int32_t)draw(&seed, 2, 16);
        pannier_result *r = pannier_solve(&problem, &options);
        cr_assert(is_consistent(&problem, r) && same_items(alone, r), "case %lu", i);
        shared += r->threads > 1;
        pannier_result_free(alone);
        pannier_result_free(r);
    }
    cr_assert_geq(shared, 20);
}
