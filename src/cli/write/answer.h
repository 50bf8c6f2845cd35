/* A solved instance, with access to its selections and totals. */
#ifndef CLI_WRITE_ANSWER_H
#define CLI_WRITE_ANSWER_H

#include "cli/instance/instance.h"
#include "cli/text/numeral.h"

/* Whether another selection is as good as the best. */
typedef enum tie_state { TIE_UNASKED, TIE_NONE, TIE_FOUND, TIE_UNKNOWN } tie_state;

/* Rules that cannot hold together. A rule that the command stated in parts is here once. */
typedef struct rule_clash {
    GArray *rules; /* of pannier_rule; NULL if there is no such set */
    bool minimal;
} rule_clash;

typedef struct answer {
    const char *name;
    const instance *in;
    const pannier_result *result;
    tie_state tie;
    rule_clash clash;
} answer;

/* Walks through the items that one selection takes, in ascending order. */
typedef struct selection_cursor {
    const pannier_result *result;
    const pannier_other *other;
    size_t chosen, changed;
} selection_cursor;

/* The best selection has rank 0. */
selection_cursor answer_selection(const answer *a, size_t rank);
bool selection_next(selection_cursor *c, pannier_change *next);

/* Returns a new array with the copies of each item in the best selection. */
int64_t *answer_copies(const answer *a);

enum { LONGEST_REPEATED_NAME = 200 };

typedef struct item_label {
    char text[LONGEST_REPEATED_NAME + sizeof(place_name) + sizeof " ()"];
} item_label;

/* Returns what to call an item: its name, its line in a sheet, both, or its position. */
const char *answer_item_name(const answer *a, size_t item, item_label *room);

/* The same for a sentence, in which a position is "item 3". */
const char *answer_item_noun(const answer *a, size_t item, item_label *room);

typedef struct total_text {
    char text[PANNIER_TOTAL_BYTES];
} total_text;

/* Collects terms, each with its copies, to write their sum with every digit. */
typedef struct exact_sum {
    GArray *terms, *copies;
} exact_sum;

exact_sum exact_sum_begin(void);
void exact_sum_add(exact_sum *sum, pannier_decimal term, int64_t copies);
/* Adds a total of any length, as this file or numeral_write wrote it. */
void exact_sum_add_written(exact_sum *sum, const char *total, int sign);
const char *exact_sum_end(exact_sum *sum, total_text *room);

/* These write the totals of the selection of this rank. They and the next five give valid JSON
 * numbers. */
const char *answer_value(const answer *a, size_t rank, total_text *room);
const char *answer_weight(const answer *a, size_t rank, total_text *room);

/* These concern the best selection, under one of the capacities, which count from 0. */
const char *answer_use(const answer *a, size_t capacity, total_text *room);
const char *answer_unused(const answer *a, size_t capacity, total_text *room);
const char *answer_above_floor(const answer *a, total_text *room);

const char *answer_bound(const answer *a, total_text *room);
bool answer_attains_bound(const answer *a);

typedef struct frontier_point {
    pannier_decimal weight, value;
} frontier_point;

frontier_point answer_point(const answer *a, size_t i);

/* Words a result's cause and its remedy, with the rules named as options. */
char *cause_with_options(const pannier_result *r);

/* Puts the name of the constraint that the result blames, if any, before a cause. */
char *answer_with_constraint(const answer *a, const char *cause);

/* Says why there is no selection, with the user's names for the rule, the item or the group. */
char *answer_cause(const answer *a);

#endif
