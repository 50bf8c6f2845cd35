/* Checks that both the test suite and the stand-alone programs run. Each returns NULL, or what went
 * wrong. */
#ifndef TESTS_CHECKS_H
#define TESTS_CHECKS_H

#include "dp/kernel.h"
#include "pannier.h"

/* The kernels that this processor runs, then one with 64-byte vectors that runs anywhere; NULL ends
 * the list. */
const pn_kernel *const *all_kernels(void);
const pn_kernel *any_kernel(uint64_t *seed);

/* Compares a kernel's loops with scalar ones, at lengths and weights around the vector length. */
const char *check_kernel(const pn_kernel *kernel, uint64_t seed);

/* Solves one seeded instance with lowered thresholds, by both methods, and compares with brute
 * force or the table. With several threads, also compares the selection with one thread's on
 * another kernel. */
const char *check_seed(uint64_t seed, int threads);

void note_effects(const pannier_result *result);

/* A technique that has had no effect in any result noted so far, or NULL. */
const char *idle_technique(void);

#endif
