/* Sieves, for Parquet and for Spark. Their callers have one thread, so they keep the GIL. */
#include "python/native.h"

/* How much of a file's output is gathered before it is handed over. */
enum { HARVEST_BYTES = 4 << 20 };

typedef struct file_sieve {
    sayso_sieve *sieve;
    PyObject *read; /* of the file that is open */
} file_sieve;

static void release_sieve(void *object)
{
    file_sieve *s = object;
    sayso_sieve_free(s->sieve);
    Py_XDECREF(s->read);
    PyMem_Free(s);
}

static const handle_kind sieve_kind = {"sayso.sieve", release_sieve};

static int to_sieve(PyObject *capsule, void *out)
{
    return (*(file_sieve **)out = handle_get(capsule, &sieve_kind)) != NULL;
}

/* An exception from `read` says more than the library can. */
static PyObject *fail(const sayso_error *error)
{
    return PyErr_Occurred() ? NULL : raise_error(error, NO_INDEX);
}

static PyObject *new_sieve(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *steps;
    const sayso_options *options;
    if (!PyArg_ParseTuple(args, "sO&", &steps, to_options, &options))
        return NULL;
    file_sieve *s = PyMem_Calloc(1, sizeof *s);
    if (!s)
        return PyErr_NoMemory();
    sayso_error error;
    if (sayso_sieve_new(steps, options, &s->sieve, &error) == SAYSO_OK)
        return handle_new(&sieve_kind, s);
    release_sieve(s);
    return fail(&error);
}

static bool call_read(void *context, char *bytes, size_t *len_bytes)
{
    PyObject *data = PyObject_CallFunction(((file_sieve *)context)->read, "n", *len_bytes);
    Py_ssize_t n = data ? PyBytes_Size(data) : -1;
    bool fits = n >= 0 && (size_t)n <= *len_bytes;
    if (fits)
        memcpy(bytes, PyBytes_AsString(data), *len_bytes = (size_t)n);
    Py_XDECREF(data);
    return fits;
}

static PyObject *sieve_open(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    const char *name;
    PyObject *read;
    if (!PyArg_ParseTuple(args, "O&sO", to_sieve, &s, &name, &read))
        return NULL;
    PyObject *earlier = s->read;
    s->read = Py_NewRef(read);
    Py_XDECREF(earlier);
    sayso_error error;
    return sayso_sieve_open(s->sieve, name, call_read, s, &error) == SAYSO_OK ? Py_NewRef(Py_None)
                                                                              : fail(&error);
}

static PyObject *sieve_skip_to(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    Py_ssize_t line;
    if (!PyArg_ParseTuple(args, "O&n", to_sieve, &s, &line))
        return NULL;
    sayso_error error;
    return sayso_sieve_skip_to(s->sieve, (size_t)line, &error) == SAYSO_OK ? Py_NewRef(Py_None)
                                                                           : fail(&error);
}

static PyObject *sieve_knows_name(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *name;
    return PyArg_ParseTuple(args, "s", &name) ? PyBool_FromLong(sayso_sieve_knows_name(name))
                                              : NULL;
}

static PyObject *sieve_drop_duplicates(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    if (!PyArg_ParseTuple(args, "O&", to_sieve, &s))
        return NULL;
    sayso_sieve_drop_duplicates(s->sieve);
    return Py_NewRef(Py_None);
}

static PyObject *sieve_check_files(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    PyObject *inputs;
    PyObject *outputs;
    if (!PyArg_ParseTuple(args, "O&O!O!", to_sieve, &s, &PyList_Type, &inputs, &PyList_Type,
                          &outputs))
        return NULL;
    Py_ssize_t n_inputs = PyList_Size(inputs);
    Py_ssize_t n = n_inputs + PyList_Size(outputs);
    const char **paths = (const char **)PyMem_Calloc((size_t)n + 1, sizeof *paths);
    if (!paths)
        return PyErr_NoMemory();
    bool is_sound = true;
    for (Py_ssize_t i = 0; is_sound && i < n; i++)
        is_sound =
            (paths[i] = PyBytes_AsString(i < n_inputs ? PyList_GetItem(inputs, i)
                                                      : PyList_GetItem(outputs, i - n_inputs))) !=
            NULL;
    unsigned mode = 0;
    sayso_error error = {0};
    is_sound =
        is_sound && sayso_sieve_check_files(s->sieve, paths, (size_t)n_inputs, paths + n_inputs,
                                            (size_t)(n - n_inputs), &mode, &error) == SAYSO_OK;
    PyMem_Free((void *)paths);
    return is_sound ? PyLong_FromUnsignedLong(mode) : fail(&error);
}

/* ---- Gathering rows ---- */

/* See Harvest in sayso/_native.pyi. */
typedef struct harvest {
    const char *firsts; /* the lines that are no duplicates, as sorted int64; NULL if all are */
    Py_ssize_t firsts_len_bytes;
    batch rejects, keys;
    Py_ssize_t n_rows, n_changed;
    PyObject *reasons;
} harvest;

static int compare_lines(const void *a, const void *b)
{
    int64_t x;
    int64_t y;
    memcpy(&x, a, sizeof x);
    memcpy(&y, b, sizeof y);
    return (x > y) - (x < y);
}

static bool is_duplicate(const harvest *h, int64_t line)
{
    return h->firsts && !bsearch(&line, h->firsts, (size_t)h->firsts_len_bytes / sizeof line,
                                 sizeof line, compare_lines);
}

static bool count_reject(harvest *h, const sayso_row *row)
{
    PyObject *entry = PyDict_GetItemString(h->reasons, row->reason);
    if (entry) {
        PyObject *count = PyLong_FromSsize_t(PyLong_AsSsize_t(PyList_GetItem(entry, 0)) + 1);
        return count && PyList_SetItem(entry, 0, count) == 0;
    }
    entry = Py_BuildValue(
        "[inN]", 1, row->line,
        PyUnicode_DecodeUTF8(row->detail.text, (Py_ssize_t)row->detail.len_bytes, "replace"));
    bool is_added = entry && PyDict_SetItemString(h->reasons, row->reason, entry) == 0;
    Py_XDECREF(entry);
    return is_added;
}

/* Takes in all but the output of a row that is kept. False with an exception. */
static bool harvest_add(harvest *h, sayso_sieve *sieve, const sayso_row *row)
{
    sayso_error error;
    if (!row->is_row)
        return true;
    if (!row->reason && is_duplicate(h, (int64_t)row->line) &&
        sayso_sieve_reject_duplicate(sieve, &error) != SAYSO_OK)
        return fail(&error);
    h->n_rows++;
    h->n_changed += row->is_changed;
    if (row->reason) {
        batch_write(&h->rejects, row->output.text, row->output.len_bytes);
        return count_reject(h, row);
    }
    const uint64_t entry[] = {row->line, row->key[0], row->key[1]};
    batch_write(&h->keys, entry, sizeof entry);
    return true;
}

static PyObject *take_bytes(batch *b)
{
    PyObject *bytes = b->is_out_of_memory
                          ? PyErr_NoMemory()
                          : PyBytes_FromStringAndSize(b->answers, (Py_ssize_t)b->answers_len_bytes);
    batch_free(b);
    return bytes;
}

/* Takes over `kept`, which is NULL after a failure. */
static PyObject *harvest_finish(harvest *h, PyObject *kept)
{
    if (kept)
        return Py_BuildValue("N(NNnnN)", kept, take_bytes(&h->rejects), take_bytes(&h->keys),
                             h->n_rows, h->n_changed, h->reasons);
    batch_free(&h->rejects);
    batch_free(&h->keys);
    Py_XDECREF(h->reasons);
    return NULL;
}

static PyObject *sieve_take(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    Py_ssize_t end_line;
    harvest h = {0};
    if (!PyArg_ParseTuple(args, "O&nz#", to_sieve, &s, &end_line, &h.firsts, &h.firsts_len_bytes))
        return NULL;
    batch kept = {0};
    bool is_sound = (h.reasons = PyDict_New()) != NULL;
    bool has_ended = false;
    while (is_sound && !has_ended &&
           kept.answers_len_bytes + h.rejects.answers_len_bytes < HARVEST_BYTES) {
        sayso_error error;
        const sayso_row *row;
        is_sound = sayso_sieve_next(s->sieve, &row, &error) == SAYSO_OK || fail(&error);
        has_ended = !row || row->line >= (size_t)end_line;
        if (!has_ended && (is_sound = harvest_add(&h, s->sieve, row)) && !row->reason)
            batch_write(&kept, row->output.text, row->output.len_bytes);
    }
    if (is_sound)
        return harvest_finish(&h,
                              Py_BuildValue("NN", take_bytes(&kept), PyBool_FromLong(has_ended)));
    batch_free(&kept);
    return harvest_finish(&h, NULL);
}

/* The item's bytes, or a NULL text for None. False with an exception. */
static bool get_text(PyObject *list, Py_ssize_t index, sayso_text *out)
{
    PyObject *item = list == Py_None ? Py_None : PyList_GetItem(list, index);
    *out = (sayso_text){0};
    if (!item || item == Py_None)
        return item != NULL;
    *out = (sayso_text){PyBytes_AsString(item), (size_t)Py_SIZE(item)};
    return out->text != NULL;
}

/* The row's result, or None if it is rejected. */
static PyObject *run_text(harvest *h, sayso_sieve *sieve, const char *name, size_t line,
                          sayso_text text, const char *lang, sayso_text key)
{
    sayso_error error;
    const sayso_row *row;
    if (sayso_sieve_run_keyed(sieve, name, line, text, lang, key, &row, &error) != SAYSO_OK)
        return fail(&error);
    if (!harvest_add(h, sieve, row))
        return NULL;
    return row->reason
               ? Py_NewRef(Py_None)
               : PyBytes_FromStringAndSize(row->output.text, (Py_ssize_t)row->output.len_bytes);
}

static PyObject *sieve_run(PyObject *Py_UNUSED(module), PyObject *args)
{
    file_sieve *s;
    const char *name;
    Py_ssize_t line;
    PyObject *texts;
    PyObject *langs;
    PyObject *keys;
    harvest h = {0};
    if (!PyArg_ParseTuple(args, "O&snO!OOz#", to_sieve, &s, &name, &line, &PyList_Type, &texts,
                          &langs, &keys, &h.firsts, &h.firsts_len_bytes))
        return NULL;
    PyObject *kept = (h.reasons = PyDict_New()) ? PyList_New(0) : NULL;
    for (Py_ssize_t i = 0; kept && i < PyList_Size(texts); i++) {
        sayso_text text;
        sayso_text lang;
        sayso_text key;
        bool has_all =
            get_text(texts, i, &text) && get_text(langs, i, &lang) && get_text(keys, i, &key);
        append_or_clear(
            &kept, has_all ? run_text(&h, s->sieve, name, (size_t)(line + i), text, lang.text, key)
                           : NULL);
    }
    return harvest_finish(&h, kept);
}

PyMethodDef sieve_functions[] = {
    {"new_sieve", new_sieve, METH_VARARGS, NULL},
    {"sieve_open", sieve_open, METH_VARARGS, NULL},
    {"sieve_skip_to", sieve_skip_to, METH_VARARGS, NULL},
    {"sieve_take", sieve_take, METH_VARARGS, NULL},
    {"sieve_drop_duplicates", sieve_drop_duplicates, METH_VARARGS, NULL},
    {"sieve_check_files", sieve_check_files, METH_VARARGS, NULL},
    {"sieve_run", sieve_run, METH_VARARGS, NULL},
    {"sieve_knows_name", sieve_knows_name, METH_VARARGS, NULL},
    {0}};
