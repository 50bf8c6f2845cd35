/* A stable radix sort, least significant digit first. For each digit, the blocks count their own
 * elements, a prefix sum tells each where its elements go, and they move them (Zagha and Blelloch,
 * 1991). Only the prefix sum is serial, where quicksort's whole first partition is. */
#ifndef PN_STRUCTURE_RADIX_SORT_H
#define PN_STRUCTURE_RADIX_SORT_H

#include "runtime/run.h"

typedef struct pn_keyed {
    uint64_t key;
    size_t place;
} pn_keyed;

/* Sorts fewer than 2^32 elements, whose keys are at most `most`. It may replace the array by
 * another of the same length. False if memory runs out or the run halts. */
bool pn_radix_sort(pn_run *run, pn_keyed **array, size_t n, uint64_t most);

#endif
