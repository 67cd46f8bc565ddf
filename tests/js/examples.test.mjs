/* Every language's examples, in WebAssembly. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";

import { ROOT, run, BUILD, sayso } from "./support.mjs";

function unescaped(cell) {
    return cell.replace(/\\(u[\da-fA-F]{4}|[t\\])/g, escape => JSON.parse(`"${escape}"`));
}

function optionsOf(cell) {
    return Object.fromEntries(cell.split(" ").filter(Boolean).map(pair => {
        const [, name, value = "true"] = /^([^=]*)(?:=(.*))?$/.exec(pair);
        const camel = flag => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
        return name.startsWith("no-") ? [camel(name.slice(3)), false] : [camel(name), value];
    }));
}

function tryRow(language, kind, input, expected, options) {
    if (kind === "accept" || kind === "reject")
        return assert.equal(language.check(input, expected, options).ok, kind === "accept", input);
    assert.equal(language.run(kind === "both" ? "speak" : kind, input, options), expected);
    if (kind === "both")
        assert.equal(language.write(expected, options), input);
}

for (const { tag, coverage } of sayso.languages) {
    test(tag, async () => {
        const folder = path.join(ROOT, "lang", tag);
        const loaded = { [tag]: await sayso.load(tag) };
        for (const file of readdirSync(folder).filter(name => name.endsWith("examples.tsv"))) {
            for (const row of readFileSync(path.join(folder, file), "utf8").split("\n")) {
                if (/^\s*(#|$)/.test(row))
                    continue;
                const [kind, input, expected = "", cell = ""] = row.split("\t");
                const { lang = tag, ...options } = optionsOf(cell);
                loaded[lang] ??= await sayso.load(sayso.languages.some(one => lang.startsWith(one.tag)) ? lang : "und");
                tryRow(loaded[lang], kind, unescaped(input), unescaped(expected || input), options);
            }
        }
        const step = coverage === "script" ? "fold" : "speak";
        const text = "É: -1234, 25%, €3.50, 14:30, 2024-03-15, 3 km\n";
        assert.equal(loaded[tag].run(step, text), run(path.join(BUILD, "sayso"), [step, "-l", tag], { input: text }));
    });
}
