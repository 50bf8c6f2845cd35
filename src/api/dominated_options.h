/* Dominance within a group (Sinha and Zoltners, 1979). Under one capacity, with one copy of each
 * item, option k dominates option j of its group if
 *
 *     v[k] > v[j]  and  w[k] <= w[j].
 *
 * A selection with j is then better with k, and has as many items. So the best one has no j.
 *
 * Nothing is sorted. A group's options gather in a short window, where all pairs are compared in
 * vectors, as in the skyline of Borzsonyi, Kossmann and Stocker (2001). Most of a large group never
 * enters, because one option near the corner of light and valuable ones dominates it. Some
 * dominated options stay, but of m whose values are unrelated to their weights, only about ln m are
 * left.
 *
 * It reads the caller's own whole numbers, so that it can come before they are converted. Excluded
 * items must have been removed, since they must dominate nothing. */
#ifndef PN_API_DOMINATED_OPTIONS_H
#define PN_API_DOMINATED_OPTIONS_H

#include "api/index_map.h"

/* Removes such options, if the rules allow it and a sample has enough of them. False if memory runs
 * out or the run halts. */
bool pn_remove_dominated_options(pn_index_map *map);

#endif
