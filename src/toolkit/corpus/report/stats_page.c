/* The report as one HTML page. */
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "toolkit/corpus/report/sample.h"
#include "toolkit/corpus/report/stats.h"
#include "toolkit/formats/html.h"

enum { MAX_TILES = 120, MAX_SCRIPTS = 256, CHARTED_TOKENS = 25 };

static const char style[] =
    ":root{--panel:#8881;--one:var(--bar);--two:#8888;--bad:#d2483f;--good:#22944f}\n"
    "h1{margin-bottom:0}h3{font-size:1rem}p{margin:.3rem 0 .8rem}small,.dim{color:var(--dim)}\n"
    "table{table-layout:fixed;width:100%}th{color:var(--dim);font-weight:500}\n"
    "td,th{text-align:left;vertical-align:top;overflow-wrap:anywhere}.n{text-align:right}\n"
    ".figures{display:flex;flex-wrap:wrap;gap:.8rem;margin:1.2rem 0}\n"
    ".figures div{flex:1 1 9rem;background:var(--panel);border-radius:8px;padding:.7rem 1rem}\n"
    ".figures b{display:block;font-size:1.7rem}\n"
    ".bar{height:.7rem;margin:.4rem 0 .7rem;border-radius:2px}\n"
    "th:nth-child(1){width:19%}th:nth-child(2){width:11%}th:nth-child(3){width:19%}\n"
    ".wide th:nth-child(3){width:auto}\n"
    "td div small{display:block;margin-bottom:.3rem}\n"
    "del{color:var(--bad);text-decoration:none}ins{color:var(--good);text-decoration:none}\n"
    ".tiles{display:grid;grid-template-columns:repeat(auto-fill,minmax(7.6rem,1fr));gap:.35rem}\n"
    ".tiles div{background:var(--panel);border-radius:6px;padding:.3rem;text-align:center;"
    "font-size:.75rem}.tiles bdi{display:block;font-size:1.3rem;height:2rem}\n"
    ".tiles small{display:block;font-size:inherit}\n"
    "@media(max-width:40rem){th:nth-child(n){width:auto}th:nth-child(4){width:40%}}\n";

static void add_count(buf *out, size_t n)
{
    if (n >= 1000)
        add_count(out, n / 1000);
    buf_printf(out, n >= 1000 ? ",%03zu" : "%zu", n % 1000);
}

static void add_figure(buf *out, size_t n, const char *label)
{
    buf_add_string(out, "<div><b>");
    add_count(out, n);
    buf_printf(out, "</b>%s</div>\n", label);
}

static void add_bar(buf *out, double share, const char *colour)
{
    /* Whole numbers, since printf's decimal point follows the locale. */
    int permille = (int)(share * 1000);
    buf_printf(out, "<div class=\"bar\" style=\"width:%d.%d%%;%sbackground:var(--%s)\"></div>",
               permille / 10, permille % 10, share > 0 ? "min-width:2px;" : "", colour);
}

static void add_visible(buf *out, slice text)
{
    buf visible = {0};
    sample_add_visible(&visible, text);
    html_add_text(out, buf_slice(&visible));
    out->failed |= visible.failed;
    buf_free(&visible);
}

static void add_sample(buf *out, const char *tag, slice text)
{
    buf_printf(out, "<%s dir=\"auto\">", tag);
    add_visible(out, text.len ? text : slice_of("∅"));
    buf_printf(out, "</%s>", tag);
}

static void add_count_and_bar(buf *out, size_t n, size_t most, const char *colour)
{
    buf_add_string(out, "<td class=\"n\">");
    add_count(out, n);
    buf_add_string(out, "<td>");
    add_bar(out, (double)n / (double)most, colour);
}

static void add_examples(buf *out, const stats *s, const stats_group *group, bool is_change)
{
    buf_add_string(out, "<td>");
    for (size_t i = 0; i < group->n_examples; i++) {
        const stats_example *e = &group->examples[i];
        buf_add_string(out, "<div title=\"");
        add_visible(out, slice_of(e->file));
        buf_printf(out, ":%zu\">", e->line);
        add_sample(out, is_change ? "del" : "bdi", extent_in(&s->texts, e->first));
        buf_add_string(out, is_change ? " → " : " ");
        if (is_change || e->second.len)
            add_sample(out, is_change ? "ins" : "small", extent_in(&s->texts, e->second));
        buf_add_string(out, "</div>");
    }
    buf_add_byte(out, '\n');
}

static void begin_table(buf *out, const char *subject, bool has_examples)
{
    buf_printf(out, "<table%s><tr><th>%s<th class=\"n\">count<th>%s\n",
               has_examples ? "" : " class=\"wide\"", subject, has_examples ? "<th>examples" : "");
}

static void add_changes(buf *out, const stats *s)
{
    buf_add_string(out, "<h2>Changes</h2><p class=\"dim\">In the rows that were kept.</p>\n");
    if (!s->changes.n) {
        buf_add_string(out, "<p>None.</p>\n");
        return;
    }
    begin_table(out, "repair or class", true);
    VEC_EACH (group, s->changes) {
        buf_add_string(out, "<tr><td>");
        html_add_text(out, slice_of(group->name));
        buf_printf(out, " <small>%s</small>", group->step);
        add_count_and_bar(out, group->count, s->changes.at->count, "one");
        add_examples(out, s, group, true);
    }
    buf_add_string(out, "</table>\n");
}

static void add_rejects(buf *out, const stats *s)
{
    buf_printf(out, "<h2>Rejects</h2>\n%s", s->totals.n_rejects ? "" : "<p>None.</p>\n");
    if (!s->totals.n_rejects)
        return;
    begin_table(out, "reason", true);
    for (reason why = REASON_ENCODING; why < N_REASONS; why++) {
        if (!s->rejects[why].count)
            continue;
        buf_printf(out, "<tr><td>%s", reason_name(why));
        add_count_and_bar(out, s->rejects[why].count, s->totals.n_rejects, "bad");
        add_examples(out, s, &s->rejects[why], false);
    }
    buf_add_string(out, "</table>\n");
}

static void add_tokens(buf *out, const stats *s)
{
    if (!s->tokens.n)
        return;
    buf_add_string(out, "<h2>Tokens that no ordinary rule could read</h2>\n<p class=\"dim\">The "
                        "last-resort rule read these piece by piece.</p>\n");
    begin_table(out, "token", false);
    for (size_t i = 0; i < s->tokens.n && i < CHARTED_TOKENS; i++) {
        buf_add_string(out, "<tr><td>");
        add_sample(out, "bdi", s->tokens.at[i].text);
        add_count_and_bar(out, s->tokens.at[i].count, s->tokens.at->count, "one");
    }
    buf_add_string(out, "</table>\n");
}

/* ---- Characters ---- */

/* A character or a script. */
typedef struct entry {
    int32_t code;
    stats_character count;
} entry;

static int compare_entries(const void *a, const void *b)
{
    const entry *x = a;
    const entry *y = b;
    size_t n_x = x->count.before + x->count.after;
    size_t n_y = y->count.before + y->count.after;
    return n_x != n_y ? (n_x > n_y ? -1 : 1) : x->code - y->code;
}

static void add_scripts(buf *out, const entry *characters, size_t n)
{
    entry scripts[MAX_SCRIPTS] = {{0}};
    for (size_t i = 0; i < n; i++) {
        UErrorCode code = U_ZERO_ERROR;
        int script = uscript_getScript(characters[i].code, &code);
        script = script < 0 || script >= MAX_SCRIPTS ? USCRIPT_UNKNOWN : script;
        scripts[script].code = script;
        scripts[script].count.before += characters[i].count.before;
        scripts[script].count.after += characters[i].count.after;
    }
    qsort(scripts, MAX_SCRIPTS, sizeof *scripts, compare_entries);
    size_t most = 1;
    for (size_t i = 0; i < MAX_SCRIPTS; i++) {
        most = scripts[i].count.before > most ? scripts[i].count.before : most;
        most = scripts[i].count.after > most ? scripts[i].count.after : most;
    }
    buf_add_string(out, "<table class=\"wide\"><tr><th>script<th class=\"n\">before, after<th>\n");
    for (const entry *e = scripts; e < scripts + MAX_SCRIPTS && e->count.before + e->count.after;
         e++) {
        buf_printf(out, "<tr><td>%s<td class=\"n\"><div class=\"dim\">",
                   e->code == USCRIPT_COMMON      ? "Spaces, digits and signs"
                   : e->code == USCRIPT_INHERITED ? "Accents and joiners"
                                                  : uscript_getName(e->code));
        add_count(out, e->count.before);
        buf_add_string(out, "</div>");
        add_count(out, e->count.after);
        buf_add_string(out, "<td>");
        add_bar(out, (double)e->count.before / (double)most, "two");
        add_bar(out, (double)e->count.after / (double)most, "one");
    }
    buf_add_string(out, "</table>\n");
}

static void add_tile(buf *out, const entry *e)
{
    char name[128] = "";
    UErrorCode code = U_ZERO_ERROR;
    u_charName(e->code, U_EXTENDED_CHAR_NAME, name, sizeof name - 1, &code);
    buf_add_string(out, "<div title=\"");
    html_add_text(out, slice_of(name));
    buf_printf(out, "\"><bdi>%s", U_GET_GC_MASK(e->code) & U_GC_M_MASK ? "◌" : "");
    if (u_isgraph(e->code))
        buf_printf(out, "&#%d;", e->code);
    buf_printf(out, "</bdi><small>U+%04X</small>", (unsigned)e->code);
    add_count(out, e->count.before);
    buf_add_string(out, " → ");
    add_count(out, e->count.after);
    buf_add_string(out, "</div>\n");
}

static void add_tiles(buf *out, const char *heading, const entry *characters, size_t n,
                      bool was_there, bool is_there)
{
    size_t n_found = 0;
    for (const entry *e = characters; e < characters + n; e++) {
        if ((e->count.before > 0) != was_there || (e->count.after > 0) != is_there)
            continue;
        if (!n_found++)
            buf_printf(out, "<h3>%s</h3><div class=\"tiles\">\n", heading);
        if (n_found <= MAX_TILES)
            add_tile(out, e);
    }
    buf_add_string(out, n_found ? "</div>\n" : "");
    if (n_found > MAX_TILES)
        buf_printf(out, "<p class=\"dim\">And %zu rarer ones; the JSON report has all.</p>\n",
                   n_found - MAX_TILES);
}

static void add_characters(buf *out, const stats *s)
{
    VEC(entry) all = {0};
    size_t n_before = 0;
    size_t n_after = 0;
    for (int32_t c = 0; s->characters && c < STATS_CODE_POINTS; c++) {
        n_before += s->characters[c].before > 0;
        n_after += s->characters[c].after > 0;
        if (s->characters[c].before || s->characters[c].after)
            out->failed |= !VEC_PUSH(all, (entry){c, s->characters[c]});
    }
    if (!all.n)
        return;
    qsort(all.at, all.n, sizeof *all.at, compare_entries);
    buf_printf(out,
               "<h2>Characters</h2><p class=\"dim\">%zu different ones in the rows that were read, "
               "and %zu in those that were written.</p>\n",
               n_before, n_after);
    add_scripts(out, all.at, all.n);
    add_tiles(out, "Gone", all.at, all.n, true, false);
    add_tiles(out, "New", all.at, all.n, false, true);
    add_tiles(out, "Before and after", all.at, all.n, true, true);
    VEC_FREE(all);
}

void stats_add_html(buf *out, const stats *s, const sayso_job *job)
{
    const sayso_progress *t = &s->totals;
    html_begin(out, "Corpus report", style);
    buf_add_string(out, "<h1>Corpus report</h1>\n<p class=\"dim\">");
    if (job->sources.n == 1 && job->sources.at->is_path)
        add_visible(out, buf_slice(&job->sources.at->text));
    else
        buf_printf(out, "%zu inputs", t->n_files);
    if (t->n_files_resumed)
        buf_printf(out, ", without the %zu that an earlier run finished", t->n_files_resumed);
    buf_add_string(out, " · steps: ");
    html_add_text(out, slice_of(*job->steps ? job->steps : "none"));
    buf_printf(out, "%s</p>\n<div class=\"figures\">\n", job->is_dry ? " · dry run" : "");
    add_figure(out, t->n_rows_in, "rows in");
    add_figure(out, t->n_rows_out, "rows out");
    add_figure(out, t->n_rows_changed, "of them changed");
    add_figure(out, t->n_rejects, "rejected");
    buf_add_string(out, "</div>\n");
    add_changes(out, s);
    add_rejects(out, s);
    add_tokens(out, s);
    add_characters(out, s);
    html_end(out, NULL);
}
