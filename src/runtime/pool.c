#include "runtime/pool.h"

#include "runtime/crew.h"
#include "runtime/platform.h"
#include "runtime/tuning.h"

#include <assert.h>
#include <sched.h>

/* The lock also guards each team's `working` and each open loop's `helpers` and links. */
static struct pool { // NOLINT(clang-analyzer-optin.performance.Padding): watched apart
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool slept; /* that is ready */
    pn_loop *oldest;
    int budget;  /* threads that may work at once: the most that a present team asked for */
    int working; /* callers with a team, and helpers on a loop */
    int idle;    /* helpers that are starting, or looking for a loop */
    int sleepers;
    _Alignas(64) atomic_int teams;
    _Alignas(64) atomic_uint changes;
} pool = {PTHREAD_MUTEX_INITIALIZER};

static _Thread_local pn_loop *innermost;

void pn_pool_after_fork(void) {
    pool = (struct pool){PTHREAD_MUTEX_INITIALIZER};
    innermost = NULL;
    pn_crew_after_fork();
}

static void lock(void) { pn_lock_briefly(&pool.lock); }

static void unlock(void) { pthread_mutex_unlock(&pool.lock); }

static void announce(void) {
    pool.changes++;
    if (pool.sleepers > 0)
        pthread_cond_broadcast(&pool.changed);
}

/* Watches for an announcement, with the lock released. False if none comes in time. */
static bool watch(int64_t nanoseconds) {
    unsigned seen = pool.changes;
    unlock();
    for (int64_t end = pn_now() + nanoseconds; pool.changes == seen && pn_now() < end;)
        sched_yield();
    lock();
    return pool.changes != seen;
}

/* How many more threads could work on it. */
static int vacancies(const pn_loop *loop) {
    size_t left = loop->count - pn_min_size(loop->next, loop->count);
    return (int)pn_min_size(left, (size_t)(loop->width - 1 - loop->helpers));
}

static int room_in(const pn_team *team) {
    return (int)pn_min(team->threads - team->working, pool.budget - pool.working);
}

static bool descends(const pn_loop *loop, const pn_loop *ancestor) {
    while (loop && loop != ancestor)
        loop = loop->parent;
    return loop != NULL;
}

/* The team with the fewest threads comes first, then the loop with the fewest, then the oldest,
 * whose indexes are the largest. A thread that waits for a loop helps only with that loop's
 * descendants, which bounds both its delay and its stack. */
static pn_loop *choose(const pn_loop *awaited) {
    pn_loop *best = NULL;
    int least = INT32_MAX;
    for (pn_loop *loop = pool.oldest; loop; loop = loop->younger) {
        const pn_team *team = loop->run->team;
        int rank = team->working * PN_MOST_THREADS + loop->helpers;
        if (rank < least && vacancies(loop) > 0 &&
            (awaited ? descends(loop, awaited) : room_in(team) > 0)) {
            best = loop;
            least = rank;
        }
    }
    return best;
}

/* With `reconsider`, returns after any index if several teams want threads. */
static void work_on(pn_loop *loop, bool reconsider) {
    pn_loop *outer = innermost;
    innermost = loop;
    for (size_t i = 0; (i = atomic_fetch_add(&loop->next, 1)) < loop->count;) {
        loop->body(loop->context, i);
        if (reconsider && pool.teams > 1)
            break;
    }
    innermost = outer;
}

/* A helper is `extra` unless its thread already counts as working for the team. */
static void help_with(pn_loop *loop, bool extra) {
    pn_team *team = loop->run->team;
    loop->helpers++;
    team->working += extra;
    pool.working += extra;
    pool.idle -= extra;
    unlock();
    work_on(loop, extra);
    lock();
    pool.idle += extra;
    pool.working -= extra;
    team->working -= extra;
    if (--loop->helpers == 0)
        announce();
}

/* An OpenMP task. It stays through the short gaps between loops. */
static void serve(pn_crew *crew) {
    lock();
    for (bool wanted = true; wanted;) {
        pn_loop *loop = choose(NULL);
        if (loop)
            help_with(loop, true);
        else
            wanted = pool.working + pool.idle <= pool.budget && watch(pn_tuning.helper_nanoseconds);
    }
    pool.idle--;
    pn_crew_return(crew);
    unlock();
}

static void recruit(void) {
    int64_t wanted = 0;
    for (const pn_loop *loop = pool.oldest; loop; loop = loop->younger)
        wanted += pn_clamp(room_in(loop->run->team), 0, vacancies(loop));
    wanted = pn_min(wanted, pool.budget - pool.working);
    while (pool.idle < wanted && pn_crew_dispatch(serve, pool.budget - 1))
        pool.idle++;
}

static pn_loop **link_to(const pn_loop *loop) {
    pn_loop **link = &pool.oldest;
    while (*link != loop)
        link = &(*link)->younger;
    return link;
}

static void open_loop(pn_loop *loop) {
    pn_team *team = loop->run->team;
    if (team->working == 0) {
        team->working = 1;
        pool.working++;
        pool.teams++;
        pool.budget = (int)pn_max(pool.budget, pn_max(team->threads, team->default_threads));
    }
    /* A progress callback may make a call of its own, which is no part of the outer one. */
    loop->parent = innermost && innermost->run->team == team ? innermost : NULL;
    *link_to(NULL) = loop;
    announce();
    recruit();
}

/* Wakes now and then, since a caller owes progress reports while it waits. */
static void sleep_until_change(pn_run *run) {
    if (!pool.slept)
        pn_condition_init(&pool.changed);
    pool.slept = true;
    pool.sleepers++;
    pn_wait(&pool.changed, &pool.lock, pn_tuning.report_nanoseconds / 5);
    pool.sleepers--;
    unlock();
    pn_report(run);
    lock();
}

void pn_pool_run(pn_loop *loop) {
    lock();
    open_loop(loop);
    unlock();
    work_on(loop, false);
    lock();
    *link_to(loop) = loop->younger;
    while (loop->helpers > 0) {
        pn_loop *inner = choose(loop);
        if (inner)
            help_with(inner, false);
        else if (!watch(pn_tuning.helper_nanoseconds))
            sleep_until_change(loop->run);
    }
    unlock();
}

void pn_pool_leave(pn_team *team) {
    lock();
    assert(team->working == 1);
    team->working = 0;
    pool.working--;
    if (--pool.teams == 0)
        pool.budget = 0;
    announce();
    recruit();
    unlock();
}
