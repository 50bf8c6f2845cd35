/* Each scenario gives a number and a dict of changes, which go in two lists of the same shape.
 *
 * Each function for an object returns a new reference, or NULL with an exception set. */
#include "explanations.h"

#include "totals.h"

enum { STEPS = 3 /* the relaxations of each capacity */ };

typedef struct explaining {
    const module_state *state;
    const source *from;
    const pannier_explanation *explanation;
    PyObject *result;
} explaining;

static bool is_bound(const pannier_scenario *of) {
    return of->status != PANNIER_OPTIMAL && of->status != PANNIER_INFEASIBLE;
}

static bool has_changes(const pannier_scenario *of) {
    return of->found && (of->changes || of->change_count == 0);
}

/* The copies taken of each item that changes, by its position; or None. */
static PyObject *changes_of(const pannier_scenario *of) {
    if (!has_changes(of))
        return none();
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < of->change_count; i++) {
        PyObject *item = PyLong_FromSize_t(of->changes[i].item);
        PyObject *count = item ? PyLong_FromLongLong(of->changes[i].count) : NULL;
        if (!count || PyDict_SetItem(dict, item, count) != 0)
            Py_CLEAR(dict);
        Py_XDECREF(item);
        Py_XDECREF(count);
    }
    return dict;
}

/* Decimals that were rounded are added up again, with all their digits. */
static PyObject *changed_total(const explaining *x, const pannier_scenario *of) {
    PyObject *changes = changes_of(of);
    PyObject *total =
        changes ? PyObject_CallFunctionObjArgs(x->state->hooks[HOOK_CHANGED_TOTAL],
                                               x->from->values.decimals, x->result, changes, NULL)
                : NULL;
    Py_XDECREF(changes);
    return total;
}

/* The exact value, or else the bound; or None if the scenario is infeasible. */
static PyObject *value_of(const explaining *x, const pannier_scenario *of) {
    const column *values = &x->from->values;
    if (of->status == PANNIER_INFEASIBLE)
        return none();
    if (of->status == PANNIER_FAILED) /* its totals overflow, and the bound is an infinity */
        return PyFloat_FromDouble(of->real_bound);
    bool bound = is_bound(of);
    if (!bound && values->kind == 't' && of->unit.rounded && has_changes(of))
        return changed_total(x, of);
    return number_of(x->state, (amount){.column = values,
                                        .unit = of->unit,
                                        .units = bound ? of->bound : of->value,
                                        .real = bound ? of->real_bound : of->real_value});
}

static PyObject *reversed_changes(const explaining *x) {
    size_t n = (size_t)x->from->values.n;
    PyObject *list = PyList_New((Py_ssize_t)n);
    for (size_t i = 0; list && i < n; i++)
        set_or_clear(&list, i,
                     PyErr_CheckSignals() == 0 ? changes_of(&x->explanation->reversed[i]) : NULL);
    return list;
}

static PyObject *reversed(const explaining *x) {
    size_t n = (size_t)x->from->values.n;
    PyObject *list = PyList_New((Py_ssize_t)n);
    for (size_t i = 0; list && i < n; i++)
        set_or_clear(&list, i, value_of(x, &x->explanation->reversed[i]));
    return list;
}

/* In the type of its weights. */
static PyObject *capacity_of(const explaining *x, const pannier_relaxation *of) {
    const column *weights =
        of->which == 0 ? &x->from->weights : &x->from->ruled->further[of->which - 1];
    pannier_decimal decimal = of->capacity.decimal;
    return weights->kind == 'q' ? PyLong_FromLongLong(of->capacity.whole)
           : weights->kind == 'd'
               ? PyFloat_FromDouble(of->capacity.real)
               : from_units(x->state, weights, (pannier_unit){.exponent = decimal.exponent},
                            decimal.digits);
}

static PyObject *relaxed_entry(const explaining *x, const pannier_relaxation *of) {
    PyObject *value = value_of(x, &of->best);
    PyObject *capacity = value ? capacity_of(x, of) : NULL;
    PyObject *entry =
        capacity ? Py_BuildValue("{sOsO}", "capacity", capacity, "value", value) : NULL;
    if (entry && is_bound(&of->best) && PyDict_SetItemString(entry, "bound", Py_True) != 0)
        Py_CLEAR(entry);
    Py_XDECREF(value);
    Py_XDECREF(capacity);
    return entry;
}

static PyObject *relaxed_changes(const explaining *x, const pannier_relaxation *of) {
    (void)x;
    return changes_of(&of->best);
}

/* A list for each capacity, of what `convert` makes of each of its relaxations. */
static PyObject *by_capacity(const explaining *x,
                             PyObject *(*convert)(const explaining *, const pannier_relaxation *)) {
    size_t count = x->explanation->relaxed_count / STEPS;
    PyObject *lists = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; lists && i < count; i++) {
        PyObject *own = PyList_New(STEPS);
        for (size_t k = 0; own && k < STEPS; k++)
            set_or_clear(&own, k, convert(x, &x->explanation->relaxed[i * STEPS + k]));
        set_or_clear(&lists, i, own);
    }
    return lists;
}

static PyObject *reversed_bounds(const explaining *x) {
    PyObject *list = PyList_New(0);
    for (Py_ssize_t i = 0; list && i < x->from->values.n; i++)
        if (is_bound(&x->explanation->reversed[i]) && !append(list, i))
            Py_CLEAR(list);
    return list;
}

bool add_explanation(const module_state *state, const source *from,
                     const pannier_explanation *explanation, PyObject *instance) {
    explaining x = {.state = state, .from = from, .explanation = explanation, .result = instance};
    if (!set_field(state, instance, NAME_REVERSED, reversed(&x)) ||
        !set_field(state, instance, NAME_REVERSED_CHANGES, reversed_changes(&x)) ||
        !set_field(state, instance, NAME_RELAXED, by_capacity(&x, relaxed_entry)) ||
        !set_field(state, instance, NAME_RELAXED_CHANGES, by_capacity(&x, relaxed_changes)))
        return false;
    return explanation->status == PANNIER_OPTIMAL ||
           (set_field(state, instance, NAME_EXPLANATION_STATUS,
                      Py_NewRef(state->statuses[explanation->status])) &&
            set_field(state, instance, NAME_REVERSED_BOUNDS, reversed_bounds(&x)));
}
