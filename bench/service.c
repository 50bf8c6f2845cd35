/* service CALLERS: throughput and latency as a service sees them. Prints one JSON object. */
#include <pannier.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SMALL = 50, LARGE = 5000, PROBLEMS = 50000, CALLS = 50000, ROUNDS = 9, MOST_CALLERS = 64 };

enum { LONG_ITEMS = 400, LONG_CALLS = 96 /* for all callers together */ };

static int64_t values[PROBLEMS * SMALL], weights[PROBLEMS * SMALL];
static pannier_problem problems[PROBLEMS];
static pannier_result *results[PROBLEMS];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(double *samples, size_t n, double share) {
    qsort(samples, n, sizeof *samples, ascending);
    return samples[(size_t)(share * (double)n)];
}

static pannier_problem problem_at(size_t first, size_t n) {
    return (pannier_problem){sizeof(pannier_problem), n, values + first, weights + first,
                             (int64_t)n * 2500};
}

static double batch_rate(int threads) {
    pannier_options options = {.size = sizeof options, .threads = threads};
    double start = now();
    pannier_solve_batch(problems, PROBLEMS, &options, results);
    double rate = PROBLEMS / (now() - start);
    for (size_t i = 0; i < PROBLEMS; i++)
        pannier_result_free(results[i]);
    return rate;
}

/* One call in fifty is large enough to need the allocator. */
static void *call(void *latencies) {
    for (size_t i = 0; i < CALLS; i++) {
        pannier_problem problem = i % 50 ? problems[i] : problem_at(i, LARGE);
        double start = now();
        pannier_result_free(pannier_solve(&problem, NULL));
        ((double *)latencies)[i] = 1e6 * (now() - start);
    }
    return NULL;
}

/* Each takes several milliseconds, so the callers share the threads. */
static void *call_long(void *left) {
    pannier_options options = {.size = sizeof options, .method = PANNIER_METHOD_DENSE};
    for (int i = 0; (i = atomic_fetch_sub((atomic_int *)left, 1)) > 0;) {
        pannier_problem problem = problem_at((size_t)i, LONG_ITEMS);
        pannier_result_free(pannier_solve(&problem, &options));
    }
    return NULL;
}

static double long_call_rate(size_t callers) {
    pthread_t threads[MOST_CALLERS];
    atomic_int left = LONG_CALLS;
    double start = now();
    for (size_t i = 0; i < callers; i++)
        if (pthread_create(&threads[i], NULL, call_long, &left) != 0)
            exit(1);
    for (size_t i = 0; i < callers; i++)
        pthread_join(threads[i], NULL);
    return LONG_CALLS / (now() - start);
}

int main(int argc, char **argv) {
    size_t callers = argc > 1 ? strtoul(argv[1], NULL, 10) : 2;
    if (callers < 1 || callers > MOST_CALLERS)
        return 2;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < (size_t)PROBLEMS * SMALL; i++) {
        values[i] = 1 + nrand48(seed) % 10000;
        weights[i] = 1 + nrand48(seed) % 10000;
    }
    for (size_t i = 0; i < PROBLEMS; i++)
        problems[i] = problem_at(i * SMALL, SMALL);
    double rates[2][ROUNDS];
    for (int round = 0; round < 2 * ROUNDS; round++)
        rates[round % 2][round / 2] = batch_rate(1 + round % 2);

    static double latencies[MOST_CALLERS * CALLS];
    pthread_t threads[MOST_CALLERS];
    for (size_t i = 0; i < callers; i++)
        if (pthread_create(&threads[i], NULL, call, latencies + i * CALLS) != 0)
            return 1;
    for (size_t i = 0; i < callers; i++)
        pthread_join(threads[i], NULL);
    pannier_result *one = pannier_solve(problems, NULL);
    size_t n = callers * CALLS;
    printf("{\"allocator\": \"%s\", \"callers\": %zu, \"batch/s, 1 thread\": %.0f, \"batch/s, 2 "
           "threads\": %.0f, "
           "\"long calls/s\": %.1f, \"p50 us\": %.1f, \"p99 us\": %.1f, \"p99.9 us\": %.1f}\n",
           one->allocator, callers, quantile(rates[0], ROUNDS, 0.5),
           quantile(rates[1], ROUNDS, 0.5), long_call_rate(callers), quantile(latencies, n, 0.5),
           quantile(latencies, n, 0.99), quantile(latencies, n, 0.999));
    pannier_result_free(one);
    return 0;
}
