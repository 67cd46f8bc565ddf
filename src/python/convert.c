/* Errors, strings and options, between the library and Python. */
#include "python/native.h"

PyObject *lenient_string(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_error(const sayso_error *error, Py_ssize_t index)
{
    PyObject *errors = PyImport_ImportModule("sayso._errors");
    /* Python's cache of attributes would keep each copy of a name that is not interned. */
    PyObject *name = errors ? PyUnicode_InternFromString("from_status") : NULL;
    PyObject *maker = name ? PyObject_GetAttr(errors, name) : NULL;
    PyObject *exception = maker ? PyObject_CallFunction(maker, "iNn", error->status,
                                                        lenient_string(error->message), index)
                                : NULL;
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    Py_XDECREF(maker);
    Py_XDECREF(name);
    Py_XDECREF(errors);
    return NULL;
}

PyObject *take_string(char *text)
{
    PyObject *string = lenient_string(text);
    sayso_string_free(text);
    return string;
}

void append_or_clear(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static void release_options(void *options)
{
    sayso_options_free(options);
}

static const handle_kind options_kind = {"sayso.options", release_options};

int to_options(PyObject *capsule, void *out)
{
    return (*(const sayso_options **)out = handle_get(capsule, &options_kind)) != NULL;
}

static PyObject *new_options(PyObject *Py_UNUSED(module), PyObject *pairs)
{
    sayso_options *options;
    sayso_error error;
    Py_ssize_t n_pairs = PyList_Size(pairs);
    if (n_pairs < 0)
        return NULL;
    if (sayso_options_new(&options, &error) != SAYSO_OK)
        return raise_error(&error, NO_INDEX);
    for (Py_ssize_t i = 0; i < n_pairs; i++) {
        const char *name;
        const char *value;
        const char *file = NULL; /* what the file of that name holds, if it is given too */
        bool is_pair = PyArg_ParseTuple(PyList_GetItem(pairs, i), "sy|y", &name, &value, &file);
        if (!is_pair || sayso_options_set(options, name, value, &error) != SAYSO_OK ||
            (file &&
             sayso_options_add_file(options, value, file, strlen(file), &error) != SAYSO_OK)) {
            sayso_options_free(options);
            return is_pair ? raise_error(&error, NO_INDEX) : NULL;
        }
    }
    return handle_new(&options_kind, options);
}

static PyObject *option_table(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    PyObject *rows = PyList_New(0);
    const sayso_option_info *o;
    for (size_t i = 0; rows && (o = sayso_option_at(i)); i++)
        append_or_clear(&rows,
                        Py_BuildValue("szzsss#", o->name, o->argument, o->fallback, o->used_by,
                                      o->help, &o->letter, (Py_ssize_t)(o->letter != 0)));
    return rows;
}

PyMethodDef options_functions[] = {{"new_options", new_options, METH_O, NULL},
                                   {"option_table", option_table, METH_NOARGS, NULL},
                                   {0}};
