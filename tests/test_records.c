/* Reading the rows of each format, and whole JSON documents. */
#include "core/text/limit.h"
#include "support/alloc.h"
#include "support/unit.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/records.h"

/* Lists each row as "line|id|text", or its error. */
static sayso_status list_rows(const char *name, const char *field, buf *out)
{
    records_setup setup = {.field = field, .sniffs = true};
    records file;
    sayso_error error;
    sayso_status status = records_open(&file, name, &setup, &error);
    for (record *row; status == SAYSO_OK;) {
        if ((status = records_next(&file, &row, &error)) == SAYSO_OK && !row)
            break;
        if (row) {
            buf_printf(out, "%zu|", row->line);
            const char *const ids[] = {"id", "path", row->layout->columns.n ? "id" : "1"};
            for (size_t i = 0; i < COUNT_OF(ids) && record_get(row, ids[i], out, NULL);)
                i++;
            buf_add_byte(out, '|');
            status = record_get(row, NULL, out, &error);
        }
        if (status != SAYSO_OK && status != SAYSO_ERROR_MEMORY) {
            buf_add_string(out, error.message);
            status = SAYSO_OK;
        }
        buf_add_byte(out, '\n');
    }
    records_close(&file);
    return out->failed ? SAYSO_ERROR_MEMORY : status;
}

typedef struct sample {
    const char *name, *field, *content, *rows;
} sample;

static const sample samples[] = {
    {"a.txt", NULL, "one\r\n\r\ntwo", "1||one\n2||\n3||two\n"},
    {"text", NULL, "u1 one\n\nu2\tand two \nu3\n", "1|u1|one\n3|u2|and two\n4|u3|\n"},
    {"text", NULL, "u1\u00A0one\n", "1|u1|one\n"},
    {"a.csv", NULL, "sep=|\n\"a.wav\"|7|\"a b\"\nb.wav|8|c\n", "2|a.wav|a b\n3|b.wav|c\n"},
    {"text", NULL, "not an id\n", "1||not an id\n"},
    {"a", NULL, "{\"id\":7,\"x\":[NaN,{}],\"Sentence\":\"\\u00e9\\n\\ud83d\\ude00\\\\\"}\n",
     "1|7|é\n😀\\\n"},
    {"a.json", "a.1.b", "{\"a\":[0,{\"b\":\"in\"}]}\n{\"a.1.b\":\"flat\"}\n[1]\n{\"a\":null}\n",
     "1||in\n2||flat\na.json:3: the row is not a JSON object\n4||the row has no field \"a.1.b\", "
     "or it is null\n"},
    {"a.csv", NULL, "My title\n\nID; Text \r\n1;\"a;\r\n\"\"b\"\"\"\r\n;\r\n2;\"Go,\" I said\r\n",
     "4|1|a;\n\"b\"\n7|2|\"Go,\" I said\n"},
    {"a.csv", NULL, "id,text\n1,a,b\n2,c\n",
     "a.csv:2: the row has 3 cells, but the table has 2\n3|2|c\n"},
    {"a.tsv", NULL, "client_id\tpath\tsentence\nx\t1\t\"Open\nx\t2\t\"Whole\"\n",
     "2|1|\"Open\n3|2|\"Whole\"\n"},
    {"a.tsv", NULL, "id\ttext\n1\t\"Open\n2\tshut\"\n3\t\"two\nlines\"\n",
     "2|1|\"Open\n3|2|shut\"\n4|3|two\nlines\n"},
    {"a.csv", NULL, "LJ1|\"Hi, there|x, y\nLJ2|a, b\"|z, w\n", "1|LJ1|\"Hi, there\n2|LJ2|a, b\"\n"},
    {"a", NULL, "1\n0:0:1,0 --> 0:0:2,0\n<i>one</i>\ntwo\n2\n0:0:2,0 --> 0:0:3,0\nt<b>w</b>o\n",
     "1|1|one two\n5|2|two\n"},
    {"a", NULL, "WEBVTT\n\nNOTE 5\n\n00:01.0 --> 00:02.0 line:0\n<v Al>R&amp;D\n", "5||R&D\n"},
    {"a.vtt", NULL, "WEBVTT\n\n00:01.0 --> 00:02.0\nIt&#39;s caf&eacute; &amp;lt; a&b\n",
     "3||It's café &lt; a&b\n"}};

static sayso_status read_sample(void *context)
{
    const sample *s = context;
    buf rows = {0};
    sayso_status status = list_rows(s->name, s->field, &rows);
    if (status == SAYSO_OK)
        assert_string_equal(buf_string(&rows), s->rows);
    buf_free(&rows);
    return status;
}

static void each_format_gives_its_rows_or_runs_out_of_memory(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        sample s = samples[i];
        file_write(s.name, slice_of(s.content));
        assert_ok(read_sample(&s));
        alloc_refuse_each(read_sample, &s);
    }
}

static void a_cell_may_span_blocks(void **state)
{
    (void)state;
    buf cell = {0};
    buf content = {0};
    buf rows = {0};
    for (size_t i = 0; i < LIMIT_BLOCK_BYTES; i++)
        buf_add_string(&cell, "a,line\n");
    buf_printf(&content, "id,text\n1,\"%s\"\n2,b\n", buf_string(&cell));
    buf_printf(&rows, "2|1|%s\n%d|2|b\n", buf_string(&cell), LIMIT_BLOCK_BYTES + 3);
    file_write("a.csv", buf_slice(&content));
    assert_ok(read_sample(&(sample){.name = "a.csv", .rows = buf_string(&rows)}));
    buf_free(&cell);
    buf_free(&content);
    buf_free(&rows);
}

static void a_document_is_parsed_whole(void **state)
{
    (void)state;
    buf root = {0};
    sayso_error error;
    file_write("a.json", BYTES("\uFEFF{\r\n\"p\": NaN, \"text\": \"é\"}\r\n"));
    assert_ok(json_document_read("a.json", NULL, &root, NULL));
    assert_slice_equal(json_member(buf_slice(&root), "text"), BYTES("\"é\""));
    buf_clear(&root);
    file_write("a.json", BYTES("{\n\"text\" 1}"));
    assert_int_equal(json_document_read("a.json", NULL, &root, &error), SAYSO_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "a.json:2: invalid JSON"));
    buf_free(&root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_its_rows_or_runs_out_of_memory),
        cmocka_unit_test(a_cell_may_span_blocks), cmocka_unit_test(a_document_is_parsed_whole)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
