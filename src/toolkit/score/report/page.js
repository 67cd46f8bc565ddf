// Draws the scores. The data is the report, a line for the page, and then a line for each
// utterance and system.
const [report, page, ...lines] = data.trim().split("\n").map(line => JSON.parse(line));
const systems = report.systems;
const NAMES = {wer: "WER", cer: "CER", ser: "SER", mer: "MER", wil: "WIL", bleu: "BLEU", chrf: "chrF",
               entities: "entities right", recall: "term recall", precision: "term precision",
               punctuation: "punctuation errors", case: "case errors", cpwer: "cpWER", tcpwer: "tcpWER"};
const KINDS = {S: "substitutions", D: "deletions", I: "insertions"};
const PAGE_SIZE = 50;
const MOST_BARS = 30;
const metrics = Object.keys(NAMES).filter(metric => metric in systems[0]);
const main = metrics[0];
const sign = ["bleu", "chrf", "entities", "recall", "precision"].includes(main) ? -1 : 1;
const hasWords = "words" in systems[0];
const hasRows = main in lines[0]; // cpWER is of whole recordings
const ranking = report.ranking?.systems ?? [0];
const utterances = Array.from({length: lines.length / systems.length}, (_, place) => (
    {place, rows: lines.slice(place * systems.length, (place + 1) * systems.length)}));

const fixed = rate => rate === null ? "–" : rate.toFixed(2);
const orNothing = words => text(words || "∅");

// ---- Text ----

const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;

// In a language that runs from the right, one letter of its script settles it. Otherwise most do.
function direction(words) {
    const letters = words.match(/\p{L}/gu) ?? [];
    const n = letters.filter(letter => RIGHT_TO_LEFT.test(letter)).length;
    return (page.right_to_left ? n > 0 || !letters.length : 2 * n > letters.length) ? "rtl" : "ltr";
}

// Finds whole words. A script without spaces has a word's edge anywhere.
function wordsPattern(query) {
    const inWord = "[\\p{L}\\p{M}\\p{N}]";
    const unspaced = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u.test(query);
    const body = query.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    const edge = (end, test) => !unspaced && new RegExp(end, "u").test(query) ? `(?${test}${inWord})` : "";
    return new RegExp(`${edge(`^${inWord}`, "<!")}(${body})${edge(`${inWord}$`, "!")}`, "iu");
}

const marked = (words, pattern) => !pattern ? words
    : words.normalize().split(pattern).map((part, i) => i % 2 ? make("mark", {}, part) : part);

// ---- What the reader has chosen ----

const view = {system: ranking[0], focus: null}; // a focus has a label, and tests a row or its steps

function chooseSystem(system) {
    view.system = Number(system);
    view.focus = null;
    draw();
}

function focusOn(label, content, test) {
    return link(() => {
        view.focus = {label, ...test};
        listUtterances();
        document.getElementById("utterances").scrollIntoView();
    }, content);
}

const stepsNamed = (list, name) => ({steps: row => row[list].filter(item => item[1] === name).map(item => item[0])});

// ---- The systems ----

function scoreBar(scores) {
    const parts = main === "wer"
        ? Object.entries(KINDS).map(([kind, name]) => [kind, 100 * scores[name] / (scores.words || 1)])
        : [["", scores[main]]];
    return {parts, figure: fixed(scores[main]), range: scores.intervals?.[main]};
}

function facts(system) {
    const range = system.intervals?.[main];
    return [
        !!range && `95% interval ${fixed(range.low)} to ${fixed(range.high)}`,
        ...metrics.slice(1).map(metric => `${NAMES[metric]} ${fixed(system[metric])}`),
        ...hasWords ? Object.values(KINDS).map(name => counted(system[name], name.slice(0, -1))) : [],
        system.missing > 0 && `${number(system.missing)} missing, counted as deleted`,
        system.extra > 0 && `${number(system.extra)} without a reference`,
        !!system.unfolded && main in system.unfolded && `${fixed(system.unfolded[main])} with homophones not folded`,
    ].filter(Boolean).map(fact => make("span", {}, fact));
}

function leaderboard() {
    const top = largest(systems.map(system => reach(scoreBar(system))));
    const several = systems.length > 1;
    return ranking.map((index, rank) => make("div",
        {className: `system${several && index === view.system ? " chosen" : ""}`},
        make("span", {}, several ? [make("span", {className: "rank"}, `${rank + 1}.`),
                                    link(() => chooseSystem(index), text(systems[index].name))]
                                 : text(systems[index].name)),
        make("span", {}, `${NAMES[main]} `, make("b", {}, fixed(systems[index][main]))),
        track(scoreBar(systems[index]), top),
        make("p", {className: "dim facts"}, facts(systems[index]))));
}

function spread() {
    const bounds = [0, 10, 25, 50, 75, 100, Infinity];
    return panel(`Utterances by ${NAMES[main]}`, chart([NAMES[main], "utterances"], bounds.map((high, i) => {
        const low = bounds[i - 1] ?? -1;
        const row = scores => scores[main] !== null && scores[main] > low && scores[main] <= high;
        const n = utterances.filter(({rows}) => row(rows[view.system])).length;
        const label = !high ? "0" : high > 100 ? "over 100" : `${low} to ${high}`;
        return {label: focusOn(`${NAMES[main]} ${label}`, label, {row}), parts: [["", n]], figure: number(n)};
    })));
}

function breakdowns(system) {
    const groups = hasRows ? [...system.groups].sort((a, b) => sign * (b[main] - a[main])) : [];
    const forgiven = Object.entries(system.forgiven ?? {}).filter(([, n]) => n).sort((a, b) => b[1] - a[1]);
    const terms = (system.terms ?? []).filter(t => t.missed + t.invented)
        .sort((a, b) => b.missed + b.invented - a.missed - a.invented).slice(0, MOST_BARS);
    const meeting = "cpwer" in system ? "cpwer" : "tcpwer";
    const rate = c => c.word_errors / (c.words || 1);
    return [
        hasRows && spread(),
        system.confusions.length > 0 && panel("Commonest confusions", chart(["reference → hypothesis", "times"],
            system.confusions.map(c => ({
                label: focusOn([orNothing(c.reference), " → ", orNothing(c.hypothesis)],
                    [orNothing(c.reference), " → ", orNothing(c.hypothesis)],
                    {steps: row => row.alignment.flatMap(([kind, said, heard], i) =>
                        kind !== "C" && said === c.reference && heard === c.hypothesis ? [i] : [])}),
                parts: [[!c.reference ? "I" : !c.hypothesis ? "D" : "S", c.count]], figure: number(c.count)})))),
        system.classes.length > 1 && panel("Errors by class", chart(["class", "errors in words"],
            [...system.classes].sort((a, b) => rate(b) - rate(a)).map(c => ({
                label: c.word_errors ? focusOn(`errors in ${c.name}`, c.name, stepsNamed("error_classes", c.name)) : c.name,
                parts: [["", Math.min(1, rate(c))]], figure: `${number(c.word_errors)} in ${number(c.words)}`})))),
        forgiven.length > 0 && panel("Forgiven", chart(["equivalence", "errors saved"], forgiven.map(([name, n]) => ({
            label: focusOn(`forgiven ${name}`, name, stepsNamed("forgiven", name)),
            parts: [["", n]], figure: number(n)})))),
        groups.length > 0 && panel(groups.length > MOST_BARS ? "Worst groups" : "Groups", chart(["group", NAMES[main]],
            groups.slice(0, MOST_BARS).map(group => ({...scoreBar(group),
                label: focusOn(["group ", orNothing(group.name)], orNothing(group.name),
                    {row: row => (row.group ?? "") === group.name})})))),
        !!system.recordings && panel("Recordings", chart(["recording", NAMES[meeting]],
            [...system.recordings].sort((a, b) => b[meeting] - a[meeting]).slice(0, MOST_BARS).map(r => (
                {label: text(r.name), parts: [["", r[meeting] ?? 0]], figure: fixed(r[meeting])})))),
        terms.length > 0 && panel("Key terms with errors", chart(["term", "missed, invented"], terms.map(t => ({
            label: text(t.term), parts: [["D", t.missed], ["I", t.invented]],
            figure: `${t.missed} of ${t.found + t.missed}, ${t.invented}`}))))];
}

// ---- The utterances ----

const badness = row => sign * (row[main] ?? 0);
const ORDERS = {
    ...hasWords && {"most errors": ({rows}) => -rows[view.system].word_errors},
    ...hasRows && {[`worst ${NAMES[main]}`]: ({rows}) => -badness(rows[view.system])},
    ...hasRows && systems.length > 1 && {"worst against the others": ({rows}) =>
        Math.min(...rows.filter((_, s) => s !== view.system).map(badness)) - badness(rows[view.system])},
    "order of the file": ({place}) => place};

const search = make("input", {type: "search", id: "search", dir: "auto", oninput: listUtterances});
const order = make("select", {id: "order", onchange: listUtterances}, Object.keys(ORDERS).map(name => make("option", {}, name)));
const onlyWrong = make("input", {type: "checkbox", id: "wrong", onchange: listUtterances});
const withOthers = make("input", {type: "checkbox", id: "others", onchange: listUtterances});
const tally = make("p", {id: "count", role: "status"});
const list = make("div", {id: "list"});
const more = make("button", {id: "more"}, "Show more");

function alignment(row, dir, pattern, wanted) {
    const reasons = new Map(row.forgiven);
    return make("div", {className: "alignment", dir, lang: page.language}, row.alignment.map(([kind, said, heard], i) =>
        make("span", {className: `${reasons.has(i) ? "forgiven" : kind}${wanted.has(i) ? " wanted" : ""}`},
            text(marked(said || "∅", pattern)),
            (kind !== "C" || reasons.has(i)) && text(marked(heard || "∅", pattern)),
            reasons.has(i) && make("small", {lang: "en"}, reasons.get(i)))));
}

function article({rows}, pattern) {
    const chosen = rows[view.system];
    const dir = direction(chosen.reference || chosen.hypothesis);
    const said = (className, words) => make("p", {className, dir, lang: page.language}, marked(words, pattern));
    return make("article", {},
        note(text(marked(chosen.id, pattern)), !!chosen.group && [" · ", text(marked(chosen.group, pattern))], " · reference"),
        said("reference", chosen.reference),
        [chosen, ...rows.filter(row => withOthers.checked && row !== chosen)].map(row => [
            note(text(row.name), hasRows && ` · ${NAMES[main]} ${fixed(row[main])}`,
                hasWords && ` · ${counted(row.word_errors, "error")}`, row.missing > 0 && " · missing"),
            said("hypothesis", row.hypothesis),
            hasWords && row.word_errors + row.forgiven.length > 0 &&
                alignment(row, dir, pattern, new Set(view.focus?.steps?.(row)))]));
}

function listUtterances() {
    const {focus} = view;
    const pattern = search.value.trim() && wordsPattern(search.value.trim());
    const key = ORDERS[order.value];
    const chosen = utterances.filter(({rows}) => {
        const row = rows[view.system];
        return (!onlyWrong.checked || row.word_errors) && (!focus || (focus.row?.(row) ?? focus.steps(row).length)) &&
            (!pattern || pattern.test([row.id, row.group, row.reference, row.hypothesis,
                ...row.alignment.flatMap(step => step.slice(1))].join("\0").normalize()));
    }).sort((a, b) => key(a) - key(b));
    tally.replaceChildren(make("span", {}, `${number(chosen.length)} of ${counted(utterances.length, "utterance")}`,
        !!focus && [", with ", make("b", {}, focus.label), ". ", link(() => {
            view.focus = null;
            listUtterances();
        }, "Show all")]));
    list.replaceChildren();
    more.onclick = () => {
        list.append(...chosen.slice(list.children.length, list.children.length + PAGE_SIZE).map(u => article(u, pattern)));
        more.hidden = list.children.length === chosen.length;
    };
    more.onclick();
}

// ---- The page ----

const board = make("div", {id: "ranking"});
const details = make("div", {className: "panels"});
const picker = make("select", {id: "system", onchange: () => chooseSystem(picker.value)},
    ranking.map(value => make("option", {value}, systems[value].name)));
const legend = (...extras) => make("p", {className: "key"},
    Object.entries(KINDS).map(([className, name]) => make("span", {className}, name)), extras);

function draw() {
    picker.value = view.system;
    board.replaceChildren(...leaderboard());
    details.replaceChildren(...breakdowns(systems[view.system]).filter(Boolean));
    listUtterances();
}

document.body.append(make("main", {},
    make("h1", {}, "Scores"),
    note(counted(utterances.length, "utterance"), hasWords && `, ${counted(systems[0].words, "word")}`,
        `. Rates are in percent, and ${sign > 0 ? "a lower" : "a higher"} ${NAMES[main]} is better.`),
    !!page.verdict && make("p", {className: "verdict"}, page.verdict),
    board,
    main === "wer" && legend(report.bootstrap > 0 && make("span", {}, "├─┤ 95% interval")),
    systems.length > 1 && make("div", {className: "controls"}, make("label", {}, "Details of ", picker)),
    details,
    make("section", {id: "utterances"}, make("h2", {}, "Utterances"),
        make("div", {className: "controls"},
            make("label", {}, "Words to find ", search), make("label", {}, "Sort by ", order),
            hasWords && make("label", {}, onlyWrong, " only with errors"),
            systems.length > 1 && make("label", {}, withOthers, " show the other systems")),
        tally,
        hasWords && [legend(make("span", {className: "forgiven"}, "forgiven")),
            note("Where they differ, the reference is above the hypothesis. ∅ is nothing.")],
        list, more),
    note(report.bootstrap > 0 && `Intervals and p are from ${number(report.bootstrap)} resamples with seed ${report.seed}. `,
        report.signature)));
draw();
