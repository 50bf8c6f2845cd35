/* The problems of one call to solve_many, as the library takes them. */
#ifndef BATCH_H
#define BATCH_H

#include "problems.h"

typedef struct batch {
    size_t count, room;
    pannier_problem *problems;
    source *sources;
    pannier_result **results; /* NULL until they are solved */
    size_t held_count, held_room;
    PyObject **held; /* references to all that the problems borrow */
} batch;

/* Reads an iterable of packed problems. `all` must start as zeros, and be freed even after a
 * failure, which sets an exception. */
bool read_batch(PyObject *iterable, batch *all);

/* Once the problems are solved, their Results can have the memory of their arrays. */
void release_arrays(batch *all);

void free_batch(batch *all);

#endif
