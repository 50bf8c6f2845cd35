/* The process's one OpenMP parallel region. A caller hands work over to it as a task, and sleeps
 * until that task and all that it spawns have ended.
 *
 * The region opens on a leader thread of the library's own, which only spawns those first tasks.
 * That keeps it apart from the host's regions and settings, gives all callers the same threads and
 * places, and works after fork, where libgomp's old team hangs. The leader never exits: LLVM's
 * runtime corrupts its task memory when a thread that has spawned tasks exits before its workers.
 */
#ifndef PN_RUNTIME_PARALLEL_REGION_H
#define PN_RUNTIME_PARALLEL_REGION_H

#include "runtime/run.h"

/* OpenMP's settings for the calling thread. */
int pn_region_usual_threads(void);
int pn_region_thread_limit(void);

/* Whether this is one of the region's threads. Only they may meet an OpenMP directive: on a
 * caller's thread it would bind to the host's region. */
bool pn_in_region(void);

/* The threads that run tasks. */
int pn_region_threads(void);

/* Runs `start` as a task, and waits until the call has no task left, reporting progress meanwhile.
 * An idle region is first given this many threads. False, with nothing run, if no thread is free.
 */
bool pn_region_hand_over(pn_run *run, int threads, void (*start)(void *context), void *context);

/* Counts a task that is about to be spawned in the region; false if the call has `most` already. */
bool pn_region_add_task(pn_team *team, int most);

/* Once a call's last task has ended its caller goes on, so that task must touch nothing afterwards.
 */
void pn_region_end_task(pn_team *team);

#endif
