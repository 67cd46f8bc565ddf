/** The playground: the result as one types, and a line for examples.tsv from a correction. */
import { type Language, languages, load, type Options, type Result, type Span } from "../index.js";
import { SAMPLES } from "./samples.js";

/** More would take seconds to draw at each key. */
const MAX_CHARACTERS = 50_000;
const HUES: Record<string, number> = {
    cardinal: 210, ordinal: 185, decimal: 240, money: 130, date: 32, time: 330, measure: 275,
    abbreviation: 55, letters: 80, telephone: 5, digits: 160, fraction: 300,
};

function byId<T extends HTMLElement>(id: string): T {
    return document.getElementById(id) as T;
}

const lang = byId<HTMLSelectElement>("lang");
const step = byId<HTMLSelectElement>("step");
const markdown = byId<HTMLInputElement>("markdown");
const text = byId<HTMLTextAreaElement>("text");
const right = byId<HTMLInputElement>("right");
const row = byId<HTMLTextAreaElement>("row");

let loaded: { tag: string; language: Promise<Language> } | undefined;
let language: Language;
let shown: Result;
let chosen: Span | undefined;
let isExample = true;
let saving = 0;

function element(name: string, content: string): HTMLElement {
    return Object.assign(document.createElement(name), { textContent: content });
}

function coloured(content: string, className: string): HTMLElement {
    const span = element("span", content);
    const hash = [...className].reduce((sum, letter) => sum * 31 % 360 + letter.charCodeAt(0), 0);
    span.className = "span";
    span.style.setProperty("--hue", String(HUES[className] ?? hash));
    return span;
}

function classOf(span: Span): string {
    return span.className ?? span.step;
}

function options(): Options {
    return markdown.checked && step.value === "speak" ? { markup: "markdown" } : {};
}

function say(message: string, isError: boolean = false): void {
    byId("status").textContent = message;
    byId("status").classList.toggle("error", isError);
}

/** A language without examples gets numbers, written its own way. */
function example(): string {
    const samples = SAMPLES[lang.value];
    const format = (n: number, how: Intl.NumberFormatOptions): string => n.toLocaleString(lang.value, how);
    const written = samples.speak ?? [
        format(1234.5, {}), format(0.25, { style: "percent" }), format(12.5, { style: "currency", currency: "EUR" }),
        format(42, { style: "unit", unit: "kilometer" }), "2024-03-15",
    ].join("\n");
    if (step.value === "write")
        return samples.write ?? language.speak(written);
    return step.value === "speak" ? written : samples.clean ?? written;
}

function escaped(cell: string): string {
    const code = (c: string): string => c.split("").map(unit =>
        `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`).join("");
    return cell.replaceAll("\\", "\\\\").replaceAll("\t", "\\t").replace(/[\p{Cc}\p{Cf}]/gu, code);
}

/** The line of the text that holds the span, and its result with the correction in it. */
function showReport(): void {
    byId("report").hidden = !chosen || right.value === chosen.output;
    if (!chosen)
        return;
    const lineWith = (whole: string, start: number, end: number, middle: string): string =>
        whole.slice(0, start).split("\n").at(-1) + middle + whole.slice(end).split("\n")[0];
    row.value = [
        step.value, escaped(lineWith(shown.input, chosen.inStart, chosen.inEnd, chosen.input)),
        escaped(lineWith(shown.output, chosen.outStart, chosen.outEnd, right.value)),
        ...options().markup ? ["markup=markdown"] : [],
    ].join("\t");
    byId("file").textContent = `lang/${lang.value}/examples.tsv`;
    byId("copy").textContent = "Copy the line";
}

function otherReadings(span: Span): string[] {
    if (span.step !== "speak")
        return [];
    const found = language.readings(shown.input).find(one => one.start === span.inStart && one.end === span.inEnd);
    return (found?.readings ?? []).filter(reading => reading !== span.output && reading !== span.input);
}

function choose(span: Span | undefined, button?: HTMLElement): void {
    chosen = span;
    byId("chosen").hidden = !span;
    byId("result").querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
    button?.setAttribute("aria-pressed", "true");
    if (!span)
        return;
    const others = otherReadings(span);
    byId("given").textContent = span.input;
    byId("class").textContent = classOf(span);
    byId("rule").textContent = span.rule ?? "none";
    byId("guess").textContent =
        span.lastResort ? "Yes. No rule fits, so it is read piece by piece." :
        span.ambiguous ? `Yes. It could also be of the class ${String(span.details.ambiguous_with)}.` : "No.";
    byId("others").replaceChildren(...others.length ? others.map(one => element("bdi", one)) : ["Nothing else."]);
    right.value = span.output;
    showReport();
}

function spanButton(span: Span): HTMLElement {
    const button = coloured(span.output, classOf(span));
    Object.assign(button, { role: "button", tabIndex: 0, ariaPressed: "false" });
    button.classList.toggle("guess", span.lastResort || span.ambiguous);
    button.ariaLabel = `${span.output}, ${classOf(span)}`;
    button.onclick = (): void => choose(span, button);
    button.onkeydown = (event): void => {
        if (event.key !== "Enter" && event.key !== " ")
            return;
        event.preventDefault();
        choose(span, button);
    };
    return button;
}

function draw(): void {
    shown = language.annotate(step.value, text.value.slice(0, MAX_CHARACTERS), { ...options(), invalid: "replace" });
    const drawn = document.createDocumentFragment();
    const buttons = new Map<Span, HTMLElement>();
    let at = 0;
    for (const span of shown.spans) {
        if (span.step !== step.value || span.outStart < at)
            continue;
        const button = spanButton(span);
        buttons.set(span, button);
        drawn.append(shown.output.slice(at, span.outStart), button);
        at = span.outEnd;
    }
    byId("result").replaceChildren(drawn, shown.output.slice(at));
    byId("legend").replaceChildren(...[...new Set([...buttons.keys()].map(classOf))]
        .flatMap(name => [coloured(name, name), " "]));
    const [first] = buttons;
    choose(first?.[0], first?.[1]);
    say(text.value.length > MAX_CHARACTERS ? `Only the first ${MAX_CHARACTERS} characters are read.` :
        first ? "Choose a coloured part to see why. Dots under it mark a guess." : "Nothing needs to change.");
}

/** The state is after the #, which a browser never sends. Browsers limit how often it may change. */
function save(): void {
    const state = new URLSearchParams({ lang: lang.value, step: step.value });
    if (markdown.checked)
        state.set("markup", "markdown");
    if (!isExample)
        state.set("text", text.value.slice(0, MAX_CHARACTERS));
    clearTimeout(saving);
    saving = setTimeout(() => history.replaceState(null, "", `#${state.toString()}`), 300);
}

async function update(): Promise<void> {
    const tag = lang.value;
    const { steps } = languages.find(one => one.tag === tag)!;
    for (const option of step.options)
        option.disabled = !steps.includes(option.value);
    if (step.selectedOptions[0]?.disabled ?? true)
        step.value = steps.includes("speak") ? "speak" : "clean";
    markdown.disabled = step.value !== "speak";
    for (const box of [text, byId("result"), right])
        Object.assign(box, { lang: tag, dir: SAMPLES[tag].direction });
    save();
    try {
        if (loaded?.tag !== tag) {
            say("Loading the language…");
            loaded = { tag, language: load(tag) };
        }
        const ready = await loaded.language;
        if (tag !== lang.value)
            return;
        language = ready;
        if (isExample)
            text.value = example();
        draw();
    } catch (error) {
        loaded = undefined;
        byId("result").replaceChildren();
        byId("legend").replaceChildren();
        choose(undefined);
        say((error as Error).message, true);
    }
}

function restore(): void {
    const state = new URLSearchParams(location.hash.slice(1));
    const wanted = [state.get("lang"), ...navigator.languages.flatMap(tag => [tag, tag.split("-")[0]]), "en"];
    lang.value = wanted.find(tag => languages.some(one => one.tag === tag)) ?? languages[0].tag;
    step.value = state.get("step") ?? "speak";
    markdown.checked = state.get("markup") === "markdown";
    isExample = !state.has("text");
    text.value = state.get("text") ?? "";
    void update();
}

for (const [coverage, label] of [["full", "Full grammars"], ["basic", "Basic grammars"], ["script", "Repairs only"]]) {
    const group = Object.assign(document.createElement("optgroup"), { label });
    group.append(...languages.filter(one => one.coverage === coverage)
        .sort((a, b) => a.name.localeCompare(b.name)).map(one => new Option(one.name, one.tag)));
    lang.append(group);
}
lang.onchange = step.onchange = markdown.onchange = update;
text.oninput = byId("example").onclick = (event: Event): void => {
    isExample = event.target !== text;
    void update();
};
right.oninput = showReport;
byId("copy").onclick = async (): Promise<void> => {
    row.select();
    await navigator.clipboard.writeText(row.value);
    byId("copy").textContent = "Copied";
};
onhashchange = restore;
restore();
