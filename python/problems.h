/* Reads the tuples that _core.pyi calls packed problems into the library's structs. */
#ifndef PROBLEMS_H
#define PROBLEMS_H

#include <Python.h>

#include <pannier.h>
#include <stdbool.h>

/* A packed column. The objects here, and the library's arrays, are borrowed from it. */
typedef struct column {
    int kind;
    Py_ssize_t n;
    const void *at;
    PyObject *decimals; /* the caller's own, for the kind t */
} column;

/* Returns false with an exception set. */
bool read_column(PyObject *packed, column *read);

/* The parts of what _core.pyi calls a PackedConstraint. */
enum {
    CONSTRAINT_ITEMS,
    CONSTRAINT_COEFFICIENTS,
    CONSTRAINT_MIN,
    CONSTRAINT_MAX,
    CONSTRAINT_NAME,
    CONSTRAINT_GIVEN_MIN,
    CONSTRAINT_GIVEN_MAX,
    CONSTRAINT_PARTS
};

/* The coefficients of a packed constraint. If it has none, they are integers with no array. */
bool read_coefficients(PyObject *constraint, column *read);

/* The rules, with what a result needs of them. */
typedef struct source_rules {
    pannier_rules rules;
    column *further;       /* the weights under each of rules.capacities */
    PyObject *constraints; /* the list of packed ones, or NULL */
    PyObject *labels, *names, *hint;
    int rows; /* the weights came as rows */
} source_rules;

/* What a problem needs beside its pannier_problem. */
typedef struct source {
    column values, weights;
    bool counted;        /* it has counts */
    source_rules *ruled; /* NULL without rules */
} source;

/* `from` must start as zeros, and be freed even after a failure, which sets an exception. */
bool read_problem(PyObject *packed, pannier_problem *problem, source *from);

void free_source(source *from);

#endif
