/* Totals are ints, floats or Decimals, as their column was. Python makes the Decimals.
 *
 * Each function returns a new reference, or NULL with an exception set. */
#include "results.h"

#include "explanations.h"
#include "infeasible_rules.h"
#include "totals.h"

#include <assert.h>

/* The items of a selection, and their copies or None. */
typedef struct taken {
    PyObject *items, *counts;
} taken;

static void release(taken *lists) {
    Py_XDECREF(lists->items);
    Py_XDECREF(lists->counts);
}

static bool take_best(const pannier_result *r, taken *best) {
    best->items = PyList_New((Py_ssize_t)r->item_count);
    for (size_t i = 0; best->items && i < r->item_count; i++)
        set_or_clear(&best->items, i, PyLong_FromSsize_t((Py_ssize_t)r->items[i]));
    best->counts = !best->items ? NULL : r->counts ? PyList_New((Py_ssize_t)r->item_count) : none();
    for (size_t i = 0; r->counts && best->counts && i < r->item_count; i++)
        set_or_clear(&best->counts, i, PyLong_FromLongLong(r->counts[i]));
    return best->counts;
}

/* Merges a runner-up's changes into the best selection. Both ascend by item. */
static bool take_other(const pannier_result *r, const pannier_other *other, taken *own) {
    own->items = PyList_New(0);
    own->counts = !own->items ? NULL : r->counts ? PyList_New(0) : none();
    bool sound = own->counts;
    for (size_t i = 0, j = 0; sound && (i < r->item_count || j < other->change_count);) {
        size_t kept = i < r->item_count ? r->items[i] : SIZE_MAX;
        pannier_change next =
            j < other->change_count && other->changes[j].item <= kept
                ? other->changes[j++]
                : (pannier_change){.item = kept, .count = r->counts ? r->counts[i] : 1};
        i += next.item == kept;
        sound = next.count == 0 || (append(own->items, (int64_t)next.item) &&
                                    (!r->counts || append(own->counts, next.count)));
    }
    return sound;
}

static PyObject *total_of(const module_state *state, amount of, const taken *lists) {
    if (of.column->kind == 't' && of.unit.rounded)
        return PyObject_CallFunctionObjArgs(state->hooks[HOOK_EXACT_TOTAL], of.column->decimals,
                                            lists->items, lists->counts, NULL);
    return number_of(state, of);
}

static amount value_of(const source *from, const pannier_result *r, int64_t units, double real) {
    return (amount){.column = &from->values, .unit = r->value_unit, .units = units, .real = real};
}

static amount weight_of(const source *from, const pannier_result *r, int64_t units, double real) {
    return (amount){.column = &from->weights, .unit = r->weight_unit, .units = units, .real = real};
}

/* Selection's __init__ is Python code, so signals and other threads have their turn in it. */
static PyObject *runner_up(const module_state *state, const source *from, const pannier_result *r,
                           const pannier_other *other) {
    taken own;
    PyObject *value =
        take_other(r, other, &own)
            ? total_of(state, value_of(from, r, other->value, other->real_value), &own)
            : NULL;
    PyObject *weight =
        value ? total_of(state, weight_of(from, r, other->weight, other->real_weight), &own) : NULL;
    PyObject *selection = weight ? PyObject_CallFunctionObjArgs(state->hooks[HOOK_SELECTION], value,
                                                                weight, own.items, own.counts, NULL)
                                 : NULL;
    Py_XDECREF(value);
    Py_XDECREF(weight);
    release(&own);
    return selection;
}

/* A Result in the making. */
typedef struct draft {
    const module_state *state;
    const source *from;
    const pannier_result *result;
    taken best;
    PyObject *fields[NAME_CONSTRAINTS + 1];
} draft;

static PyObject *runners_up(const draft *d) {
    const pannier_result *r = d->result;
    size_t count = r->selection_count > 0 ? r->selection_count - 1 : 0;
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++)
        set_or_clear(&list, i, runner_up(d->state, d->from, r, r->others[i]));
    return list;
}

static PyObject *bound(const draft *d) {
    const pannier_result *r = d->result;
    if (r->selection_count > 0 && r->bound == r->value && r->real_bound == r->real_value)
        return Py_NewRef(d->fields[NAME_VALUE]);
    if (r->status == PANNIER_INFEASIBLE)
        return none();
    return number_of(d->state, value_of(d->from, r, r->bound, r->real_bound));
}

static PyObject *resolution(const draft *d, const column *of, pannier_unit unit) {
    return unit.rounded ? from_units(d->state, of, unit, 1) : none();
}

/* The library knows a group by its number, and the caller by its label. */
static PyObject *message(const draft *d) {
    const pannier_result *r = d->result;
    const source_rules *ruled = d->from->ruled;
    if (!ruled || !*r->message)
        return PyUnicode_FromString(r->message);
    if (r->error_group < 0)
        return PyUnicode_FromFormat("%s%U", r->message, ruled->hint);
    PyObject *label = PyList_GetItem(ruled->labels, (Py_ssize_t)r->error_group);
    PyObject *text = label ? PyUnicode_FromFormat("group %R: ", label) : NULL;
    for (const char *const *piece = r->cause; text && *piece; piece++)
        PyUnicode_AppendAndDel(&text, PyUnicode_FromString(*piece));
    return text;
}

/* A single row of weights is no rule to the library, which then reports no uses. */
static PyObject *weights(const draft *d) {
    const pannier_result *r = d->result;
    const source_rules *ruled = d->from->ruled;
    if (!ruled || r->selection_count == 0)
        return none();
    if (r->use_count == 0)
        return ruled->rows ? Py_BuildValue("[O]", d->fields[NAME_WEIGHT]) : none();
    PyObject *list = PyList_New((Py_ssize_t)r->use_count);
    for (size_t i = 0; list && i < r->use_count; i++) {
        amount used = {.column = i == 0 ? &d->from->weights : &ruled->further[i - 1],
                       .unit = r->uses[i].unit,
                       .units = r->uses[i].weight,
                       .real = r->uses[i].real_weight};
        set_or_clear(&list, i, total_of(d->state, used, &d->best));
    }
    return list;
}

static PyObject *binding(const pannier_result *r) {
    PyObject *list = r->use_count > 0 ? PyList_New((Py_ssize_t)r->use_count) : none();
    for (size_t i = 0; list && i < r->use_count; i++)
        set_or_clear(&list, i, PyBool_FromLong(r->uses[i].binding));
    return list;
}

/* Python adds up Decimals, with all their digits, and integers whose total is beyond 64 bits. */
static PyObject *activity_total(const draft *d, PyObject *constraint, const pannier_activity *of) {
    column coefficients;
    if (!read_coefficients(constraint, &coefficients))
        return NULL;
    bool coarse = of->unit.rounded || of->unit.exponent != 0;
    if (coefficients.kind == 't' || (coefficients.kind == 'q' && coarse))
        return PyObject_CallFunctionObjArgs(d->state->hooks[HOOK_EXACT_ACTIVITY], constraint,
                                            d->best.items, d->best.counts, NULL);
    amount total = {
        .column = &coefficients, .unit = of->unit, .units = of->total, .real = of->real_total};
    return number_of(d->state, total);
}

static PyObject *activity(const draft *d, size_t i) {
    const pannier_activity *of = &d->result->activities[i];
    PyObject *constraint = PyList_GetItem(d->from->ruled->constraints, (Py_ssize_t)i);
    PyObject *total = constraint ? activity_total(d, constraint, of) : NULL;
    PyObject *made =
        total ? PyObject_CallFunctionObjArgs(d->state->hooks[HOOK_ACTIVITY],
                                             PyTuple_GetItem(constraint, CONSTRAINT_NAME), total,
                                             PyTuple_GetItem(constraint, CONSTRAINT_GIVEN_MIN),
                                             PyTuple_GetItem(constraint, CONSTRAINT_GIVEN_MAX),
                                             of->binding ? Py_True : Py_False, NULL)
              : NULL;
    Py_XDECREF(total);
    /* It is in no cycle, and a million would have the garbage collector visit them all often. */
    if (made)
        PyObject_GC_UnTrack(made);
    return made;
}

static PyObject *activities(const draft *d) {
    if (!d->from->ruled || !d->from->ruled->constraints || d->result->selection_count == 0)
        return none();
    size_t count = d->result->activity_count;
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++)
        set_or_clear(&list, i, activity(d, i));
    return list;
}

/* It may use the fields before it. */
static PyObject *field(const draft *d, attribute name) {
    const pannier_result *r = d->result;
    bool found = r->selection_count > 0;
    switch (name) {
    case NAME_STATUS:
        assert((int)r->status < STATUS_COUNT);
        return Py_NewRef(d->state->statuses[r->status]);
    case NAME_VALUE:
        return found ? total_of(d->state, value_of(d->from, r, r->value, r->real_value), &d->best)
                     : none();
    case NAME_WEIGHT:
        return found
                   ? total_of(d->state, weight_of(d->from, r, r->weight, r->real_weight), &d->best)
                   : none();
    case NAME_BOUND:
        return bound(d);
    case NAME_ITEMS:
        return found ? Py_NewRef(d->best.items) : none();
    case NAME_COUNTS:
        return Py_NewRef(d->best.counts);
    case NAME_SECONDS:
        return PyFloat_FromDouble((double)r->nanoseconds * 1e-9);
    case NAME_VALUE_RESOLUTION:
        return resolution(d, &d->from->values, r->value_unit);
    case NAME_WEIGHT_RESOLUTION:
        return resolution(d, &d->from->weights, r->weight_unit);
    case NAME_OTHERS:
        return runners_up(d);
    case NAME_MESSAGE:
        return message(d);
    case NAME_WEIGHTS:
        return weights(d);
    case NAME_BINDING:
        return binding(r);
    default:
        return activities(d);
    }
}

/* As type.__new__(type), with no call to __init__. */
static PyObject *bare_instance(PyObject *type) {
    newfunc create = __extension__(newfunc) PyType_GetSlot((PyTypeObject *)type, Py_tp_new);
    PyObject *nothing = create ? PyTuple_New(0) : NULL;
    PyObject *instance = nothing ? create((PyTypeObject *)type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    return instance;
}

/* A frozen dataclass's __init__ calls object.__setattr__ for each field, and takes as long as a
 * small solve. This does the same from C. */
PyObject *make_result(const module_state *state, const source *from, const pannier_result *result) {
    draft d = {.state = state, .from = from, .result = result};
    PyObject *instance =
        take_best(result, &d.best) ? bare_instance(state->hooks[HOOK_RESULT]) : NULL;
    for (attribute name = NAME_STATUS; instance && name <= NAME_CONSTRAINTS; name++) {
        d.fields[name] = field(&d, name); /* then borrowed from the instance */
        if (!set_field(state, instance, name, d.fields[name]))
            Py_CLEAR(instance);
    }
    if (instance && result->explanation &&
        !add_explanation(state, from, result->explanation, instance))
        Py_CLEAR(instance);
    if (instance && result->infeasible_rules &&
        !add_infeasible_rules(state, from, result->infeasible_rules, instance))
        Py_CLEAR(instance);
    release(&d.best);
    return instance;
}

bool check_result(const pannier_result *result, Py_ssize_t position) {
    if (result->error == PANNIER_OK)
        return true;
    PyObject *error = result->error == PANNIER_ERROR_MEMORY     ? PyExc_MemoryError
                      : result->error == PANNIER_ERROR_INTERNAL ? PyExc_RuntimeError
                                                                : PyExc_ValueError;
    if (position < 0)
        PyErr_Format(error, "%s", result->message); /* which mends a name that was cut short */
    else
        PyErr_Format(error, "problem %zd: %s", position, result->message);
    return false;
}
