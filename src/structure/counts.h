/* Sorts the items into classes, and decides how many to take of each before it decides which. With
 * those counts fixed, the linear bound is tight again, and the weights' differences are all that is
 * left of them. */
#ifndef PN_STRUCTURE_COUNTS_H
#define PN_STRUCTURE_COUNTS_H

#include "structure/rewriting.h"

/* A class for each remainder by the modulus. This covers a few strays among round numbers. */
void pn_count_remainders(pn_attempt *attempt);

/* A class for each cluster of weights. */
void pn_count_clusters(pn_attempt *attempt);

#endif
