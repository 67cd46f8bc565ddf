// Draws the report from its data: a line of totals, then a line for each utterance and system.
// Text enters the page only through append(), so none of it is ever read as markup.
"use strict";
const [report, ...lines] = document.getElementById("data").textContent.trim().split("\n")
    .map(line => JSON.parse(line));
const systems = report.systems;
const NAMES = {wer: "WER", cer: "CER", ser: "SER", mer: "MER", wil: "WIL", bleu: "BLEU", chrf: "chrF"};
const KINDS = {S: "substitutions", D: "deletions", I: "insertions"};
const PAGE_SIZE = 50;
const MOST_BARS = 30;
const metrics = Object.keys(NAMES).filter(metric => metric in systems[0]);
const main = metrics[0];
const isGain = main === "bleu" || main === "chrf";
const hasWords = "words" in systems[0];

function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children.flat(2))
        if (child !== false)
            element.append(child);
    return element;
}

const text = words => make("bdi", {}, words);
const fixed = rate => rate.toFixed(2);
const panel = (title, ...content) => make("section", {}, make("h2", {}, title), content);
const largest = values => values.reduce((a, b) => Math.max(a, b), 1e-9);

function table(headings, rows, className = "") {
    return make("div", {className: "wide"}, make("table", {className},
        make("tr", {}, headings.map(heading => make("th", {}, heading))),
        rows.map(row => make("tr", {}, row.map(cell => make("td", {}, cell))))));
}

// Each bar has a label, a figure, parts as [class, value] and perhaps an interval.
function chart(bars) {
    const top = largest(bars.map(bar => Math.max(
        bar.parts.reduce((sum, part) => sum + part[1], 0), bar.range?.high ?? 0)));
    const block = (className, width, left = 0) => {
        const span = make("span", {className});
        Object.assign(span.style, {width: `${100 * width / top}%`, left: `${100 * left / top}%`});
        return span;
    };
    return make("div", {className: "chart"}, bars.map(bar => [
        make("span", {}, text(bar.label)),
        make("div", {className: "track"}, bar.parts.map(part => block(...part)),
            !!bar.range && block("range", bar.range.high - bar.range.low, bar.range.low)),
        make("span", {}, bar.figure)]));
}

function scoreBar(label, scores) {
    const parts = main === "wer"
        ? Object.entries(KINDS).map(([kind, name]) => [kind, 100 * scores[name] / (scores.words || 1)])
        : [["", scores[main]]];
    return {label, parts, figure: fixed(scores[main]), range: scores.intervals?.[main]};
}

function summary() {
    const counts = [...hasWords ? ["words", ...Object.values(KINDS)] : [], "utterances", "missing", "extra"];
    const row = (label, scores) => [text(label), ...metrics.map(metric => {
        const range = scores.intervals?.[metric];
        const p = range && "p" in range ? `\np = ${range.p.toFixed(3)}` : "";
        return [make("b", {}, fixed(scores[metric])),
            !!range && make("div", {className: "dim"}, `${fixed(range.low)} to ${fixed(range.high)}${p}`)];
    }), ...counts.map(count => scores[count]?.toLocaleString("en") ?? "")];
    return [
        table(["system", ...metrics.map(metric => NAMES[metric]), ...counts], systems.flatMap(system => [
            row(system.name, system),
            ...system.unfolded ? [row("with homophones not folded", system.unfolded)] : []])),
        make("p", {className: "dim"}, report.bootstrap > 0 &&
            `Intervals are 95%, from ${report.bootstrap} resamples with seed ${report.seed}. ` +
            (systems.length > 1 ? "p compares a system with the first. " : ""), report.signature)];
}

function breakdowns(system) {
    const titled = title => [title, systems.length > 1 && ": ", systems.length > 1 && text(system.name)];
    const groups = [...system.groups].sort((a, b) => (b[main] - a[main]) * (isGain ? -1 : 1));
    return make("div", {className: "panels"},
        system.classes.length > 1 && panel(titled("Errors by class"), chart(system.classes.map(c => ({
            label: c.name, parts: [["", Math.min(1, c.word_errors / (c.words || 1))]],
            figure: `${c.word_errors} in ${c.words}`})))),
        groups.length > 0 && panel(titled(groups.length > MOST_BARS ? "Worst groups" : "Groups"),
            chart(groups.slice(0, MOST_BARS).map(group => scoreBar(group.name, group)))),
        system.confusions.length > 0 && panel(titled("Commonest confusions"), table(
            ["reference", "hypothesis", "times"], system.confusions.map(c => [
                text(c.reference || "∅"), text(c.hypothesis || "∅"), `${c.count}`]), "words")));
}

function spread() {
    const bounds = [0, 10, 25, 50, 75, 100, Infinity];
    return panel(`Utterances by ${NAMES[main]}`, chart(bounds.map((high, i) => {
        const low = bounds[i - 1] ?? -1;
        const counts = systems.map((_, s) =>
            utterances.filter(({rows}) => rows[s][main] > low && rows[s][main] <= high).length);
        return {label: !high ? "0" : high > 100 ? "over 100" : `${low} to ${high}`,
                parts: [["", counts[0]]], figure: counts.join(" / ")};
    })), systems.length > 1 && make("p", {className: "dim"}, "The bars are the first system's."));
}

// dir=auto would pass over the words, since each is isolated.
function direction(words) {
    const letter = words.match(/\p{L}/u)?.[0] ?? "";
    return /[\u0590-\u08FF\uFB1D-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u.test(letter) ? "rtl" : "ltr";
}

function article({rows}) {
    const [{id, group, reference}] = rows;
    const dir = direction(reference || rows[0].hypothesis);
    return make("article", {},
        make("p", {className: "dim"}, text(id), !!group && [" · ", text(group)]),
        make("p", {dir}, reference),
        rows.map(row => [
            make("p", {className: "dim"}, systems.length > 1 && text(row.name),
                `${systems.length > 1 ? " · " : ""}${NAMES[main]} ${fixed(row[main])}`,
                row.missing > 0 && " · missing"),
            !hasWords ? make("p", {dir}, row.hypothesis)
                : make("div", {className: "alignment", dir, title: row.hypothesis}, row.alignment.map(
                    ([kind, said, heard]) => make("span", {className: kind}, text(said || "∅"),
                        kind !== "C" && text(heard || "∅"))))]));
}

function browser() {
    const values = (rows, key) => rows.map(row => row[key]);
    const orders = {
        ...hasWords && {"most errors": ({rows}) => -largest(values(rows, "word_errors"))},
        [`worst ${NAMES[main]}`]: ({rows}) => isGain ? Math.min(...values(rows, main)) : -largest(values(rows, main)),
        ...systems.length > 1 && {"systems differ most":
            ({rows}) => Math.min(...values(rows, main)) - largest(values(rows, main))},
        "order of the file": ({place}) => place};
    const search = make("input", {type: "search", id: "search", dir: "auto"});
    const order = make("select", {id: "order"}, Object.keys(orders).map(name => make("option", {}, name)));
    const onlyWrong = make("input", {type: "checkbox", id: "wrong"});
    const count = make("span", {className: "dim", id: "count"});
    const list = make("div", {id: "list"});
    const more = make("button", {id: "more"}, "Show more");
    let chosen = [];
    more.onclick = () => {
        list.append(...chosen.slice(list.children.length, list.children.length + PAGE_SIZE).map(article));
        more.hidden = list.children.length === chosen.length;
    };
    const choose = search.oninput = order.onchange = onlyWrong.onchange = () => {
        const wanted = search.value.toLowerCase().normalize();
        const key = orders[order.value];
        chosen = utterances.filter(({rows}) =>
            (!onlyWrong.checked || rows.some(row => row.word_errors)) && (!wanted || rows.some(row =>
                [row.id, row.group, row.reference, row.hypothesis, ...row.alignment.flatMap(edit => edit.slice(1))]
                    .join("\n").toLowerCase().normalize().includes(wanted))))
            .sort((a, b) => key(a) - key(b));
        count.textContent = `${chosen.length} of ${utterances.length}`;
        list.replaceChildren();
        more.onclick();
    };
    choose();
    return panel("Utterances", make("div", {className: "controls"},
        make("label", {}, "Filter ", search), make("label", {}, "Sort by ", order),
        hasWords && make("label", {}, onlyWrong, " only with errors"), count),
        hasWords && make("p", {className: "dim"}, "At an error, the reference is above the hypothesis."),
        list, more);
}

const utterances = Array.from({length: lines.length / systems.length}, (_, place) => (
    {place, rows: lines.slice(place * systems.length, (place + 1) * systems.length)}));

document.body.append(make("main", {}, make("h1", {}, "Scores"), summary(),
    make("div", {className: "panels"},
        panel(NAMES[main], chart(systems.map(system => scoreBar(system.name, system))),
            main === "wer" && make("p", {className: "key"},
                Object.entries(KINDS).map(([className, name]) => make("span", {className}, name)))),
        spread()),
    systems.map(breakdowns), browser()));
