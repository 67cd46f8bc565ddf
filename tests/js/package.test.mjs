/* The packed package, installed in an empty folder. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import test, { after } from "node:test";

import { browse, BUILD, run, tool } from "./support.mjs";

const cwd = mkdtempSync(path.join(tmpdir(), "sayso é "));
after(() => rmSync(cwd, { recursive: true }));
const write = (name, text) => writeFileSync(path.join(cwd, name), text);
const npm = (...args) => run("npm", [...args, "--silent", "--offline", "--cache=cache"], { cwd }).trim();

write("package.json", '{"type": "module"}');
npm("install", "--no-audit", npm("pack", path.join(BUILD, "js")));

test("it speaks in Node", () => {
    write("main.js", 'import { load } from "sayso"; console.log((await load("de")).speak("1 Katze"));');
    assert.equal(run("node", ["main.js"], { cwd }), "eine Katze\n");
});

test("its types take what is right and refuse what is wrong", () => {
    write("main.ts", `import { type Language, load } from "sayso";
        const en: Language = await load("en");
        export const end: number = en.annotate("speak", "5", { markup: "ssml" }).spans[0].inEnd;
        // @ts-expect-error
        en.speak("5", { markup: "html" });`);
    assert.equal(run(tool("tsc"), ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "main.ts"], { cwd }), "");
});

test("it speaks in Chromium through a bundler, from less than a megabyte", async t => {
    write("index.html", '<link rel="icon" href="data:,"><script type="module" src="page.js"></script>');
    write("page.js", `import { load } from "sayso";
        load("en").then(en => en.speak("$5"), String).then(text => document.title = text);`);
    run(tool("vite"), ["build", "--logLevel=error"], { cwd });
    const { browser, served, address } = await browse(path.join(cwd, "dist"), done => t.after(done));
    const page = await browser.newPage();
    await page.goto(address);
    await page.waitForFunction(() => document.title);
    assert.equal(await page.title(), "five dollars");
    const total = [...served.values()].reduce((sum, size) => sum + size);
    assert.ok(total <= 1_000_000, `${total} bytes`);
});
