/* The OpenMP threads that help callers. A crew is one parallel region, opened on a leader thread
 * of the library's own, which turns each request for help into an OpenMP task.
 *
 * Regions never open on a caller's thread. That keeps them apart from the host's regions and
 * settings, lets all callers share them, and works after fork, where libgomp's old team hangs.
 * Leaders never exit: LLVM's runtime corrupts its task memory when a thread that has spawned tasks
 * exits before its workers. */
#ifndef PN_CREW_H
#define PN_CREW_H

#include <stdbool.h>

typedef struct pn_crew pn_crew;

/* OpenMP's settings for the calling thread. */
int pn_crew_usual_threads(void);
int pn_crew_thread_limit(void);

/* Runs `task` as an OpenMP task on an idle thread, adding a crew if there are fewer than `helpers`
 * threads in all. False if none is idle. The task is the same in every call, and ends by calling
 * pn_crew_return. Calls of these two must not overlap. */
bool pn_crew_dispatch(void (*task)(pn_crew *crew), int helpers);
void pn_crew_return(pn_crew *crew);

/* In a child after fork: the parent's crews are gone. */
void pn_crew_after_fork(void);

#endif
