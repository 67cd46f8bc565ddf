/** What a step changed, with offsets as JavaScript's strings count them. */
import type { Core, Pointer } from "./core.js";

export interface Span {
    /** `text.slice(inStart, inEnd)`, and the same of the output. */
    input: string;
    output: string;
    inStart: number;
    inEnd: number;
    outStart: number;
    outEnd: number;
    step: string;
    className: string | null;
    rule: string | null;
    /** No ordinary rule matched, so the text was read piece by piece. */
    lastResort: boolean;
    /** A rule of another class would read it otherwise. */
    ambiguous: boolean;
    /** What else the step reports, as the command's --json does. */
    details: Record<string, unknown>;
}

export interface Result {
    input: string;
    output: string;
    spans: Span[];
}

/* The words of sayso_span, and its flags. */
const SPAN_WORDS = 9;
const LAST_RESORT = 1;
const AMBIGUOUS = 2;

/** Turns offsets in UTF-8 into those of a string, counting from the last one that it was asked. */
function ruler(utf8: Uint8Array): (offset: number) => number {
    const units = (byte: number): number => byte >= 0xF0 ? 2 : Number((byte & 0xC0) !== 0x80);
    let atByte = 0;
    let atUnit = 0;
    return offset => {
        while (atByte < offset)
            atUnit += units(utf8[atByte++]);
        while (atByte > offset)
            atUnit -= units(utf8[--atByte]);
        return atUnit;
    };
}

/** Reads a result that has just been run on `input`, whose UTF-8 is at `at`. */
export function readResult(core: Core, result: Pointer, input: string, at: Pointer): Result {
    const outputAt = core.c.sayso_result_text(result, core.out);
    const output = core.text(outputAt, core.lastOut);
    const inUnits = ruler(core.bytes(at));
    const outUnits = ruler(core.bytes(outputAt));
    const spans = Array.from({ length: core.c.sayso_result_n_spans(result) }, (_, i): Span => {
        const words = core.words(core.c.sayso_result_span(result, i), SPAN_WORDS);
        const [inStart, inEnd] = [words[0], words[1]].map(inUnits);
        const [outStart, outEnd] = [words[2], words[3]].map(outUnits);
        const [step, className, rule, flags, details] = words.subarray(4);
        return {
            input: input.slice(inStart, inEnd),
            output: output.slice(outStart, outEnd),
            inStart, inEnd, outStart, outEnd,
            step: core.text(step),
            className: className ? core.text(className) : null,
            rule: rule ? core.text(rule) : null,
            lastResort: Boolean(flags & LAST_RESORT),
            ambiguous: Boolean(flags & AMBIGUOUS),
            details: details ? JSON.parse(core.text(details)) as Span["details"] : {},
        };
    });
    return { input, output, spans };
}
