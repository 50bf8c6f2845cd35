/* The bytes are those of an int64_t, a double or a pannier_decimal. */
#include "limit.h"

#include "short_decimals.h"

#include <math.h>
#include <pannier.h>

#define BYTES_OF(number) PyBytes_FromStringAndSize((const char *)&(number), sizeof(number))

static PyObject *pack_whole(int64_t whole, int kind) {
    double real = (double)whole;
    pannier_decimal decimal = {.digits = whole};
    if (kind == 'q')
        return whole == INT64_MIN ? NULL : BYTES_OF(whole);
    if (fabs(real) >= 0x1p53)
        return NULL;
    return kind == 'd' ? BYTES_OF(real) : BYTES_OF(decimal);
}

/* On floats that mean the decimals that they print as, so does the limit. */
static PyObject *pack_real(double real, int kind, bool up) {
    pannier_decimal decimal;
    if (!isfinite(real))
        return NULL;
    if (kind == 'q')
        return fabs(real) < 0x1p63 ? pack_whole((int64_t)(up ? ceil(real) : floor(real)), kind)
                                   : NULL;
    if (kind == 'd')
        return BYTES_OF(real);
    return kind == 'f' && find_printed_decimal(real, &decimal) ? BYTES_OF(decimal) : NULL;
}

PyObject *pack_limit(const module_state *state, PyObject *given, int kind, bool up,
                     bool *negative) {
    if (is_integer(state, given)) {
        int overflow = 0;
        int64_t whole = PyLong_AsLongLongAndOverflow(given, &overflow);
        if (whole == -1 && PyErr_Occurred()) {
            if (PyErr_ExceptionMatches(PyExc_TypeError))
                PyErr_Clear(); /* a null, or an array of floats */
            return NULL;
        }
        *negative = whole < 0;
        return overflow ? NULL : pack_whole(whole, kind);
    }
    if (!PyFloat_Check(given))
        return NULL;
    double real = PyFloat_AsDouble(given);
    *negative = real < 0;
    return pack_real(real, kind, up);
}

PyObject *core_limit(PyObject *module, PyObject *arguments) {
    PyObject *given = NULL;
    int kind = 0;
    int up = 0;
    bool negative = false;
    if (!PyArg_ParseTuple(arguments, "OCp", &given, &kind, &up))
        return NULL;
    return or_none(pack_limit(PyModule_GetState(module), given, kind, up, &negative));
}

PyObject *core_decimal(PyObject *module, PyObject *text) {
    Py_ssize_t length = 0;
    const char *letters = PyUnicode_AsUTF8AndSize(text, &length);
    pannier_decimal number;
    (void)module;
    bool read = letters && pannier_decimal_parse(letters, (size_t)length, &number) == PANNIER_OK;
    return or_none(read ? BYTES_OF(number) : NULL);
}
