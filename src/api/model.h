/* A caller's problem, checked, and read as whole numbers. Where a number is not a whole multiple of
 * its unit, weights and values round up and the capacity down: a selection that fits here fits the
 * caller's budget. Nothing is copied, so this needs no memory. */
#ifndef PN_MODEL_H
#define PN_MODEL_H

#include "api/number.h"

typedef struct pn_fault {
    pannier_error error;
    const char *cause;
    size_t item; /* or SIZE_MAX */
} pn_fault;

typedef struct pn_model {
    size_t n;
    pn_column values, weights;
    const int64_t *counts;
    int64_t capacity;
    pannier_unit value_unit, weight_unit;
    bool plain;          /* integers, and one of each item */
    size_t pieces;       /* 0/1 items that the search will see */
    size_t freebies;     /* weightless items of positive value, which are always taken */
    int64_t fixed_value; /* their value */
} pn_model;

typedef struct pn_entry {
    int64_t weight, value;
    int64_t copies; /* the most that can be taken; 0 if the item is worthless or too heavy */
} pn_entry;

/* The fault's error is PANNIER_OK if the problem is sound. */
pn_fault pn_model_read(const pannier_problem *problem, pn_model *model);

/* Whether each item is one piece, just as the caller gave it. */
static inline bool pn_model_is_direct(const pn_model *model) {
    return model->plain && model->pieces == model->n;
}

pn_entry pn_model_convert(const pn_model *model, size_t i);

static inline pn_entry pn_model_entry(const pn_model *model, size_t i) {
    if (!model->plain)
        return pn_model_convert(model, i);
    int64_t weight = model->weights.whole[i];
    int64_t value = model->values.whole[i];
    return (pn_entry){weight, value, (value > 0) & (weight <= model->capacity)};
}

#endif
