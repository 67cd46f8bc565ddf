/* The calls of the package. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";

import { BUILD, ROOT, run, sayso } from "./support.mjs";

const { load } = sayso;
const en = await load("en");

async function streamed(stream, pieces) {
    const out = [];
    for await (const piece of ReadableStream.from(pieces).pipeThrough(stream))
        out.push(piece);
    return out;
}

test("the manual's examples give what it shows", async () => {
    const manual = readFileSync(path.join(ROOT, "docs/api/javascript.md"), "utf8");
    const code = [...manual.matchAll(/```js\n(.*?)```/gs)].map(block => block[1]).join("")
        .replace(/^import .*/m, "").replace(/^(.*); +\/\/ (.*)$/gm, "same($1, $2);");
    assert.ok(code.split("same(").length > 8);
    await new (async () => {}).constructor("load", "same", code)(load, assert.deepEqual);
});

test("offsets are those of slice", () => {
    const text = "\uFEFF𝒜é 😀 $5 and\r\n猫 3 kg";
    const { output, spans } = en.annotate("speak", text);
    const changed = spans.filter(span => span.step === "speak");
    assert.deepEqual(changed.map(span => text.slice(span.inStart, span.inEnd)), ["$5", "3 kg"]);
    assert.deepEqual(changed.map(span => output.slice(span.outStart, span.outEnd)),
                     ["five dollars", "three kilograms"]);
    assert.equal(en.graphemes(text).join(""), text);
    const [fault] = en.check("😀 pay $2", ["😀 pay three dollars"]).faults;
    assert.deepEqual([fault.start, fault.written, fault.reading], [7, "$2", "two dollars"]);
});

test("a stream gives what speak gives, wherever the text is cut", async () => {
    const text = "**Dr. Lee** paid $1,250.75 😀 𝒜 on 3/4/2024.\n\n- 2 kg";
    const options = { markup: "markdown" };
    for (const pieces of [text.split(""), ...text.split("").map((_, i) => [text.slice(0, i), text.slice(i)])])
        assert.equal((await streamed(en.stream("speak", options), pieces)).join(""), en.speak(text, options));
    assert.deepEqual(await streamed(en.stream("speak", { sentences: true }), ["Pay $", "5. Go", " now. Then", " sit."]),
                     ["Pay five dollars.\n", "Go now.\n", "Then sit.\n"]);
    await assert.rejects(streamed(en.stream(), [new Uint8Array(1)]), TypeError);
    await assert.rejects(streamed(en.stream(), ["a\uD83D"]), { code: "encoding" });
});

test("Markdown's marks and formulas have the language's words", async () => {
    assert.equal(en.speak("❌ $x^2$", { markup: "markdown" }), "No: x squared.");
    assert.equal((await load("de-AT")).speak("❌ $x^2$", { markup: "markdown" }), "Nein: x Quadrat.");
});

test("a stream outlives the pipelines that are kept", async () => {
    const stream = en.stream("speak", { keepClasses: ["date"] });
    for (let maxReadings = 1; maxReadings < 20; maxReadings++)
        en.readings("5", { maxReadings });
    assert.equal((await streamed(stream, ["$5 on 3/4/", "2024"])).join(""), "five dollars on 3/4/2024");
});

test("errors are exceptions, and leave the language as it was", async () => {
    assert.throws(() => en.speak("5", { lexicn: "x" }), { name: "SaysoError", code: "usage", message: /lexicn/ });
    assert.throws(() => en.fold("5", { markup: "ssml" }), { code: "usage" });
    assert.throws(() => en.speak("5", { asr: true, markup: "html" }), { code: "usage", message: /markdown/ });
    assert.throws(() => en.speak("<speak>5</b>", { markup: "ssml" }), { code: "format" });
    assert.throws(() => en.speak("a\uD800"), { code: "encoding", message: /at 1$/ });
    assert.throws(() => en.speak(5), TypeError);
    assert.throws(() => en.run("score", "5"), { code: "usage" });
    assert.equal(en.speak("Go 5\uD800.", { invalid: "replace" }).replace(/\s/g, ""), "Gofive\uFFFD.");
    assert.equal(en.speak("Go 5.", { style: undefined }), "Go five.");
    await assert.rejects(load("xx"), { code: "language", message: /there are: .*\bde\b/ });
    await assert.rejects(load("de", { files: "/no/such/folder" }), { code: "file", message: /folder\/de\./ });
    await assert.rejects(load("de", { files: "data:text/html,<html>Not found" }), { code: "file", message: /damaged/ });
    await assert.rejects(load("en", { lexicon: "a\tb\n(\tc\tpattern" }), { message: /lexicon:2/ });
});

test("a tag finds the grammar that the command finds", async () => {
    const text = "$1,000,000,000 on 3/4/2024, 2 👍\n";
    for (const tag of ["EN_us", "de-AT", "pt-BR", ...sayso.languages.flatMap(one => one.serves.slice(0, 1))]) {
        assert.equal((await load(tag)).speak(text, { emoji: "name" }),
                     run(path.join(BUILD, "sayso"), ["speak", "--emoji=name", "-l", tag], { input: text }), tag);
    }
});

test("a lexicon's words stay words", async () => {
    const mine = await load("en", { lexicon: new Map([["written", "typed"], ["C#", "see\tsharp"]]) });
    assert.equal(mine.speak("written in C#"), "typed in see sharp");
});

test("memory does not grow over a million calls", async () => {
    const language = await load("en");
    const work = async n => {
        for (let i = 0; i < n; i++) {
            language.speak(`$${i % 1000}`);
            if (i % 1000)
                continue;
            language.write("five dollars");
            language.readings("Dr. Lee, 1984");
            assert.throws(() => language.speak("<speak>5</b>", { markup: "ssml" }));
            await streamed(language.stream(), ["$", "5"]);
        }
    };
    await work(50_000);
    const before = language.memoryBytes;
    await work(1_000_000);
    assert.equal(language.memoryBytes, before);
});

test("ever new options do not pile up pipelines", async () => {
    const language = await load("en");
    const work = (from, to) => {
        for (let maxReadings = from; maxReadings < to; maxReadings++)
            language.readings("5", { maxReadings });
        return language.memoryBytes;
    };
    assert.ok(2 * work(1, 12) > work(12, 100));
});
