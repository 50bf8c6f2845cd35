/* One round, and what happens between two. */
#include "runtime/rounds.h"

#include "runtime/parallel_for.h"
#include "runtime/series.h"
#include "runtime/tuning.h"

static pn_worker *busy_worker(pn_rounds *rounds, size_t index) {
    return &rounds->workers[rounds->busy_places[index]];
}

/* Only a worker that has used its whole round has a subtree that is worth sharing. Returns the
 * place after the last worker that it has tried to start. */
static size_t share_work(pn_rounds *rounds) {
    size_t idle = 0;
    for (size_t i = 0; i < rounds->busy_count; i++) {
        pn_worker *donor = busy_worker(rounds, i);
        for (size_t k = 0;
             k < pn_tuning.donations && donor->busy && donor->work >= rounds->allowed_work; k++) {
            while (idle < rounds->most_workers && rounds->workers[idle].busy)
                idle++;
            if (idle < rounds->most_workers &&
                !rounds->calls->donate(rounds->context, donor, &rounds->workers[idle]))
                rounds->most_workers = idle; /* none after it has ever been started */
        }
        rounds->work += (double)donor->work;
        donor->work = 0;
    }
    return pn_min_size(idle + 1, rounds->most_workers);
}

static void end_round(pn_rounds *rounds) {
    size_t end = (size_t)rounds->busy_places[rounds->busy_count - 1] + 1;
    for (pn_worker *worker = rounds->workers; worker < rounds->workers + end; worker++) {
        if (worker->paused)
            rounds->calls->collect(rounds->context, worker);
        worker->paused = false;
    }
    size_t receivers_end = share_work(rounds);
    end = pn_max_size(end, receivers_end);
    rounds->busy_count = 0;
    for (size_t i = 0; i < end; i++)
        if (rounds->workers[i].busy)
            rounds->busy_places[rounds->busy_count++] = (uint8_t)i;
}

static void run_worker(void *context, size_t index) {
    pn_rounds *rounds = context;
    if (!pn_stopped(rounds->run))
        rounds->calls->search(rounds->context, busy_worker(rounds, index));
}

static double work_of_round(const void *context) {
    const pn_rounds *rounds = context;
    return rounds->busy_count > 1 ? (double)(rounds->busy_count * rounds->round_work) : 0;
}

/* The workers divide the work that is left, so the last round hardly passes the limit. */
static bool run_round(void *context) {
    pn_rounds *rounds = context;
    if (rounds->busy_count == 0 || rounds->run->halted ||
        (rounds->calls->prepare && !rounds->calls->prepare(rounds->context)) ||
        rounds->work > rounds->work_limit)
        return false;
    double share = (rounds->work_limit - rounds->work) / (double)rounds->busy_count;
    rounds->allowed_work = (size_t)fmin(share + 1, (double)rounds->round_work);
    pn_parallel_for(rounds->run, rounds->busy_count,
                    (double)(rounds->busy_count * rounds->allowed_work), run_worker, rounds);
    end_round(rounds);
    return true;
}

/* Starting the first worker counts as a round, since that may pause it already. */
bool pn_run_rounds(pn_rounds *rounds) {
    static const pn_series ROUNDS = {.work_ahead = work_of_round, .step = run_round};
    rounds->allowed_work = SIZE_MAX;
    rounds->busy_count = 1;
    rounds->busy_places[0] = 0;
    end_round(rounds);
    pn_run_series(rounds->run, &ROUNDS, rounds);
    return rounds->busy_count == 0 && !rounds->run->halted;
}
