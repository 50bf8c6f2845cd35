/* Many arrays with one lifetime, in one allocation. Their owner lists them in one function, which
 * is called twice: to add up their sizes, and then to place them. */
#ifndef PN_RUNTIME_ARRAYS_H
#define PN_RUNTIME_ARRAYS_H

#include "runtime/run.h"

typedef struct pn_arrays {
    pn_run *run;
    char *block; /* NULL until it has been allocated */
    size_t bytes;
} pn_arrays;

typedef void pn_array_list(void *owner, pn_arrays *arrays);

/* For such a list. */
#define PN_PLACE(arrays, pointer, count)                                                           \
    ((pointer) = pn_place_array((arrays), (count) * sizeof *(pointer)))
void *pn_place_array(pn_arrays *arrays, size_t bytes);

/* The arrays are not cleared. False if memory runs out. */
bool pn_allocate_arrays(pn_run *run, pn_arrays *arrays, pn_array_list *list, void *owner);

/* Accepts arrays that are all zero, or whose allocation has failed. */
void pn_free_arrays(pn_arrays *arrays);

#endif
