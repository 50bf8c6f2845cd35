/* A batch keeps the bytes of its problems, and lets the tuples round them go. Kept, those would
 * give the garbage collector so much to visit that a batch would be slower than a loop. */
#include "batch.h"

/* Returns the array with room for that many, or else as it was, with an exception set. */
static void *resized(void *array, size_t count, size_t size) {
    void *moved = PyMem_Realloc(array, count * size);
    if (!moved)
        PyErr_NoMemory();
    return moved ? moved : array;
}

static bool hold(batch *all, PyObject *part) {
    if (PyTuple_CheckExact(part)) {
        for (Py_ssize_t i = 0, n = PyTuple_Size(part); i < n; i++)
            if (!hold(all, PyTuple_GetItem(part, i)))
                return false;
        return true;
    }
    if (part == Py_None || PyLong_CheckExact(part)) /* nothing borrows these */
        return true;
    if (all->held_count == all->held_room) {
        all->held_room = 2 * all->held_room + 64;
        all->held = (PyObject **)resized((void *)all->held, all->held_room, sizeof(PyObject *));
        if (PyErr_Occurred())
            return false;
    }
    all->held[all->held_count++] = Py_NewRef(part);
    return true;
}

static bool add_problem(batch *all, PyObject *packed) {
    if (all->count == all->room) {
        all->room = 2 * all->room + 8;
        all->problems = resized(all->problems, all->room, sizeof *all->problems);
        all->sources = resized(all->sources, all->room, sizeof *all->sources);
        if (PyErr_Occurred())
            return false;
    }
    size_t i = all->count++;
    all->sources[i] = (source){0};
    return read_problem(packed, &all->problems[i], &all->sources[i]) && hold(all, packed);
}

bool read_batch(PyObject *iterable, batch *all) {
    PyObject *iterator = PyObject_GetIter(iterable);
    for (bool more = iterator; more;) {
        PyObject *packed = PyIter_Next(iterator);
        more = packed && add_problem(all, packed);
        Py_XDECREF(packed);
    }
    Py_XDECREF(iterator);
    if (PyErr_Occurred())
        return false;
    all->results = (pannier_result **)PyMem_Calloc(all->count, sizeof(pannier_result *));
    return all->results || PyErr_NoMemory();
}

void release_arrays(batch *all) {
    for (size_t i = 0; i < all->held_count; i++)
        if (PyBytes_CheckExact(all->held[i]))
            Py_CLEAR(all->held[i]);
}

void free_batch(batch *all) {
    for (size_t i = 0; i < all->count; i++) {
        pannier_result_free(all->results ? all->results[i] : NULL);
        free_source(&all->sources[i]);
    }
    for (size_t i = 0; i < all->held_count; i++)
        Py_XDECREF(all->held[i]);
    PyMem_Free(all->problems);
    PyMem_Free(all->sources);
    PyMem_Free((void *)all->results);
    PyMem_Free((void *)all->held);
}
