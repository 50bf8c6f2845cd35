/* The points go to Python as bytes, and _results.py gives them the caller's types. */
#include "points.h"

static PyObject *bytes_of(const void *at, size_t size) {
    return PyBytes_FromStringAndSize(at ? at : "", at ? (Py_ssize_t)size : 0);
}

PyObject *make_points(const pannier_result *result) {
    size_t count = result->point_count;
    return Py_BuildValue("siiNN", pannier_status_name(result->status), result->weight_unit.exponent,
                         result->value_unit.exponent,
                         bytes_of(result->points, count * sizeof *result->points),
                         bytes_of(result->fine_points, count * sizeof *result->fine_points));
}
