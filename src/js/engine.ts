/** Pipelines for one language's files, made when they are first needed and kept for a while. */
import { type Options, STEPS_OF_OPTION } from "./catalogue.js";
import type { Core, Pointer } from "./core.js";
import { SaysoError } from "./errors.js";
import { readResult, type Result } from "./spans.js";

/** Each holds a copy of its packs, some megabytes. */
const KEPT_PIPELINES = 8;

interface Pipeline {
    at: Pointer;
    result: Pointer;
    users: number;
}

function flagOf(name: string): string {
    return name.replace(/[A-Z]/g, capital => `-${capital.toLowerCase()}`);
}

function settingOf(value: Options[keyof Options]): string {
    if (typeof value !== "object" || Array.isArray(value))
        return String(value);
    const choice = (one: string | boolean): string => one === true ? "yes" : one || "no";
    return Object.entries(value).map(([name, one]) => `${name}=${choice(one)}`).join();
}

/** UTF-8 has no half of a surrogate pair, and the encoder would put U+FFFD there in silence. */
function checked(text: string, options: Options): string {
    if (typeof text !== "string")
        throw new TypeError(`a string is needed, not ${typeof text}`);
    const at = options.invalid === "replace" ? -1 : text.search(/\p{Surrogate}/u);
    if (at >= 0)
        throw new SaysoError("encoding", `the text has half of a surrogate pair at ${at}`);
    return text;
}

export class Engine {
    readonly #core: Core;
    readonly #options: Pointer;
    readonly #kept = new Map<string, Pipeline>();
    readonly #abandoned = new FinalizationRegistry<() => void>(close => close());

    constructor(core: Core, files: Map<string, Uint8Array>, settings: Record<string, string>) {
        this.#core = core;
        core.check(core.c.sayso_options_new(core.out, core.error));
        this.#options = core.lastOut;
        for (const [name, bytes] of files) {
            core.check(core.lend(name, nameAt => core.lend(bytes, (at, len) =>
                core.c.sayso_options_add_file(this.#options, nameAt, at, len, core.error))));
        }
        for (const [name, value] of Object.entries(settings))
            this.#set(name, value);
    }

    get memoryBytes(): number {
        return this.#core.c.memory.buffer.byteLength;
    }

    #set(name: string, value: string | null): void {
        const core = this.#core;
        core.check(core.lend(name, nameAt => core.lend(value ?? "", at =>
            core.c.sayso_options_set(this.#options, nameAt, value === null ? 0 : at, core.error))));
    }

    #make(steps: string, options: Options, withSpans: boolean): Pipeline {
        const core = this.#core;
        const given = (Object.keys(options) as (keyof Options)[]).filter(name => options[name] !== undefined);
        for (const name of given) {
            if (!Object.hasOwn(STEPS_OF_OPTION, name) ||
                !steps.split(",").some(step => STEPS_OF_OPTION[name].includes(step)))
                throw new SaysoError("usage", `${steps} has no option "${name}"`);
        }
        try {
            this.#set("spans", String(withSpans));
            for (const name of given)
                this.#set(flagOf(name), settingOf(options[name]));
            core.check(core.lend(steps, at =>
                core.c.sayso_pipeline_new(at, this.#options, core.out, core.error)));
        } finally {
            for (const name of given)
                this.#set(flagOf(name), null);
        }
        return { at: core.lastOut, result: 0, users: 1 };
    }

    #release(pipeline: Pipeline): void {
        if (--pipeline.users)
            return;
        this.#core.c.sayso_result_free(pipeline.result);
        this.#core.c.sayso_pipeline_free(pipeline.at);
    }

    /** The map keeps its order, so its first pipeline is the one that has lain unused longest. */
    #find(steps: string, options: Options, withSpans: boolean): Pipeline {
        const key = `${steps} ${withSpans} ${JSON.stringify(options)}`;
        const pipeline = this.#kept.get(key) ?? this.#make(steps, options, withSpans);
        this.#kept.delete(key);
        this.#kept.set(key, pipeline);
        if (this.#kept.size > KEPT_PIPELINES) {
            const [[oldKey, old]] = this.#kept;
            this.#kept.delete(oldKey);
            this.#release(old);
        }
        return pipeline;
    }

    #newResult(pipeline: Pipeline): Pointer {
        const core = this.#core;
        core.check(core.c.sayso_result_new(pipeline.at, core.out, core.error));
        return core.lastOut;
    }

    #output(result: Pointer): string {
        const core = this.#core;
        return core.text(core.c.sayso_result_text(result, core.out), core.lastOut);
    }

    #run(steps: string, text: string, options: Options, withSpans: boolean): [Pointer, Pointer] {
        const core = this.#core;
        const pipeline = this.#find(steps, options, withSpans);
        pipeline.result ||= this.#newResult(pipeline);
        const [at, len] = core.put(checked(text, options));
        core.check(core.c.sayso_run(pipeline.result, at, len, core.error));
        return [pipeline.result, at];
    }

    run(steps: string, text: string, options: Options): string {
        return this.#output(this.#run(steps, text, options, false)[0]);
    }

    annotate(steps: string, text: string, options: Options): Result {
        const [result, at] = this.#run(steps, text, options, true);
        return readResult(this.#core, result, text, at);
    }

    stream(steps: string, options: Options): TransformStream<string, string> {
        const core = this.#core;
        const pipeline = this.#find(steps, options, false);
        const result = this.#newResult(pipeline);
        pipeline.users++;
        let isOpen = true;
        const close = (): void => {
            if (!isOpen)
                return;
            isOpen = false;
            this.#abandoned.unregister(close);
            core.c.sayso_result_free(result);
            this.#release(pipeline);
        };
        const feed = (text: string): string => {
            core.check(core.c.sayso_feed(result, ...core.put(checked(text, options)), core.error));
            return this.#output(result);
        };
        const transformer = new Feeder(feed, () => {
            core.check(core.c.sayso_flush(result, core.error));
            return this.#output(result);
        }, close);
        this.#abandoned.register(transformer, close, close);
        return new TransformStream(transformer);
    }
}

/** Passes a stream's chunks on whole, though a token may end in the first half of a character. */
class Feeder implements Transformer<string, string> {
    #half = "";

    constructor(private readonly feed: (text: string) => string, private readonly end: () => string,
                readonly cancel: () => void) {}

    transform(chunk: string, controller: TransformStreamDefaultController<string>): void {
        if (typeof chunk !== "string")
            throw new TypeError("the stream takes strings; put a TextDecoderStream before it");
        const text = this.#half + chunk;
        this.#half = /[\uD800-\uDBFF]/.test(text.slice(-1)) ? text.slice(-1) : "";
        const settled = this.feed(text.slice(0, text.length - this.#half.length));
        if (settled)
            controller.enqueue(settled);
    }

    flush(controller: TransformStreamDefaultController<string>): void {
        try {
            const rest = this.feed(this.#half) + this.end();
            if (rest)
                controller.enqueue(rest);
        } finally {
            this.cancel();
        }
    }
}
