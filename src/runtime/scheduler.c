/* Opens and closes loops, recruits helpers, and chooses the loop that each works on, under one
 * lock. */
#include "runtime/scheduler.h"

#include "runtime/parallel_region.h"
#include "runtime/platform.h"
#include "runtime/tuning.h"

#include <assert.h>
#include <sched.h>

/* The lock also guards each team's `working` and each open loop's `helpers` and links. */
static struct scheduler { // NOLINT(clang-analyzer-optin.performance.Padding): watched apart
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool slept; /* `changed` has been initialised */
    pn_loop *oldest;
    int most_working; /* the most threads that a present team asked for */
    int working;      /* callers with a team, and helpers on a loop */
    int idle;         /* helpers that are starting, or looking for a loop */
    int sleepers;
    _Alignas(64) atomic_int teams;
    _Alignas(64) atomic_uint changes;
} scheduler = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local pn_loop *innermost;

/* In a child after fork: the parent's other threads, and all loops, are gone. */
static void after_fork(void) {
    scheduler = (struct scheduler){.lock = PTHREAD_MUTEX_INITIALIZER};
    innermost = NULL;
    pn_region_after_fork();
}

__attribute__((constructor)) static void watch_forks(void) { pn_after_each_fork(after_fork); }

static void lock(void) { pn_lock_briefly(&scheduler.lock); }

static void unlock(void) { pthread_mutex_unlock(&scheduler.lock); }

static void announce(void) {
    scheduler.changes++;
    if (scheduler.sleepers > 0)
        pthread_cond_broadcast(&scheduler.changed);
}

/* Watches for an announcement, with the lock released. False if none comes in time. */
static bool watch(int64_t nanoseconds) {
    unsigned seen = scheduler.changes;
    unlock();
    for (int64_t end = pn_now() + nanoseconds; scheduler.changes == seen && pn_now() < end;)
        sched_yield();
    lock();
    return scheduler.changes != seen;
}

/* How many more threads could work on it. */
static int vacancies(const pn_loop *loop) {
    size_t left = loop->count - pn_min_size(loop->next, loop->count);
    return (int)pn_min_size(left, (size_t)(loop->width - 1 - loop->helpers));
}

static int room_in(const pn_team *team) {
    return (int)pn_min(team->threads - team->working, scheduler.most_working - scheduler.working);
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
    for (pn_loop *loop = scheduler.oldest; loop; loop = loop->younger) {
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
        if (reconsider && scheduler.teams > 1)
            break;
    }
    innermost = outer;
}

/* A helper is `extra` unless its thread already counts as working for the team. */
static void help_with(pn_loop *loop, bool extra) {
    pn_team *team = loop->run->team;
    loop->helpers++;
    team->working += extra;
    scheduler.working += extra;
    scheduler.idle -= extra;
    unlock();
    work_on(loop, extra);
    lock();
    scheduler.idle += extra;
    scheduler.working -= extra;
    team->working -= extra;
    if (--loop->helpers == 0)
        announce();
}

/* An OpenMP task. It stays through the short gaps between loops. */
static void serve(pn_region *region) {
    lock();
    for (bool wanted = true; wanted;) {
        pn_loop *loop = choose(NULL);
        if (loop)
            help_with(loop, true);
        else
            wanted = scheduler.working + scheduler.idle <= scheduler.most_working &&
                     watch(pn_tuning.helper_nanoseconds);
    }
    scheduler.idle--;
    pn_region_return(region);
    unlock();
}

static void recruit(void) {
    int64_t wanted = 0;
    for (const pn_loop *loop = scheduler.oldest; loop; loop = loop->younger)
        wanted += pn_clamp(room_in(loop->run->team), 0, vacancies(loop));
    wanted = pn_min(wanted, scheduler.most_working - scheduler.working);
    while (scheduler.idle < wanted && pn_region_dispatch(serve, scheduler.most_working - 1))
        scheduler.idle++;
}

static pn_loop **link_to(const pn_loop *loop) {
    pn_loop **link = &scheduler.oldest;
    while (*link != loop)
        link = &(*link)->younger;
    return link;
}

static void open_loop(pn_loop *loop) {
    pn_team *team = loop->run->team;
    if (team->working == 0) {
        team->working = 1;
        scheduler.working++;
        scheduler.teams++;
        scheduler.most_working =
            (int)pn_max(scheduler.most_working, pn_max(team->threads, team->default_threads));
    }
    /* A progress callback may make a call of its own, which is no part of the outer one. */
    loop->parent = innermost && innermost->run->team == team ? innermost : NULL;
    *link_to(NULL) = loop;
    announce();
    recruit();
}

/* Wakes now and then, since a caller owes progress reports while it waits. */
static void sleep_until_change(pn_run *run) {
    if (!scheduler.slept)
        pn_condition_init(&scheduler.changed);
    scheduler.slept = true;
    scheduler.sleepers++;
    pn_wait(&scheduler.changed, &scheduler.lock, pn_tuning.report_nanoseconds / 5);
    scheduler.sleepers--;
    unlock();
    pn_report(run);
    lock();
}

void pn_scheduler_run(pn_loop *loop) {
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

void pn_scheduler_leave(pn_team *team) {
    lock();
    assert(team->working == 1);
    team->working = 0;
    scheduler.working--;
    if (--scheduler.teams == 0)
        scheduler.most_working = 0;
    announce();
    recruit();
    unlock();
}
