/* Seeded programs for calling the parts of their search directly, and all their points by
 * enumeration. */
#ifndef TESTS_SMALL_PROGRAMS_H
#define TESTS_SMALL_PROGRAMS_H

#include "model/program.h"
#include "support/cases.h"

enum { PROGRAM_ITEMS = 40, PROGRAM_RULES = 64, LISTED_VARIABLES = 9, LISTED_POINTS = 1024 };

typedef struct program_shape {
    size_t items;   /* at least 2 */
    size_t rules;   /* at most; fewer than PROGRAM_RULES */
    bool copies;    /* some items have several */
    bool counted;   /* one more rule limits the number of items */
    int value_bits; /* of the sizes of all the values together; from 12 to 62 */
    int amount_bits;
} program_shape;

/* Item j is a group by itself, and is variable j. It points into itself, so it is never copied. */
typedef struct small_program {
    pn_program program;
    pn_model model;
    pn_linear_rules rules;
    int64_t values[PROGRAM_ITEMS], most[PROGRAM_ITEMS];
    int64_t witness[PROGRAM_ITEMS]; /* a point that obeys most of the rules */
    uint32_t group_starts[PROGRAM_ITEMS + 1], rule_starts[PROGRAM_RULES + 1];
    uint8_t exactly_one[PROGRAM_ITEMS], priced[PROGRAM_RULES];
    pn_term terms[PROGRAM_RULES * PROGRAM_ITEMS];
    pn_wide low[PROGRAM_RULES], high[PROGRAM_RULES];
} small_program;

/* Its rules are needs, chains, cliques, counts and sums with either sign. It may have no feasible
 * point, but no constraint shows that alone. */
void make_small_program(uint64_t *seed, program_shape shape, small_program *small);

/* A shape whose points can be listed, with numbers from tiny to 2^62. */
program_shape listable_shape(uint64_t *seed);

/* Ends its run too. */
void end_small_program(small_program *small);

typedef struct listed_point {
    int64_t levels[LISTED_VARIABLES];
    int64_t copies[LISTED_VARIABLES]; /* of each item, in the selection that it stands for */
    int64_t value;
} listed_point;

typedef struct point_list {
    listed_point points[LISTED_POINTS];
    size_t count;
} point_list;

/* The feasible points of a small program or of one made from it, best first, and then in the order
 * of their copies. */
void list_points(const pn_program *program, point_list *list);

/* Whether low <= point <= high in each of n variables. */
bool is_within(const int64_t *point, const int64_t *low, const int64_t *high, size_t n);

#endif
