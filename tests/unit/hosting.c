/* The library as a guest in someone else's process. */
#include "runtime/machine.h"
#include "runtime/tuning.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <jemalloc/jemalloc.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Solves by both methods, with work enough for threads. Returns the fewest threads used, or 0. */
static int solve_in_parallel(int threads) {
    test_case c = make_hard_case(1, 200, 15);
    test_case sparse = make_hard_case(1, 40, 50);
    pannier_problem problems[] = {to_problem(&sparse), to_problem(&c)};
    int used = threads;
    for (int dense = 0; dense < 2; dense++) {
        pannier_result *r = pannier_solve(
            &problems[dense], &(pannier_options){sizeof(pannier_options), dense, threads});
        used = r->status == PANNIER_OPTIMAL && is_consistent(&problems[dense], r)
                   ? (int)pn_min(used, r->threads)
                   : 0;
        pannier_result_free(r);
    }
    return used;
}

static int count_threads(void) {
    struct stat tasks;
    cr_assert_eq(stat("/proc/self/task", &tasks), 0);
    return (int)tasks.st_nlink - 2;
}

static void *call_often(void *nothing) {
    return solve_in_parallel(4) > 0 ? (void *)call_often : nothing;
}

Test(hosting, many_callers_on_small_stacks_share_one_budget) {
    pthread_t callers[64];
    int threads = count_threads();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    for (int i = 0; i < 64; i++)
        cr_assert_eq(pthread_create(&callers[i], &attributes, call_often, NULL), 0);
    for (int i = 0; i < 64; i++) {
        void *solved = NULL;
        cr_assert(pthread_join(callers[i], &solved) == 0 && solved);
    }
    pthread_attr_destroy(&attributes);
    /* The callers are gone. That leaves this thread, a leader and its workers. */
    cr_assert(count_threads() <= threads + 1 + pn_max(4, omp_get_max_threads()));
}

/* Doubles that must be rounded take the deepest way through the front end. */
static void *explain_doubles(void *explained) {
    static double values[CASE_ITEMS];
    static double weights[CASE_ITEMS];
    uint64_t seed = 7;
    for (size_t j = 0; j < CASE_ITEMS; j++) {
        values[j] = (double)draw(&seed, 1, 5000) / 7;
        weights[j] = (double)draw(&seed, 1, 5000) / 3;
    }
    pannier_problem problem = {sizeof problem, CASE_ITEMS, .real_values = values,
                               .real_weights = weights, .real_capacity = 50000.1};
    pannier_result *result =
        pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), .threads = 1,
                                                   .flags = PANNIER_EXPLAIN});
    *(bool *)explained = result->explanation && result->explanation->reversed[0].found;
    pannier_result_free(result);
    return NULL;
}

Test(hosting, an_explanation_fits_a_small_stack) {
    pthread_t caller;
    pthread_attr_t attributes;
    bool explained = false;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    cr_assert_eq(pthread_create(&caller, &attributes, explain_doubles, &explained), 0);
    cr_assert(pthread_join(caller, NULL) == 0 && explained);
    pthread_attr_destroy(&attributes);
}

Test(hosting, inside_the_hosts_region) {
    cpu_set_t before;
    cpu_set_t after;
    int used[2] = {0, 0};
    omp_set_num_threads(7);
    omp_set_max_active_levels(1);
    sched_getaffinity(0, sizeof before, &before);
#pragma omp parallel num_threads(2)
    used[omp_get_thread_num()] = solve_in_parallel(2);
    sched_getaffinity(0, sizeof after, &after);
    cr_assert(used[0] > 0 && used[1] > 0 && CPU_EQUAL(&before, &after));
    cr_assert(omp_get_max_threads() == 7 && omp_get_max_active_levels() == 1);
}

static int expect_traps(const pannier_progress *progress, void *calls) {
    (void)progress;
    cr_assert(fegetexcept() == (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW) &&
              fegetround() == FE_UPWARD);
    return ++*(int *)calls;
}

Test(hosting, the_hosts_arithmetic_is_set_aside_and_put_back) {
    enum { CASES = 300 };
    static test_case cases[CASES];
    pannier_result *usual[CASES];
    for (uint64_t i = 0, seed = 1; i < CASES; i++) {
        cases[i] = make_case(&seed, 60, 5000);
        pannier_problem problem = to_problem(&cases[i]);
        usual[i] = pannier_solve(&problem, NULL);
    }
    if (feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW) == -1)
        cr_skip_test("this processor cannot trap");
    fesetround(FE_UPWARD);
    for (size_t i = 0; i < CASES; i++) {
        pannier_problem problem = to_problem(&cases[i]);
        pannier_result *r = pannier_solve(&problem, NULL);
        cr_assert(same_items(r, usual[i]));
        pannier_result_free(r);
        pannier_result_free(usual[i]);
    }
    int calls = 0;
    test_case hard = make_hard_case(1, 100, 55);
    pannier_problem problem = to_problem(&hard);
    pannier_options options = {sizeof options, .progress = expect_traps, .context = &calls};
    pannier_result_free(pannier_solve(&problem, &options));
    options.gap = NAN;
    pannier_result_free(pannier_solve(&problem, &options));
    cr_assert_eq(expect_traps(NULL, &calls), 2);
}

static int cancel_own_thread(const pannier_progress *progress, void *calls) {
    (void)progress;
    pthread_cancel(pthread_self());
    usleep(1); /* a cancellation point */
    return ++*(int *)calls == 3;
}

static void *solve_until_cancelled(void *calls) {
    static test_case hard;
    static pannier_problem problem;
    static pannier_options options = {sizeof options, .threads = 3, .progress = cancel_own_thread};
    hard = make_hard_case(1, 100, 55);
    problem = to_problem(&hard);
    options.context = calls;
    pannier_result_free(pannier_solve(&problem, &options));
    pthread_testcancel();
    return NULL;
}

Test(hosting, pthread_cancel_waits_for_the_call_to_return) {
    pthread_t caller;
    void *ended = NULL;
    int calls = 0;
    cr_assert(pthread_create(&caller, NULL, solve_until_cancelled, &calls) == 0 &&
              pthread_join(caller, &ended) == 0);
    cr_assert(ended == PTHREAD_CANCELED && calls == 3 && solve_in_parallel(3) == 3);
}

/* Sanitizers replace the allocator, make system calls and do not survive fork. */
#ifndef PN_SANITIZE

static void expect_clean_exit(pid_t child) {
    int status = -1;
    cr_assert(waitpid(child, &status, 0) == child && status == 0, "status %d", status);
}

Test(hosting, after_fork) {
    atomic_int host = 0;
#pragma omp parallel num_threads(2)
    host++;
    cr_assert(host == 2 && solve_in_parallel(3) == 3);
    pid_t child = fork();
    if (child == 0)
        _exit(solve_in_parallel(3) != 3);
    expect_clean_exit(child);
}

static int fork_once(const pannier_progress *progress, void *child) {
    static int reports;
    (void)progress;
    if (*(pid_t *)child < 0 && ++reports % 8 == 0)
        *(pid_t *)child = fork();
    return 0;
}

/* Both processes finish the call, alone or as a batch, with the same answer. */
Test(hosting, fork_inside_the_progress_callback, .timeout = 120) {
    test_case hard = make_hard_case(1, 40, 55);
    pn_tuning.report_nanoseconds = 100000;
    pannier_problem problems[] = {to_problem(&hard), to_problem(&hard)};
    pannier_result *expected = pannier_solve(problems, NULL);
    for (int i = 0; i < 4; i++) {
        pid_t child = -1;
        pannier_options options = {sizeof options, .threads = i % 2 ? 3 : 1, .progress = fork_once,
                                   .context = &child};
        pannier_result *results[2] = {NULL, NULL};
        if (i < 2)
            results[1] = pannier_solve(problems, &options);
        else
            pannier_solve_batch(problems, 2, &options, results);
        bool right = results[1]->status == PANNIER_OPTIMAL && same_items(results[1], expected);
        if (child == 0)
            _exit(!right);
        cr_assert(right);
        cr_assert(child > 0);
        expect_clean_exit(child);
        pannier_result_free(results[0]);
        pannier_result_free(results[1]);
    }
    pannier_result_free(expected);
}

static unsigned arena_count(void) {
    unsigned count = 0;
    cr_assert_eq(mallctl("arenas.narenas", &count, &(size_t){sizeof count}, NULL, 0), 0);
    return count;
}

Test(hosting, rows_come_from_arenas_and_go_back) {
    test_case c = make_hard_case(1, 100, 19);
    pannier_problem problem = to_problem(&c);
    unsigned arenas = arena_count();
    size_t resident = pn_machine_resident_bytes("");
    pannier_result *r = pannier_solve(
        &problem, &(pannier_options){sizeof(pannier_options), PANNIER_METHOD_DENSE, 2});
    cr_assert_str_eq(r->allocator, "jemalloc");
    cr_assert(arena_count() > arenas && r->peak_bytes > 80 << 20);
    cr_assert(pn_machine_resident_bytes("") < resident + (8 << 20));
    pannier_result_free(r);
}

static void *solve_once(void *problem) {
    pannier_result_free(
        pannier_solve(problem, &(pannier_options){sizeof(pannier_options), PANNIER_METHOD_DENSE}));
    return NULL;
}

Test(hosting, resident_memory_stays_flat) {
    test_case rows = make_hard_case(1, 9, 16);
    pannier_problem with_rows = to_problem(&rows);
    size_t resident = 0;
    for (uint64_t i = 0, seed = 1; i < 1100000; i++) {
        pthread_t thread;
        test_case c = make_case(&seed, 12, 1000);
        pannier_problem problem = to_problem(&c);
        pannier_result_free(pannier_solve(&problem, NULL));
        if (i % 100 == 0)
            cr_assert(pthread_create(&thread, NULL, solve_once, &with_rows) == 0 &&
                      pthread_join(thread, NULL) == 0);
        resident = i == 100000 ? pn_machine_resident_bytes("") : resident;
    }
    cr_assert(pn_machine_resident_bytes("") < resident + (4 << 20) &&
              arena_count() < 200 + 4 * (unsigned)omp_get_num_procs());
}

/* Any system call but these two kills the child. Reading the clock is one on some machines. */
static bool forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

Test(hosting, small_solves_make_no_system_call) {
    /* jemalloc would otherwise return idle pages on a timer of its own. */
    cr_assert_eq(mallctl("thread.arena", NULL, NULL, &(unsigned){0}, sizeof(unsigned)), 0);
    cr_assert_eq(mallctl("arena.0.dirty_decay_ms", NULL, NULL, &(ssize_t){-1}, sizeof(ssize_t)), 0);
    pid_t child = fork();
    for (uint64_t i = 0, seed = 1; child == 0; i++) {
        test_case c = make_case(&seed, 50, 1000);
        pannier_problem problem = to_problem(&c);
        pannier_result_free(pannier_solve(&problem, NULL));
        if (i == 3000 && !forbid_system_calls())
            _exit(1);
        if (i == 6000)
            _exit(0);
    }
    expect_clean_exit(child);
}

#endif
