/* Scorers and evaluations. The package lends each to one thread at a time. */
#include "python/native.h"

/* ---- Scorers ---- */

static void release_scorer(void *scorer)
{
    sayso_scorer_free(scorer);
}

static const handle_kind scorer_kind = {"sayso.scorer", release_scorer};

static int to_scorer(PyObject *capsule, void *out)
{
    return (*(sayso_scorer **)out = handle_get(capsule, &scorer_kind)) != NULL;
}

static PyObject *new_scorer(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const sayso_options *options;
    sayso_scorer *scorer;
    sayso_error error;
    if (!to_options(capsule, &options))
        return NULL;
    WITHOUT_GIL(sayso_scorer_new(options, &scorer, &error));
    if (!scorer)
        return raise_error(&error, NO_INDEX);
    return Py_BuildValue("Ns", handle_new(&scorer_kind, scorer), sayso_scorer_signature(scorer));
}

/* A row is a tuple of texts, and the item `index` of the caller's list. */
static bool add_row(batch *b, PyObject *row, Py_ssize_t index)
{
    Py_ssize_t n = PyTuple_Size(row);
    for (Py_ssize_t i = 0; i < n; i++)
        if (!batch_add_text(b, PyTuple_GetItem(row, i), index))
            return false;
    return n >= 0;
}

static void write_field(batch *b, sayso_text text, char end)
{
    batch_write(b, text.text, text.len_bytes);
    batch_write(b, &end, 1);
}

/* An utterance's counts up to the last that is not 0, a line for each edit, and an empty line.
 * Words hold no tab or line break. */
static void write_alignment(batch *b, sayso_scorer *scorer, const sayso_counts *counts)
{
    size_t n = SAYSO_N_COUNTS;
    while (n > 1 && !counts->n[n - 1])
        n--;
    for (size_t i = 0; i < n; i++) {
        char digits[24];
        char *start = digits + sizeof digits;
        uint64_t rest = counts->n[i];
        do
            *--start = (char)('0' + rest % 10);
        while (rest /= 10);
        write_field(b, (sayso_text){start, (size_t)(digits + sizeof digits - start)},
                    i + 1 < n ? '\t' : '\n');
    }
    const sayso_edit *edit;
    for (size_t i = 0; (edit = sayso_scorer_edit(scorer, i)); i++) {
        write_field(b, (sayso_text){&(char){(char)edit->kind}, 1}, '\t');
        write_field(b, edit->reference, '\t');
        write_field(b, edit->hypothesis, '\t');
        write_field(b, (sayso_text){edit->class_name, strlen(edit->class_name)}, '\n');
    }
    batch_write(b, "\n", 1);
}

/* Gives how many rows were compared without an error. Each is its references and a hypothesis. */
static size_t compare_rows(sayso_scorer *scorer, batch *b, const size_t *ends, size_t n_rows,
                           bool aligns, sayso_counts *total, sayso_error *error)
{
    for (size_t row = 0, start = 0; row < n_rows; start = ends[row++]) {
        sayso_counts counts = {0};
        if (sayso_scorer_compare(scorer, b->texts + start, ends[row] - start - 1,
                                 b->texts[ends[row] - 1], &counts, error) != SAYSO_OK)
            return row;
        for (size_t i = 0; i < SAYSO_N_COUNTS; i++)
            total->n[i] += counts.n[i];
        if (aligns)
            write_alignment(b, scorer, &counts);
    }
    return n_rows;
}

static PyObject *list_counts(const sayso_counts *counts)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < SAYSO_N_COUNTS; i++)
        append_or_clear(&list, PyLong_FromUnsignedLongLong(counts->n[i]));
    return list;
}

enum { BATCH_ROWS = 512, BATCH_BYTES = 1 << 17 };

static PyObject *compare(PyObject *Py_UNUSED(module), PyObject *args)
{
    sayso_scorer *scorer;
    PyObject *rows;
    int aligns;
    if (!PyArg_ParseTuple(args, "O&O!p", to_scorer, &scorer, &PyTuple_Type, &rows, &aligns))
        return NULL;
    PyObject *answer = NULL;
    sayso_counts total = {0};
    batch b = {0};
    size_t ends[BATCH_ROWS];
    size_t n_rows = 0;
    for (Py_ssize_t i = 0, n = PyTuple_Size(rows); i < n; i++) {
        if (!add_row(&b, PyTuple_GetItem(rows, i), i))
            goto done;
        ends[n_rows++] = b.n_texts;
        if (i + 1 < n && n_rows < BATCH_ROWS && b.joined_len_bytes < BATCH_BYTES)
            continue;
        sayso_error error;
        size_t n_done;
        WITHOUT_GIL(n_done = compare_rows(scorer, &b, ends, n_rows, aligns, &total, &error));
        if (n_done < n_rows)
            raise_error(&error, i + 1 - (Py_ssize_t)(n_rows - n_done));
        if (n_done < n_rows || PyErr_CheckSignals() < 0)
            goto done;
        batch_drop_texts(&b);
        n_rows = 0;
    }
    answer = b.is_out_of_memory ? PyErr_NoMemory()
                                : Py_BuildValue("Ny#", list_counts(&total),
                                                b.answers ? b.answers : "", b.answers_len_bytes);
done:
    batch_free(&b);
    return answer;
}

static PyObject *scorer_cancel(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sayso_scorer *scorer;
    if (!to_scorer(capsule, &scorer))
        return NULL;
    sayso_scorer_cancel(scorer);
    return Py_NewRef(Py_None);
}

static PyObject *normalize(PyObject *Py_UNUSED(module), PyObject *args)
{
    sayso_scorer *scorer;
    const char *text;
    Py_ssize_t len_bytes;
    if (!PyArg_ParseTuple(args, "O&y#", to_scorer, &scorer, &text, &len_bytes))
        return NULL;
    sayso_text out;
    sayso_error error;
    sayso_status status;
    WITHOUT_GIL(status = sayso_scorer_normalize(scorer, (sayso_text){text, (size_t)len_bytes}, &out,
                                                &error));
    return status == SAYSO_OK ? PyUnicode_DecodeUTF8(out.text, (Py_ssize_t)out.len_bytes, NULL)
                              : raise_error(&error, NO_INDEX);
}

static PyObject *metric(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *numbers;
    const char *name;
    sayso_counts counts;
    if (!PyArg_ParseTuple(args, "O!s", &PyTuple_Type, &numbers, &name))
        return NULL;
    for (Py_ssize_t i = 0; i < SAYSO_N_COUNTS; i++) {
        PyObject *number = PyTuple_GetItem(numbers, i);
        counts.n[i] = number ? PyLong_AsUnsignedLongLong(number) : 0;
        if (PyErr_Occurred())
            return NULL;
    }
    return PyFloat_FromDouble(sayso_counts_metric(&counts, name));
}

/* ---- Evaluations ---- */

static void release_evaluation(void *evaluation)
{
    sayso_evaluation_free(evaluation);
}

static const handle_kind evaluation_kind = {"sayso.evaluation", release_evaluation};

static int to_evaluation(PyObject *capsule, void *out)
{
    return (*(sayso_evaluation **)out = handle_get(capsule, &evaluation_kind)) != NULL;
}

static PyObject *new_evaluation(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const sayso_options *options;
    sayso_evaluation *evaluation;
    sayso_error error;
    if (!to_options(capsule, &options))
        return NULL;
    WITHOUT_GIL(sayso_evaluation_new(options, &evaluation, &error));
    return evaluation ? handle_new(&evaluation_kind, evaluation) : raise_error(&error, NO_INDEX);
}

static PyObject *evaluation_read(PyObject *Py_UNUSED(module), PyObject *args)
{
    sayso_evaluation *evaluation;
    const char *reference;
    PyObject *others;
    int holds_both;
    if (!PyArg_ParseTuple(args, "O&yO!p", to_evaluation, &evaluation, &reference, &PyTuple_Type,
                          &others, &holds_both))
        return NULL;
    size_t n = (size_t)PyTuple_Size(others);
    const char **paths = PyMem_Malloc((n + 1) * sizeof *paths);
    if (!paths)
        return PyErr_NoMemory();
    bool is_done = true;
    for (size_t i = 0; is_done && i < n; i++)
        is_done = PyArg_Parse(PyTuple_GetItem(others, (Py_ssize_t)i), "y", &paths[i]);
    if (is_done) {
        sayso_error error;
        WITHOUT_GIL(is_done =
                        sayso_evaluation_read(evaluation, reference, holds_both ? NULL : paths, n,
                                              &error) == SAYSO_OK);
        if (!is_done)
            raise_error(&error, NO_INDEX);
    }
    PyMem_Free((void *)paths);
    return is_done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *evaluation_add(PyObject *Py_UNUSED(module), PyObject *args)
{
    sayso_evaluation *evaluation;
    Py_ssize_t index;
    const char *id;
    const char *group;
    PyObject *references;
    PyObject *hypotheses;
    if (!PyArg_ParseTuple(args, "O&nzzOO", to_evaluation, &evaluation, &index, &id, &group,
                          &references, &hypotheses))
        return NULL;
    batch b = {0};
    sayso_error error;
    bool is_done = add_row(&b, references, index);
    size_t n_references = b.n_texts;
    is_done = is_done && add_row(&b, hypotheses, index);
    if (is_done &&
        sayso_evaluation_add(evaluation, id, group, b.texts, n_references, b.texts + n_references,
                             b.n_texts - n_references, &error) != SAYSO_OK)
        is_done = raise_error(&error, index);
    batch_free(&b);
    return is_done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *evaluation_report(PyObject *Py_UNUSED(module), PyObject *args)
{
    sayso_evaluation *evaluation;
    const char *kind;
    if (!PyArg_ParseTuple(args, "O&s", to_evaluation, &evaluation, &kind))
        return NULL;
    char *report;
    bool passed;
    sayso_error error;
    sayso_status status;
    if (strcmp(kind, "audit") == 0)
        WITHOUT_GIL(status = sayso_evaluation_audit(evaluation, &report, &passed, &error));
    else
        WITHOUT_GIL(status = sayso_evaluation_report(evaluation, kind, &report, &error));
    return status == SAYSO_OK ? take_string(report) : raise_error(&error, NO_INDEX);
}

static PyObject *evaluation_cancel(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sayso_evaluation *evaluation;
    if (!to_evaluation(capsule, &evaluation))
        return NULL;
    sayso_evaluation_cancel(evaluation);
    return Py_NewRef(Py_None);
}

PyMethodDef score_functions[] = {{"new_scorer", new_scorer, METH_O, NULL},
                                 {"compare", compare, METH_VARARGS, NULL},
                                 {"normalize", normalize, METH_VARARGS, NULL},
                                 {"metric", metric, METH_VARARGS, NULL},
                                 {"new_evaluation", new_evaluation, METH_O, NULL},
                                 {"evaluation_read", evaluation_read, METH_VARARGS, NULL},
                                 {"evaluation_add", evaluation_add, METH_VARARGS, NULL},
                                 {"evaluation_report", evaluation_report, METH_VARARGS, NULL},
                                 {"scorer_cancel", scorer_cancel, METH_O, NULL},
                                 {"evaluation_cancel", evaluation_cancel, METH_O, NULL},
                                 {0}};
