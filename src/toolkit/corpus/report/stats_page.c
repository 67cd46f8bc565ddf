/* The report as one HTML page, which page.js draws. */
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "core/text/json.h"
#include "toolkit/corpus/report/stats.h"
#include "toolkit/formats/html.h"

EMBED(corpus_style, "src/toolkit/corpus/report/page.css");
EMBED(corpus_script, "src/toolkit/corpus/report/page.js");

/* The name and script of each character, in the order in which the report lists them. */
static void add_names(json_writer *j, const stats *s)
{
    json_open_array(j, "names");
    for (int32_t c = 0; s->characters && c < STATS_CODE_POINTS; c++) {
        if (!s->characters[c].before && !s->characters[c].after)
            continue;
        char name[128] = "";
        UErrorCode code = U_ZERO_ERROR;
        u_charName(c, U_EXTENDED_CHAR_NAME, name, sizeof name - 1, &code);
        json_open_array(j, NULL);
        json_name(j, NULL, name);
        json_name(j, NULL, uscript_getName(uscript_getScript(c, &code)));
        json_close(j);
    }
    json_close(j);
}

/* The page's data is a line of what only the page needs, and then the JSON report. */
void stats_add_html(buf *out, const stats *s, const sayso_job *job)
{
    buf data = {0};
    json_writer j = json_begin(&data);
    if (job->sources.n == 1 && job->sources.at->is_path)
        json_text(&j, "input", buf_slice(&job->sources.at->text));
    json_bool(&j, "dry_run", job->is_dry);
    add_names(&j, s);
    json_end_line(&j);
    stats_add_json(&data, s, job);
    html_add_page(out, "Corpus report", buf_slice(&data), corpus_style, corpus_script);
    out->failed |= data.failed;
    buf_free(&data);
}
