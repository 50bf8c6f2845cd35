/* pannier._core: the module, its functions and its constants. _core.pyi describes them.
 *
 * A call packs the problem into bytes (packing.c), reads those into the library's structs
 * (problems.c), solves (calls.c) and makes a Result (results.c). C deals with ints, floats and
 * arrays of them. For any other number it calls a hook in Python.
 *
 * One build serves every Python from 3.10, whichever made it. So none of these files has
 * Py_RETURN_NONE, which from 3.12 takes None to be immortal, or # in a format, whose functions 3.13
 * renamed. */
#include "calls.h"
#include "columns.h"
#include "constraints.h"
#include "groups.h"
#include "limit.h"
#include "options.h"
#include "packing.h"
#include "positions.h"
#include "state.h"

#include <pannier.h>

static PyObject *core_version(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    return PyUnicode_FromString(pannier_version());
}

static PyObject *core_set_hooks(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    module_state *state = PyModule_GetState(module);
    if (!has_arguments(count, HOOK_COUNT))
        return NULL;
    for (int i = 0; i < HOOK_COUNT; i++) {
        PyObject *old = state->hooks[i];
        state->hooks[i] = Py_NewRef(arguments[i]);
        Py_XDECREF(old);
    }
    return Py_NewRef(Py_None);
}

#define FAST(function) .ml_meth = (PyCFunction)(void (*)(void))(function), .ml_flags = METH_FASTCALL

static PyMethodDef methods[] = {
    {.ml_name = "set_hooks", FAST(core_set_hooks)},
    {.ml_name = "options", FAST(core_options)},
    {.ml_name = "positive", .ml_meth = core_positive, .ml_flags = METH_VARARGS},
    {.ml_name = "pack", FAST(core_pack)},
    {.ml_name = "column", .ml_meth = core_column, .ml_flags = METH_VARARGS},
    {.ml_name = "counts", .ml_meth = core_counts, .ml_flags = METH_VARARGS},
    {.ml_name = "groups", .ml_meth = core_groups, .ml_flags = METH_VARARGS},
    {.ml_name = "positions", .ml_meth = core_positions, .ml_flags = METH_VARARGS},
    {.ml_name = "pairs", .ml_meth = core_pairs, .ml_flags = METH_VARARGS},
    {.ml_name = "constraints", .ml_meth = core_constraints, .ml_flags = METH_VARARGS},
    {.ml_name = "limit", .ml_meth = core_limit, .ml_flags = METH_VARARGS},
    {.ml_name = "decimal", .ml_meth = core_decimal, .ml_flags = METH_O},
    {.ml_name = "short_decimals", .ml_meth = core_short_decimals, .ml_flags = METH_O},
    {.ml_name = "widened", .ml_meth = core_widened, .ml_flags = METH_VARARGS},
    {.ml_name = "solve", FAST(core_solve)},
    {.ml_name = "solve_many", FAST(core_solve_many)},
    {.ml_name = "frontier", FAST(core_frontier)},
    {.ml_name = "version", .ml_meth = core_version, .ml_flags = METH_NOARGS},
    {0}};

static const char *const NAMES[NAME_COUNT] = {
    [NAME_STATUS] = "status",
    [NAME_VALUE] = "value",
    [NAME_WEIGHT] = "weight",
    [NAME_BOUND] = "bound",
    [NAME_ITEMS] = "items",
    [NAME_COUNTS] = "counts",
    [NAME_SECONDS] = "seconds",
    [NAME_VALUE_RESOLUTION] = "value_resolution",
    [NAME_WEIGHT_RESOLUTION] = "weight_resolution",
    [NAME_OTHERS] = "others",
    [NAME_MESSAGE] = "message",
    [NAME_WEIGHTS] = "weights",
    [NAME_BINDING] = "binding",
    [NAME_CONSTRAINTS] = "constraints",
    [NAME_INFEASIBLE_RULES] = "infeasible_rules",
    [NAME_INFEASIBLE_RULES_MINIMAL] = "infeasible_rules_minimal",
    [NAME_REVERSED] = "reversed",
    [NAME_REVERSED_CHANGES] = "reversed_changes",
    [NAME_RELAXED] = "relaxed",
    [NAME_RELAXED_CHANGES] = "relaxed_changes",
    [NAME_EXPLANATION_STATUS] = "explanation_status",
    [NAME_REVERSED_BOUNDS] = "reversed_bounds",
    [KEY_COEFFICIENTS] = "coefficients",
    [KEY_MIN] = "min",
    [KEY_MAX] = "max",
    [KEY_NAME] = "name",
    [NAME_MASK] = "mask",
    [NAME_VALUES] = "values",
};

static bool fill_state(module_state *state) {
    for (int i = 0; i < HOOK_COUNT; i++)
        state->hooks[i] = Py_NewRef(Py_None);
    for (int i = 0; i < NAME_COUNT; i++) {
        state->names[i] = PyUnicode_InternFromString(NAMES[i]);
        if (!state->names[i])
            return false;
    }
    for (int i = 0; i < STATUS_COUNT; i++) {
        state->statuses[i] = PyUnicode_InternFromString(pannier_status_name((pannier_status)i));
        if (!state->statuses[i])
            return false;
    }
    return true;
}

/* The hooks refer to this module in turn, so the garbage collector must see them. */
static int visit_hooks(PyObject *module, visitproc visit, void *arg) {
    module_state *state = PyModule_GetState(module);
    for (int i = 0; i < HOOK_COUNT; i++)
        Py_VISIT(state->hooks[i]);
    return 0;
}

static void free_state(void *module) {
    module_state *state = PyModule_GetState(module);
    for (int i = 0; i < HOOK_COUNT; i++)
        Py_CLEAR(state->hooks[i]);
    for (int i = 0; i < NAME_COUNT; i++)
        Py_CLEAR(state->names[i]);
    for (int i = 0; i < STATUS_COUNT; i++)
        Py_CLEAR(state->statuses[i]);
}

#define ADD_CONSTANT(module, name) (PyModule_AddIntConstant((module), #name, PANNIER_##name) == 0)

/* Gives the module the flags of pannier_rules and pannier_options, and a limit, without their
 * prefix. */
static bool add_constants(PyObject *module) {
    return ADD_CONSTANT(module, MINIMIZE) && ADD_CONSTANT(module, EXACT) &&
           ADD_CONSTANT(module, ONE_PER_GROUP) && ADD_CONSTANT(module, ALLOW_NEGATIVE) &&
           ADD_CONSTANT(module, NO_CAPACITY) && ADD_CONSTANT(module, MIN_WEIGHT) &&
           ADD_CONSTANT(module, MAX_ITEMS) && ADD_CONSTANT(module, CUTOFF) &&
           ADD_CONSTANT(module, EXPLAIN) && ADD_CONSTANT(module, SELECTIONS) &&
           ADD_CONSTANT(module, NO_INFEASIBLE_RULES) && ADD_CONSTANT(module, MOST_CONSTRAINTS);
}

static int set_up(PyObject *module) {
    return fill_state(PyModule_GetState(module)) && add_constants(module) ? 0 : -1;
}

static PyModuleDef_Slot slots[] = {{.slot = Py_mod_exec, .value = __extension__(void *) set_up},
#ifdef Py_GIL_DISABLED
                                   {.slot = Py_mod_gil, .value = Py_MOD_GIL_NOT_USED},
#endif
                                   {0}};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                 .m_name = "pannier._core",
                                 .m_size = sizeof(module_state),
                                 .m_methods = methods,
                                 .m_slots = slots,
                                 .m_traverse = visit_hooks,
                                 .m_free = free_state};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
