/* A solve keeps to its limits on memory, time and threads. */
#include "dp/core_sweep.h"
#include "runtime/machine.h"
#include "runtime/workspace.h"
#include "support/cases.h"
#include "support/shell.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static void expect_sound(const pannier_problem *problem, pannier_result *r, int64_t optimum,
                         pannier_status stop) {
    cr_assert(is_consistent(problem, r) && (r->status == stop || r->status == PANNIER_OPTIMAL));
    cr_assert(r->value >= greedy_value(problem) && r->value <= optimum && r->bound >= optimum);
    pannier_result_free(r);
}

/* A hard subset sum whose optimum is known: every other item fills the capacity. */
static test_case make_planted_case(size_t n, int bits) {
    test_case c = make_hard_case(1, n, bits);
    c.capacity = 0;
    for (size_t i = 0; i < n; i += 2)
        c.capacity += c.weights[i];
    return c;
}

Test(limits, memory_stays_under_any_limit) {
    for (uint64_t i = 0, seed = 2; i < 3000; i++) {
        test_case c = make_case(&seed, 60, 2000);
        pannier_problem problem = to_problem(&c);
        pannier_options options = {sizeof options, i % 4 == 0,
                                   .memory_limit = (size_t)draw(&seed, 1, 1 << draw(&seed, 8, 18))};
        pannier_result *r = pannier_solve(&problem, &options);
        pannier_result *free_run = pannier_solve(&problem, NULL);
        cr_assert(r->peak_bytes <= options.memory_limit);
        expect_sound(&problem, r, free_run->value, PANNIER_MEMORY_LIMIT);
        pannier_result_free(free_run);
    }
}

Test(limits, a_tight_limit_takes_a_slower_exact_route) {
    test_case c = make_hard_case(1, 34, 50);
    pannier_problem problem = to_problem(&c);
    pannier_result *roomy = pannier_solve(&problem, NULL);
    pannier_result *tight =
        pannier_solve(&problem, &(pannier_options){sizeof(pannier_options),
                                                   .memory_limit = roomy->peak_bytes / 8});
    cr_assert(tight->status == PANNIER_OPTIMAL && tight->value == roomy->value);
    pannier_result_free(roomy);
    pannier_result_free(tight);
}

/* With four rows and without them. */
Test(limits, a_few_megabytes_are_enough) {
    for (int i = 0; i < 2; i++) {
        test_case c = make_hard_case(2, 40, 52);
        pannier_problem problem = to_problem(&c);
        pn_tuning.four_row_items = i == 0 ? 30 : SIZE_MAX;
        pn_tuning.unswept_items = 0;
        pannier_result *roomy = pannier_solve(&problem, NULL);
        pannier_result *tight = pannier_solve(
            &problem, &(pannier_options){sizeof(pannier_options), .memory_limit = 2 << 20});
        cr_assert(roomy->peak_bytes > 2 << 20 && tight->peak_bytes <= 2 << 20, "case %d", i);
        cr_assert(is_consistent(&problem, tight) && tight->status == PANNIER_OPTIMAL &&
                  tight->value == roomy->value);
        pannier_result_free(roomy);
        pannier_result_free(tight);
    }
}

/* Solves with the default allowance for rows, and with a small one that they would outgrow. */
static void expect_rows_to_give_way(const pannier_problem *problem, size_t allowance) {
    const pannier_options options = {sizeof options, .threads = 1};
    size_t usual = pn_tuning.row_bytes;
    pannier_result *roomy = pannier_solve(problem, &options);
    pn_tuning.row_bytes = allowance;
    pannier_result *tight = pannier_solve(problem, &options);
    pn_tuning.row_bytes = usual;
    cr_assert_gt(roomy->peak_bytes, 3 * allowance);
    cr_assert_lt(tight->peak_bytes, 2 * allowance);
    cr_assert(tight->status == PANNIER_OPTIMAL && tight->value == roomy->value &&
              tight->selection_count == roomy->selection_count);
    for (size_t rank = 1; rank < tight->selection_count; rank++)
        cr_assert_eq(tight->others[rank - 1]->value, roomy->others[rank - 1]->value);
    pannier_result_free(roomy);
    pannier_result_free(tight);
}

Test(limits, rows_keep_to_their_allowance_with_no_limit) {
    pn_tuning.four_row_items = SIZE_MAX;
    pn_tuning.page_bytes = pn_tuning.extent_bytes = 16 << 10;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        test_case c = make_hard_case(seed, 36, 50);
        pannier_problem problem = to_problem(&c);
        expect_rows_to_give_way(&problem, 512 << 10);
        for (size_t best = 1; best <= 4; best += 3) {
            problem.rules = &(pannier_rules){.size = sizeof(pannier_rules),
                                             .flags = PANNIER_MAX_ITEMS,
                                             .min_items = 18,
                                             .max_items = 18,
                                             .best = best};
            expect_rows_to_give_way(&problem, 1 << 20);
        }
    }
}

Test(limits, a_limit_of_the_callers_replaces_the_allowance) {
    test_case c = make_hard_case(1, 34, 50);
    pannier_problem problem = to_problem(&c);
    pn_tuning.four_row_items = SIZE_MAX;
    pn_tuning.row_bytes = 64 << 10;
    pannier_result *r = pannier_solve(
        &problem, &(pannier_options){sizeof(pannier_options), .memory_limit = 1 << 30});
    cr_assert(r->status == PANNIER_OPTIMAL && r->peak_bytes > 2 << 20);
    pannier_result_free(r);
}

Test(limits, a_stop_takes_as_many_copies_as_greedy) {
    const pannier_options stopped = {sizeof stopped, .cancel = &(pannier_cancel){1}};
    const int64_t sizes[] = {18611, 75606, 9271};
    const int64_t many = 1000000000000;
    pannier_problem bulk = {
        sizeof bulk, 3, sizes, sizes, 51744 * many + 1, (int64_t[]){many, many, many}};
    pannier_result *r = pannier_solve(&bulk, &stopped);
    cr_assert(is_consistent(&bulk, r) && bulk.capacity - r->weight < 9271);
    pannier_result_free(r);
    for (uint64_t i = 0, seed = 3; i < 2000; i++) {
        test_case c = make_case(&seed, (size_t)draw(&seed, 1, 12), 100000);
        int64_t counts[CASE_ITEMS] = {0};
        for (size_t j = 0; j < c.n; j++)
            counts[j] = draw(&seed, 1, INT64_C(1) << draw(&seed, 1, 38));
        c.capacity *= counts[0];
        pannier_problem problem = to_problem(&c);
        problem.counts = counts;
        r = pannier_solve(&problem, &stopped);
        cr_assert(is_consistent(&problem, r) && r->value >= greedy_value(&problem), "case %lu", i);
        pannier_result_free(r);
    }
}

Test(limits, rows_larger_than_the_machine) {
    test_case c = make_hard_case(1, 100, 50);
    pannier_problem problem = to_problem(&c);
    pannier_result *r =
        pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), PANNIER_METHOD_DENSE});
    cr_assert(r->status == PANNIER_MEMORY_LIMIT && is_consistent(&problem, r) &&
              r->value >= greedy_value(&problem));
    pannier_result_free(r);
}

static pannier_cancel cancel;
static pthread_t caller;

static void on_signal(int number) {
    (void)number;
    pannier_cancel_request(&cancel);
}

static void *cancel_from_thread(void *nothing) {
    pannier_cancel_request(&cancel);
    return nothing;
}

static int on_progress(const pannier_progress *progress, void *how) {
    cr_assert(pthread_equal(caller, pthread_self()));
    cr_assert(progress->seconds > 0 && progress->value > 0 && progress->bound >= progress->value);
    pthread_t thread;
    if (*(int *)how == 1)
        return raise(SIGUSR1);
    if (*(int *)how == 2)
        return pthread_create(&thread, NULL, cancel_from_thread, NULL) ||
               pthread_join(thread, NULL);
    return 1;
}

/* These solves would run for minutes. */
Test(limits, each_way_to_stop) {
    caller = pthread_self();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    for (int i = 0; i < 16; i++) {
        int how = i % 4;
        int dense = i / 4 % 2;
        test_case c = make_planted_case(dense ? 250 : 100, dense ? 21 : 55);
        pannier_problem problem = to_problem(&c);
        pannier_options options = {sizeof options, dense, 1 + i / 8, .cancel = &cancel,
                                   .context = &how};
        options.progress = how < 3 ? on_progress : NULL;
        options.time_limit = how < 3 ? 0 : 0.02;
        cancel = (pannier_cancel){0};
        pannier_result *r = pannier_solve(&problem, &options);
        cr_assert_eq(r->status, how < 3 ? PANNIER_INTERRUPTED : PANNIER_TIME_LIMIT);
        expect_sound(&problem, r, c.capacity, r->status);
    }
}

static int interrupt_on_the_caller(const pannier_progress *progress, void *calls) {
    (void)progress;
    cr_assert(pthread_equal(caller, pthread_self()));
    return ++*(int *)calls == 2;
}

/* A short batch gives its threads to one problem at a time, and a long one a problem to each. */
Test(limits, a_batch_reports_on_the_calling_thread) {
    enum { LONG = 200 };
    test_case c = make_planted_case(100, 55);
    pannier_problem problems[LONG];
    pannier_result *results[LONG];
    caller = pthread_self();
    for (size_t i = 0; i < LONG; i++)
        problems[i] = to_problem(&c);
    for (size_t count = 2; count <= LONG; count += LONG - 2) {
        int calls = 0;
        pannier_options options = {sizeof options, .threads = 3,
                                   .progress = interrupt_on_the_caller, .context = &calls};
        pannier_solve_batch(problems, count, &options, results);
        for (size_t i = 0; i < count; i++)
            expect_sound(problems, results[i], c.capacity, PANNIER_INTERRUPTED);
        cr_assert_eq(calls, 2);
    }
}

Test(limits, container_limits, .init = shell_enter, .fini = shell_leave) {
    unsetenv("OMP_NUM_THREADS");
    expect_run("mkdir -p proc/self sys/fs/cgroup/{a/b,memory,cpu}", 0, "");
    write_file("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    write_file("proc/self/cgroup", "0::/a/b\n");
    write_file("sys/fs/cgroup/a/b/memory.max", "max\n");
    write_file("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
    cr_assert(pn_machine_free_bytes(".") == 8192000 && pn_machine_thread_cap(".") == INT_MAX);
    write_file("sys/fs/cgroup/a/memory.max", "5000\n");
    write_file("sys/fs/cgroup/a/memory.current", "3000\n");
    write_file("sys/fs/cgroup/a/memory.stat", "anon 1\ninactive_file 500\n");
    write_file("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
    cr_assert(pn_machine_free_bytes(".") == 2500 && pn_machine_thread_cap(".") == 3);
    write_file("sys/fs/cgroup/a/memory.stat",
               "anon 1\ninactive_file 500\nactive_file 2000\nslab_reclaimable 100\n");
    cr_assert_eq(pn_machine_free_bytes("."), 4600);
    write_file("sys/fs/cgroup/a/memory.high", "4000\n");
    cr_assert_eq(pn_machine_free_bytes("."), 3600);
    write_file("proc/self/cgroup", "4:memory:/docker/unseen\n2:cpuacct,cpu:/docker/unseen\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
    write_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    cr_assert(pn_machine_free_bytes(".") == 600 && pn_machine_thread_cap(".") == 1);
    write_file("sys/fs/cgroup/memory/memory.stat",
               "cache 9\nactive_file 9\ntotal_inactive_file 10\ntotal_active_file 80\n");
    cr_assert_eq(pn_machine_free_bytes("."), 690);
    const char *const settings[] = {"", " ", "0", "many", "4"};
    for (int i = 0; i < 5; i++) {
        setenv("OMP_NUM_THREADS", settings[i], true);
        cr_assert_eq(pn_machine_thread_cap("."), i < 4 ? 1 : INT_MAX);
    }
}

Test(limits, ranks_take_little_more_than_their_changes) {
    enum { RANKS = 60000 };
    test_case c = make_hard_case(1, 17, 20);
    pannier_problem problem = to_problem(&c);
    problem.rules = &(pannier_rules){.size = sizeof(pannier_rules), .best = RANKS};
    pannier_result *r = pannier_solve(&problem, NULL);
    cr_assert_eq(r->selection_count, RANKS);
    cr_assert_lt(r->peak_bytes, (size_t)RANKS * 500);
    pannier_result_free(r);
}

Test(limits, time_is_left_for_the_runners_up) {
    test_case c = make_hard_case(1, 30, 20);
    pannier_problem problem = to_problem(&c);
    problem.rules = &(pannier_rules){.size = sizeof(pannier_rules), .best = 100000};
    pannier_options slow[] = {{.size = sizeof *slow, .time_limit = 1000, .rank_seconds = 1},
                              {.size = sizeof *slow, .time_limit = 1000, .rank_item_seconds = 0.1}};
    for (size_t i = 0; i < 4; i++) {
        pannier_result *r = NULL;
        if (i < 2)
            r = pannier_solve(&problem, &slow[i]);
        else
            pannier_solve_batch(&problem, 1, &slow[i % 2], &r);
        cr_assert(r->status == PANNIER_TIME_LIMIT && r->selection_count > 100 &&
                  r->selection_count < 100000);
        pannier_result_free(r);
    }
}

/* A row of a single state is always allowed, so here the meet in the middle gets every stage. */
Test(limits, a_core_solve_says_when_its_row_met_the_allowance) {
    static small_model small;
    static listed_selection list[LISTED_SELECTIONS];
    int met[2] = {0};
    for (uint64_t turn = 0, seed = 5; turn < 1000; turn++) {
        make_listable_model(&seed, 2000, &small);
        const pn_model *model = &small.model;
        if (model->capacities == 1 && list_selections(model, true, list) > 0 &&
            solve_relaxation(&small) == PN_OPEN) {
            pn_tuning.row_bytes = turn % 2 ? 0 : pn_default_tuning.row_bytes;
            pn_pool pool = pn_pool_of_ranks(model, 1, -PN_INFINITY, false);
            pn_core core;
            cr_assert(pn_set_base(&pool, small.base));
            cr_assert(pn_list_core(model, &small.lagrangian, pool.cutoff, 1 << 20, 1 << 20, &core));
            pn_core_solve solve = {.core = &core,
                                   .pool = &pool,
                                   .trial_cutoff = pool.cutoff,
                                   .bound = pool.bound,
                                   .work_limit = INFINITY};
            cr_assert_eq(pn_sweep_core(&solve), PN_NONE);
            cr_assert(pool.count == 1 && pool.value == list->value, "case %lu", turn);
            met[turn % 2] += solve.out_of_memory;
            pn_core_end(&core);
            pn_pool_end(&pool);
        }
        pn_run_end(model->run);
    }
    cr_assert(met[0] == 0 && met[1] > 50, "%d and %d", met[0], met[1]);
}
