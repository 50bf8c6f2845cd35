/* pannier._core: carries bytes to the library and results back. _core.pyi describes the calls.
 *
 * One build serves every Python from 3.10, whichever made it. So it has no Py_RETURN_NONE, which
 * from 3.12 takes None to be immortal, and no # in formats, whose functions 3.13 renamed. */
#include <Python.h>

#include "short_decimals.h"

#include <math.h>
#include <pannier.h>
#include <stdbool.h>
#include <string.h>

typedef struct span {
    void *at;
    Py_ssize_t size;
} span;

static bool is_decimal(int kind) { return kind != 'q' && kind != 'd'; }

static Py_ssize_t size_of(int kind) {
    return is_decimal(kind) ? sizeof(pannier_decimal) : sizeof(int64_t);
}

/* Converts bytes for the format "O&". None gives an empty span. */
static int read_bytes(PyObject *object, void *read) {
    span *own = read;
    *own = (span){0};
    return object == Py_None || PyBytes_AsStringAndSize(object, (char **)&own->at, &own->size) == 0;
}

static PyObject *bytes_of(const void *at, size_t size) {
    return PyBytes_FromStringAndSize(at ? at : "", at ? (Py_ssize_t)size : 0);
}

static bool mismatched(void) {
    PyErr_SetString(PyExc_ValueError, "the columns differ in length");
    return false;
}

static bool read_number(int kind, span bytes, pannier_number *number) {
    if (bytes.size != size_of(kind))
        return mismatched();
    memcpy(kind == 'q'   ? (void *)&number->whole
           : kind == 'd' ? (void *)&number->real
                         : (void *)&number->decimal,
           bytes.at, (size_t)bytes.size);
    return true;
}

/* Reads the further capacities into an array, which the caller frees through the rules. */
static bool read_capacities(PyObject *packed, Py_ssize_t n, pannier_rules *rules) {
    Py_ssize_t count = PyTuple_Size(packed);
    pannier_capacity *more = PyMem_Calloc((size_t)count + 1, sizeof *more);
    rules->capacities = more;
    rules->capacity_count = (size_t)count;
    if (!more)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++) {
        int kind = 0;
        span weights;
        span limit;
        if (!PyArg_ParseTuple(PyTuple_GetItem(packed, i), "CO&O&", &kind, read_bytes, &weights,
                              read_bytes, &limit))
            return false;
        more[i] = (pannier_capacity){.weights = kind == 'q' ? weights.at : NULL,
                                     .real_weights = kind == 'd' ? weights.at : NULL,
                                     .decimal_weights = is_decimal(kind) ? weights.at : NULL};
        if (!(weights.size == n * size_of(kind) || mismatched()) ||
            !read_number(kind, limit, &more[i].capacity))
            return false;
    }
    return true;
}

static bool read_rules(PyObject *packed, const int kinds[2], Py_ssize_t n, pannier_rules *rules) {
    unsigned long long flags = 0;
    long long items[2] = {0};
    span least;
    span cutoff;
    span groups;
    span required;
    span excluded;
    Py_ssize_t best = 0;
    PyObject *more = NULL;
    if (!PyArg_ParseTuple(packed, "KO&O&LLO&O&O&nO!", &flags, read_bytes, &least, read_bytes,
                          &cutoff, &items[0], &items[1], read_bytes, &groups, read_bytes, &required,
                          read_bytes, &excluded, &best, &PyTuple_Type, &more))
        return false;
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
    return (!groups.at || groups.size == n * 8 || mismatched()) &&
           read_number(kinds[0], cutoff, &rules->cutoff) &&
           read_number(kinds[1], least, &rules->min_weight) && read_capacities(more, n, rules);
}

/* Bytes objects never change, so the library can read them while other Python threads run. */
static bool read_problem(PyObject *packed, pannier_problem *problem, pannier_rules *rules) {
    int kinds[2] = {0}; /* the kind of the values, and of the weights */
    span values;
    span weights;
    span limit;
    span counts;
    PyObject *packed_rules = NULL;
    pannier_number capacity = {0};
    if (!PyArg_ParseTuple(packed, "CO&CO&O&O&O", &kinds[0], read_bytes, &values, &kinds[1],
                          read_bytes, &weights, read_bytes, &limit, read_bytes, &counts,
                          &packed_rules) ||
        !read_number(kinds[1], limit, &capacity))
        return false;
    Py_ssize_t n = weights.size / size_of(kinds[1]);
    if (values.size != n * size_of(kinds[0]) || (counts.at && counts.size != n * 8))
        return mismatched();
    *problem = (pannier_problem){.size = sizeof *problem,
                                 .n = (size_t)n,
                                 .capacity = capacity.whole,
                                 .counts = counts.at,
                                 .real_capacity = capacity.real,
                                 .decimal_capacity = capacity.decimal};
    problem->values = kinds[0] == 'q' ? values.at : NULL;
    problem->real_values = kinds[0] == 'd' ? values.at : NULL;
    problem->decimal_values = is_decimal(kinds[0]) ? values.at : NULL;
    problem->weights = kinds[1] == 'q' ? weights.at : NULL;
    problem->real_weights = kinds[1] == 'd' ? weights.at : NULL;
    problem->decimal_weights = is_decimal(kinds[1]) ? weights.at : NULL;
    problem->rules = packed_rules == Py_None ? NULL : rules;
    return !problem->rules || read_rules(packed_rules, kinds, n, rules);
}

/* Runs Python's signal handlers; if one raises, the solve stops and the exception stays set. */
static int check_signals(const pannier_progress *progress, void *context) {
    PyThreadState **state = context;
    (void)progress;
    PyEval_RestoreThread(*state);
    int raised = PyErr_CheckSignals();
    *state = PyEval_SaveThread();
    return raised;
}

static PyObject *unit_of(pannier_unit unit) {
    return Py_BuildValue("iiN", unit.radix, unit.exponent, PyBool_FromLong(unit.rounded));
}

static PyObject *totals_of(int64_t value, int64_t weight, double real_value, double real_weight) {
    return Py_BuildValue("LLdd", (long long)value, (long long)weight, real_value, real_weight);
}

static void set_or_clear(PyObject **list, Py_ssize_t i, PyObject *member) {
    if (member)
        PyList_SetItem(*list, i, member);
    else
        Py_CLEAR(*list);
}

static PyObject *runners_up(const pannier_result *r) {
    Py_ssize_t count = r->selection_count > 0 ? (Py_ssize_t)r->selection_count - 1 : 0;
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        const pannier_other *other = r->others[i];
        PyObject *one = Py_BuildValue(
            "NN", totals_of(other->value, other->weight, other->real_value, other->real_weight),
            bytes_of(other->changes, other->change_count * sizeof *other->changes));
        set_or_clear(&list, i, one);
    }
    return list;
}

static PyObject *uses(const pannier_result *r) {
    PyObject *list = PyList_New((Py_ssize_t)r->use_count);
    for (Py_ssize_t i = 0; list && i < (Py_ssize_t)r->use_count; i++) {
        const pannier_use *use = &r->uses[i];
        set_or_clear(&list, i,
                     Py_BuildValue("LdNN", (long long)use->weight, use->real_weight,
                                   unit_of(use->unit), PyBool_FromLong(use->binding)));
    }
    return list;
}

static PyObject *cause(const pannier_result *r) {
    Py_ssize_t count = 0;
    while (r->cause[count])
        count++;
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++)
        set_or_clear(&list, i, PyUnicode_FromString(r->cause[i]));
    return list;
}

static PyObject *describe(const pannier_result *r) {
    size_t bytes = r->item_count * sizeof *r->items;
    PyObject *error = r->error == PANNIER_OK               ? Py_None
                      : r->error == PANNIER_ERROR_MEMORY   ? PyExc_MemoryError
                      : r->error == PANNIER_ERROR_INTERNAL ? PyExc_RuntimeError
                                                           : PyExc_ValueError;
    return Py_BuildValue(
        "(OsLN)sN(Ld)(NN)(NN)NN(NN)d", error, r->message, (long long)r->error_group, cause(r),
        pannier_status_name(r->status),
        r->selection_count > 0 ? totals_of(r->value, r->weight, r->real_value, r->real_weight)
                               : Py_BuildValue(""),
        (long long)r->bound, r->real_bound, unit_of(r->value_unit), unit_of(r->weight_unit),
        bytes_of(r->items, bytes), r->counts ? bytes_of(r->counts, bytes) : Py_BuildValue(""),
        runners_up(r), uses(r), bytes_of(r->points, r->point_count * sizeof *r->points),
        bytes_of(r->fine_points, r->point_count * sizeof *r->fine_points),
        (double)r->nanoseconds * 1e-9);
}

/* Frees the results, and returns their descriptions unless an exception is set. */
static PyObject *collect(pannier_result **results, Py_ssize_t count) {
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New(count);
    for (Py_ssize_t i = 0; i < count; i++) {
        set_or_clear(&list, i, list ? describe(results[i]) : NULL);
        pannier_result_free(results[i]);
    }
    return list;
}

static PyObject *run(PyObject *module, PyObject *arguments) {
    PyObject *packed = NULL;
    PyThreadState *state = NULL;
    /* Making a Selection of each runner-up takes about half of these times. */
    pannier_options options = {.size = sizeof options,
                               .context = &state,
                               .rank_seconds = 16e-6,
                               .rank_item_seconds = 0.3e-6};
    Py_ssize_t memory_limit = 0;
    Py_ssize_t points = 0;
    int watch = 0;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O!idndnp", &PyTuple_Type, &packed, &options.threads,
                          &options.time_limit, &memory_limit, &options.gap, &points, &watch))
        return NULL;
#ifdef PN_ONE_THREAD
    if (options.threads > 1 &&
        PyErr_WarnEx(PyExc_RuntimeWarning,
                     "pannier was built without OpenMP, and runs on one thread", 1) != 0)
        return NULL;
#endif
    options.memory_limit = (size_t)memory_limit;
    options.points = points > 0 ? (size_t)points : 0;
    options.progress = watch ? check_signals : NULL;
    Py_ssize_t count = PyTuple_Size(packed);
    pannier_problem *problems = PyMem_Calloc((size_t)count + 1, sizeof *problems);
    pannier_result **results = PyMem_Calloc((size_t)count + 1, sizeof(pannier_result *));
    pannier_rules *rules = PyMem_Calloc((size_t)count + 1, sizeof *rules);
    bool sound = problems && results && rules;
    if (!sound)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; sound && i < count; i++)
        sound = read_problem(PyTuple_GetItem(packed, i), &problems[i], &rules[i]);
    PyObject *list = NULL;
    if (sound) {
        state = PyEval_SaveThread();
        if (points < 0 && count != 1)
            pannier_solve_batch(problems, (size_t)count, &options, results);
        else
            for (Py_ssize_t i = 0; i < count; i++)
                results[i] =
                    (points < 0 ? pannier_solve : pannier_frontier)(&problems[i], &options);
        PyEval_RestoreThread(state);
        list = collect(results, count);
    }
    PyMem_Free(problems);
    PyMem_Free(results);
    for (Py_ssize_t i = 0; rules && i < count; i++)
        PyMem_Free((void *)rules[i].capacities);
    PyMem_Free(rules);
    return list;
}

static PyObject *decimal(PyObject *module, PyObject *argument) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_AsUTF8AndSize(argument, &length);
    pannier_decimal number;
    (void)module;
    if (!text)
        return NULL;
    if (pannier_decimal_parse(text, (size_t)length, &number) != PANNIER_OK)
        return Py_BuildValue("");
    return PyBytes_FromStringAndSize((const char *)&number, sizeof number);
}

static bool are_whole(const double *reals, size_t n) {
    size_t i = 0;
    while (i < n && fabs(reals[i]) <= 0x1p53 && reals[i] == floor(reals[i]))
        i++;
    return i == n;
}

static PyObject *short_decimals(PyObject *module, PyObject *argument) {
    span reals;
    (void)module;
    if (!read_bytes(argument, &reals))
        return NULL;
    size_t n = (size_t)reals.size / sizeof(double);
    if (are_whole(reals.at, n))
        return bytes_of(NULL, 0);
    PyObject *decimals = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(n * sizeof(pannier_decimal)));
    if (!decimals ||
        find_short_decimals(reals.at, n, (pannier_decimal *)PyBytes_AsString(decimals)))
        return decimals;
    Py_DecRef(decimals);
    return PyErr_Occurred() ? NULL : Py_BuildValue("");
}

static PyObject *version(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    return PyUnicode_FromString(pannier_version());
}

static PyMethodDef methods[] = {
    {.ml_name = "run", .ml_meth = run, .ml_flags = METH_VARARGS},
    {.ml_name = "decimal", .ml_meth = decimal, .ml_flags = METH_O},
    {.ml_name = "short_decimals", .ml_meth = short_decimals, .ml_flags = METH_O},
    {.ml_name = "version", .ml_meth = version, .ml_flags = METH_NOARGS},
    {0}};

#define ADD_FLAG(module, name) (PyModule_AddIntConstant((module), #name, PANNIER_##name) == 0)

/* Gives the module the flags of pannier_rules, without their prefix. */
static int add_flags(PyObject *module) {
    bool ok = ADD_FLAG(module, MINIMIZE) && ADD_FLAG(module, EXACT) &&
              ADD_FLAG(module, ONE_PER_GROUP) && ADD_FLAG(module, ALLOW_NEGATIVE) &&
              ADD_FLAG(module, NO_CAPACITY) && ADD_FLAG(module, MIN_WEIGHT) &&
              ADD_FLAG(module, MAX_ITEMS) && ADD_FLAG(module, CUTOFF);
    return ok ? 0 : -1;
}

static PyModuleDef_Slot slots[] = {{.slot = Py_mod_exec, .value = __extension__(void *) add_flags},
#ifdef Py_GIL_DISABLED
                                   {.slot = Py_mod_gil, .value = Py_MOD_GIL_NOT_USED},
#endif
                                   {0}};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                 .m_name = "pannier._core",
                                 .m_methods = methods,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
