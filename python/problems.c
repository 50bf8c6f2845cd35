/* Tuples and bytes never change, so the library can read them while other Python threads run.
 * Every length is checked here, so that no mistake in Python can make it read too far. */
#include "problems.h"

#include <string.h>

typedef struct span {
    void *at;
    Py_ssize_t size;
} span;

static bool is_decimal(int kind) { return kind != 'q' && kind != 'd'; }

static Py_ssize_t size_of(int kind) {
    return is_decimal(kind) ? sizeof(pannier_decimal) : sizeof(int64_t);
}

static bool check_length(Py_ssize_t length, Py_ssize_t expected) {
    if (length != expected)
        PyErr_SetString(PyExc_ValueError, "the columns differ in length");
    return length == expected;
}

/* Converts bytes for the format "O&". None gives an empty span. */
static int read_bytes(PyObject *object, void *read) {
    span *own = read;
    *own = (span){0};
    return object == Py_None || PyBytes_AsStringAndSize(object, (char **)&own->at, &own->size) == 0;
}

bool read_column(PyObject *packed, column *read) {
    PyObject *kind = NULL;
    PyObject *bytes = NULL;
    span data;
    if (!PyArg_UnpackTuple(packed, "column", 3, 3, &kind, &bytes, &read->decimals) ||
        !read_bytes(bytes, &data))
        return false;
    if (read->decimals != Py_None && !PyList_Check(read->decimals)) /* a batch holds no tuple */
        return PyErr_Format(PyExc_TypeError, "a column's Decimals must be a list");
    read->kind = (int)PyUnicode_ReadChar(kind, 0);
    read->n = data.size / size_of(read->kind);
    read->at = data.at;
    return read->kind >= 0;
}

/* A column goes in one of the library's three arrays, and the others are NULL. */
static const int64_t *wholes_of(const column *of) { return of->kind == 'q' ? of->at : NULL; }
static const double *reals_of(const column *of) { return of->kind == 'd' ? of->at : NULL; }
static const pannier_decimal *decimals_of(const column *of) {
    return is_decimal(of->kind) ? of->at : NULL;
}

static bool read_number(int kind, span bytes, pannier_number *number) {
    if (!check_length(bytes.size, size_of(kind)))
        return false;
    memcpy(kind == 'q'   ? (void *)&number->whole
           : kind == 'd' ? (void *)&number->real
                         : (void *)&number->decimal,
           bytes.at, (size_t)bytes.size);
    return true;
}

static bool read_capacities(PyObject *packed, Py_ssize_t n, source_rules *from) {
    size_t count = (size_t)PyTuple_Size(packed);
    if (count == 0)
        return true;
    pannier_capacity *capacities = PyMem_Calloc(count, sizeof *capacities);
    from->rules.capacities = capacities;
    from->rules.capacity_count = count;
    from->further = PyMem_Calloc(count, sizeof *from->further);
    if (!capacities || !from->further)
        return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) {
        PyObject *row = NULL;
        column *weights = &from->further[i];
        span limit;
        if (!PyArg_ParseTuple(PyTuple_GetItem(packed, (Py_ssize_t)i), "OO&", &row, read_bytes,
                              &limit) ||
            !read_column(row, weights))
            return false;
        capacities[i] = (pannier_capacity){.weights = wholes_of(weights),
                                           .real_weights = reals_of(weights),
                                           .decimal_weights = decimals_of(weights)};
        if (!check_length(weights->n, n) ||
            !read_number(weights->kind, limit, &capacities[i].capacity))
            return false;
    }
    return true;
}

bool read_coefficients(PyObject *constraint, column *read) {
    PyObject *packed = PyTuple_GetItem(constraint, CONSTRAINT_COEFFICIENTS);
    *read = (column){.kind = 'q'};
    return packed && (packed == Py_None || read_column(packed, read));
}

static bool read_constraint(PyObject *packed, pannier_constraint *constraint) {
    PyObject *name = PyTuple_GetItem(packed, CONSTRAINT_NAME);
    column coefficients;
    span items;
    span min;
    span max;
    if (!name || !read_coefficients(packed, &coefficients) ||
        !read_bytes(PyTuple_GetItem(packed, CONSTRAINT_ITEMS), &items) ||
        !read_bytes(PyTuple_GetItem(packed, CONSTRAINT_MIN), &min) ||
        !read_bytes(PyTuple_GetItem(packed, CONSTRAINT_MAX), &max))
        return false;
    *constraint =
        (pannier_constraint){.count = (size_t)items.size / sizeof(size_t),
                             .items = items.at,
                             .coefficients = wholes_of(&coefficients),
                             .real_coefficients = reals_of(&coefficients),
                             .decimal_coefficients = decimals_of(&coefficients),
                             .flags = (min.at ? PANNIER_MIN : 0U) | (max.at ? PANNIER_MAX : 0U),
                             .name = name == Py_None ? NULL : PyUnicode_AsUTF8AndSize(name, NULL)};
    return (name == Py_None || constraint->name) &&
           (!coefficients.at || check_length(coefficients.n, (Py_ssize_t)constraint->count)) &&
           (!min.at || read_number(coefficients.kind, min, &constraint->min)) &&
           (!max.at || read_number(coefficients.kind, max, &constraint->max));
}

/* They come as a list that no other code has, so that a batch keeps them whole for its results. */
static bool read_constraints(PyObject *list, source_rules *from) {
    Py_ssize_t count = PyList_Size(list);
    if (count < 0)
        return false;
    pannier_constraint *constraints = PyMem_Calloc((size_t)count, sizeof *constraints);
    if (!constraints)
        return PyErr_NoMemory();
    from->constraints = list;
    from->rules.constraints = constraints;
    from->rules.constraint_count = (size_t)count;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!read_constraint(PyList_GetItem(list, i), &constraints[i]))
            return false;
    return true;
}

static bool read_linear(PyObject *packed, source_rules *from) {
    PyObject *constraints = NULL;
    span needs;
    span conflicts;
    Py_ssize_t differ_by = 0;
    if (!PyArg_ParseTuple(packed, "OO&O&n", &constraints, read_bytes, &needs, read_bytes,
                          &conflicts, &differ_by))
        return false;
    pannier_rules *rules = &from->rules;
    rules->needs = needs.at;
    rules->need_count = (size_t)needs.size / sizeof(pannier_pair);
    rules->conflicts = conflicts.at;
    rules->conflict_count = (size_t)conflicts.size / sizeof(pannier_pair);
    rules->differ_by = (size_t)differ_by;
    return constraints == Py_None || read_constraints(constraints, from);
}

static bool read_rules(PyObject *packed, Py_ssize_t n, source *from) {
    unsigned long long flags = 0;
    long long items[2] = {0};
    span least;
    span cutoff;
    span groups;
    span required;
    span excluded;
    Py_ssize_t best = 0;
    PyObject *more = NULL;
    PyObject *linear = NULL;
    source_rules *own = from->ruled = PyMem_Calloc(1, sizeof *own);
    if (!own)
        return PyErr_NoMemory();
    if (!PyArg_ParseTuple(packed, "KO&O&LLO&O&O&nO!OO!OUp", &flags, read_bytes, &least, read_bytes,
                          &cutoff, &items[0], &items[1], read_bytes, &groups, read_bytes, &required,
                          read_bytes, &excluded, &best, &PyTuple_Type, &more, &linear, &PyList_Type,
                          &own->labels, &own->names, &own->hint, &own->rows))
        return false;
    pannier_rules *rules = &own->rules;
    *rules = (pannier_rules){.size = sizeof *rules,
                             .flags = flags,
                             .min_items = items[0],
                             .max_items = items[1],
                             .groups = groups.at,
                             .required = required.at,
                             .required_count = (size_t)required.size / sizeof(size_t),
                             .excluded = excluded.at,
                             .excluded_count = (size_t)excluded.size / sizeof(size_t),
                             .best = (size_t)best};
    return (!groups.at || check_length(groups.size, 8 * n)) &&
           (!cutoff.at || read_number(from->values.kind, cutoff, &rules->cutoff)) &&
           (!least.at || read_number(from->weights.kind, least, &rules->min_weight)) &&
           read_capacities(more, n, own) && (linear == Py_None || read_linear(linear, own));
}

bool read_problem(PyObject *packed, pannier_problem *problem, source *from) {
    enum { VALUES, WEIGHTS, CAPACITY, COUNTS, RULES, PARTS };
    PyObject *parts[PARTS];
    column *values = &from->values;
    column *weights = &from->weights;
    span limit;
    span counts;
    pannier_number capacity = {0};
    if (!PyArg_UnpackTuple(packed, "problem", PARTS, PARTS, &parts[VALUES], &parts[WEIGHTS],
                           &parts[CAPACITY], &parts[COUNTS], &parts[RULES]) ||
        !read_column(parts[VALUES], values) || !read_column(parts[WEIGHTS], weights) ||
        !read_bytes(parts[CAPACITY], &limit) || !read_bytes(parts[COUNTS], &counts) ||
        !read_number(weights->kind, limit, &capacity) || !check_length(weights->n, values->n) ||
        (counts.at && !check_length(counts.size, 8 * values->n)))
        return false;
    *problem = (pannier_problem){.size = sizeof *problem,
                                 .n = (size_t)values->n,
                                 .values = wholes_of(values),
                                 .weights = wholes_of(weights),
                                 .capacity = capacity.whole,
                                 .counts = counts.at,
                                 .real_values = reals_of(values),
                                 .real_weights = reals_of(weights),
                                 .real_capacity = capacity.real,
                                 .decimal_values = decimals_of(values),
                                 .decimal_weights = decimals_of(weights),
                                 .decimal_capacity = capacity.decimal};
    from->counted = counts.at;
    if (parts[RULES] != Py_None && !read_rules(parts[RULES], values->n, from))
        return false;
    problem->rules = from->ruled ? &from->ruled->rules : NULL;
    return true;
}

void free_source(source *from) {
    if (!from->ruled)
        return;
    PyMem_Free((void *)from->ruled->rules.capacities);
    PyMem_Free((void *)from->ruled->rules.constraints);
    PyMem_Free(from->ruled->further);
    PyMem_Free(from->ruled);
}
