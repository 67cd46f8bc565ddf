/** sayso for Node and browsers: `const en = await load("en"); en.speak("$5")`. */
import type { Options } from "./catalogue.js";
import { Core } from "./core.js";
import { Engine } from "./engine.js";
import { SaysoError } from "./errors.js";
import { fetchDefaultScripts, fetchFile, fetchModule, filesOf } from "./files.js";
import type { Result } from "./spans.js";

export { type LanguageInfo, languages, type Options, version } from "./catalogue.js";
export { type ErrorCode, SaysoError } from "./errors.js";
export type { Result, Span } from "./spans.js";

export interface LoadOptions {
    /** Your own words: the text of a lexicon file, or each written form with its spoken one. */
    lexicon?: string | Record<string, string> | Map<string, string>;
    /** The address of a copy of the package's folder `files`. */
    files?: string | URL;
}

/** The ways to say `text.slice(start, end)`, the default first. `more` says that the list was cut. */
export interface Readings {
    written: string;
    start: number;
    end: number;
    className: string;
    readings: string[];
    more: boolean;
}

/** At `written.slice(start, end)` the candidate had these words, and not those of `reading`. */
export interface Fault {
    written: string;
    start: number;
    end: number;
    className: string;
    candidate: string;
    reading: string;
    errors: number;
}

/** `text` is the candidate that was valid, or else the nearest reading. */
export interface Check {
    ok: boolean;
    text: string;
    faults: Fault[];
}

function onOneLine(text: string): string {
    return text.replace(/[\t\r\n]/g, " ");
}

/** One language. It needs no closing: its memory goes when it does. */
class Language {
    readonly #engine: Engine;

    /** @internal */
    constructor(readonly tag: string, engine: Engine) {
        this.#engine = engine;
    }

    /** The size of its WebAssembly memory, which follows the longest text so far. */
    get memoryBytes(): number {
        return this.#engine.memoryBytes;
    }

    /** Turns written text into the words that are said. */
    speak(text: string, options: Options = {}): string {
        return this.run("speak", text, options);
    }

    /** Turns spoken words into written text. */
    write(text: string, options: Options = {}): string {
        return this.run("write", text, options);
    }

    /** Repairs the encoding of text, and keeps what it says. */
    clean(text: string, options: Options = {}): string {
        return this.run("clean", text, options);
    }

    /** Makes a lossy key for comparing and searching. */
    fold(text: string, options: Options = {}): string {
        return this.run("fold", text, options);
    }

    /** Runs any steps, such as "number", "explain" or "speak,fold". */
    run(steps: string, text: string, options: Options = {}): string {
        return this.#engine.run(steps, text, options);
    }

    /** As `run`, with a span for each thing that was changed. */
    annotate(steps: string, text: string, options: Options = {}): Result {
        return this.#engine.annotate(steps, text, options);
    }

    /** Takes a text in pieces, such as a model's tokens, and gives what is settled. */
    stream(steps: string = "speak", options: Options = {}): TransformStream<string, string> {
        return this.#engine.stream(steps, options);
    }

    /** Lists each number, date, abbreviation and the like in a text, with its valid readings. */
    readings(text: string, options: Options = {}): Readings[] {
        return this.annotate("readings", text, options).spans
            .filter(span => span.details.readings)
            .map(span => ({
                written: span.input, start: span.inStart, end: span.inEnd, className: span.className ?? "",
                readings: span.details.readings as string[], more: span.details.more as boolean,
            }));
    }

    /** Accepts or mends a reading of a text. Of several candidates it takes the first valid one. */
    check(written: string, candidate: string | readonly string[], options: Options = {}): Check {
        const texts = [written, candidate].flat();
        if (texts.length < 2)
            throw new SaysoError("usage", "check needs a candidate");
        const { output, spans } = this.annotate("check", texts.map(onOneLine).join("\t"), options);
        const faults = spans.filter(span => span.step === "check").map((span): Fault => ({
            written: written.slice(span.inStart, span.inEnd),
            start: Math.min(span.inStart, written.length), end: Math.min(span.inEnd, written.length),
            className: span.className ?? "", candidate: span.details.candidate as string,
            reading: span.output, errors: span.details.errors as number,
        }));
        return { ok: output.startsWith("ok"), text: /\t(.*)/s.exec(output)?.[1] ?? "", faults };
    }

    /** Splits a text into its orthographic syllables, which join to the text again. */
    graphemes(text: string, options: Options = {}): string[] {
        const cuts = new Set([0, text.length]);
        for (const span of this.annotate("graphemes", text, options).spans)
            cuts.add(span.inStart).add(span.inEnd);
        for (const end of text.matchAll(/\r?\n/g))
            cuts.add(end.index).add(end.index + end[0].length);
        const places = [...cuts].sort((a, b) => a - b);
        return places.slice(1).map((end, i) => text.slice(places[i], end));
    }
}

export type { Language };

function lexiconText(lexicon: NonNullable<LoadOptions["lexicon"]>): string {
    if (typeof lexicon === "string")
        return lexicon;
    const rows = lexicon instanceof Map ? [...lexicon] : Object.entries(lexicon);
    return ["written\tspoken", ...rows.map(row => row.map(onOneLine).join("\t"))].join("\n");
}

/** Fetches one language, by a BCP 47 tag such as "de" or "pt-BR". */
export async function load(tag: string, options: LoadOptions = {}): Promise<Language> {
    tag = tag.replaceAll("_", "-");
    const own = [...filesOf(tag)];
    const [module, scripts, ...fetched] = await Promise.all([
        fetchModule(options.files), fetchDefaultScripts(options.files),
        ...own.map(([, file]) => fetchFile(file, options.files)),
    ]);
    const files = new Map<string, Uint8Array>(own.map(([name], i) => [name, fetched[i]]));
    files.set("und.scripts", scripts);
    const settings: Record<string, string> = { lang: tag };
    if (options.lexicon !== undefined)
        files.set(settings.lexicon = "lexicon", new TextEncoder().encode(lexiconText(options.lexicon)));
    const language = new Language(tag, new Engine(await Core.start(module), files, settings));
    if (settings.lexicon)
        language.speak(""); // a bad row is an error here, and not at the first sentence
    return language;
}
