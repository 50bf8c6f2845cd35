/* A run's one allocator. It counts what it holds from the system, whether in use or waiting for
 * reuse, so its limit bounds resident memory. */
#ifndef PN_WORKSPACE_H
#define PN_WORKSPACE_H

#include "runtime/run.h"

/* An array aligned to a cache line and not cleared; NULL if a limit or the system refuses. */
void *pn_alloc(pn_run *run, size_t count, size_t size);

/* Takes the same count and size. Accepts NULL. */
void pn_free(pn_run *run, void *block, size_t count, size_t size);

#define PN_NEW(run, pointer, count) ((pointer) = pn_alloc((run), (count), sizeof *(pointer)))
#define PN_DELETE(run, pointer, count) pn_free((run), (pointer), (count), sizeof *(pointer))

/* The bytes that the rows of one sweep may take: the caller's limit, or else the default. */
size_t pn_row_allowance(const pn_run *run);

/* Whether a sweep's rows may grow to this many bytes. The sweep counts them from its states, so the
 * answer does not depend on threads, or on what else is held. Under the caller's own limit it is
 * always yes, and the allocations decide. */
bool pn_rows_may_take(pn_run *run, double bytes);

/* Whether the run could hold a few times its peak so far, so that tasks with rows may overlap. */
bool pn_memory_is_ample(pn_run *run);

/* Whether it could take this much more than it uses. */
bool pn_memory_is_free(pn_run *run, size_t bytes);

/* Every block has been freed. */
void pn_workspace_end(pn_workspace *w);

/* Memory that the caller will own, to be released with free(). NULL if the machine lacks it. */
void *pn_alloc_result(size_t bytes);

/* Test hook: if positive, counts allocations down and fails the last one. */
extern atomic_long pn_allocations_until_failure;

/* Before a result of this size: if it is large, vacant pages go back to the system first. */
void pn_trim_before_result(pn_run *run, size_t bytes);

#endif
