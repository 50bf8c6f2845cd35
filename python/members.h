/* Copies the numbers out of an array or a list, as 64-bit integers or as doubles. */
#ifndef MEMBERS_H
#define MEMBERS_H

#include "state.h"

typedef struct members {
    PyObject *bytes; /* a new object, that nobody else has seen */
    void *at;        /* its contents */
    size_t n;
    bool real;    /* they are doubles */
    bool truths;  /* they were an array of bool */
    size_t width; /* the bytes that each had in the caller's column */
} members;

/* Returns false if they are anything but integers that fit 64 bits and floats, or are a mixture
 * that doubles cannot hold. That sets no exception, but a real failure does. */
bool read_members(const module_state *state, PyObject *column, bool none_is_infinite,
                  members *read);

#endif
