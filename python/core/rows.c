/*
 * Turns the rows of a stats file into numbers. A crowded video gives half a million a second.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <math.h>

#include <libavutil/avstring.h>

typedef union Cell {
    int64_t whole;
    double real;
} Cell;

/* A quotient of two exact numbers is rounded once, and so is what strtod() gives. */
static const char *parse_cell(Cell *cell, const char *text, int is_whole)
{
    const int sign = *text == '-' ? -1 : 1;
    const char *at = text + (sign < 0);
    uint64_t digits = 0;
    double unit = 1;

    for (; av_isdigit(*at); at++)
        digits = 10 * digits + (*at - '0');
    for (at += *at == '.'; av_isdigit(*at); at++) {
        digits = 10 * digits + (*at - '0');
        unit *= 10;
    }
    /* Only the numbers of float pictures have an exponent. */
    if (*at == 'e' && at > text && !is_whole) {
        char *end;

        cell->real = PyOS_string_to_double(text, &end, NULL);
        return PyErr_Occurred() ? NULL : end;
    }
    if (is_whole)
        cell->whole = (int64_t)(sign * digits);
    else
        cell->real = at == text ? NAN : sign * (double)digits / unit;
    return is_whole && (at == text || unit > 1) ? NULL : at;
}

static int parse_cells(Cell *cell, const char *text, const char *kinds, Py_ssize_t nb_rows)
{
    for (Py_ssize_t row = 0; row < nb_rows; row++)
        for (const char *kind = kinds; *kind; kind++)
            if (!(text = parse_cell(cell++, text, *kind == 'i')) ||
                *text++ != (kind[1] ? ',' : '\n'))
                return AVERROR_INVALIDDATA;
    return 0;
}

static PyObject *parse_rows(PyObject *module, PyObject *args)
{
    const char *text, *kinds;
    Py_ssize_t nb_rows = 0;
    PyObject *cells;

    if (!PyArg_ParseTuple(args, "ys", &text, &kinds))
        return NULL;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        nb_rows++;
    cells = PyByteArray_FromStringAndSize(NULL, nb_rows * strlen(kinds) * sizeof(Cell));
    if (cells && parse_cells((Cell *)PyByteArray_AsString(cells), text, kinds, nb_rows) < 0) {
        Py_DECREF(cells);
        return PyErr_Format(PyExc_ValueError, "lavfi.rows does not hold a filter's rows");
    }
    return cells;
}

PyMethodDef core_row_functions[] = {
    { "parse_rows", parse_rows, METH_VARARGS },
    { NULL },
};
