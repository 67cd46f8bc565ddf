/* The playground, in Chromium. */
import assert from "node:assert/strict";
import path from "node:path";
import test, { after } from "node:test";

import { browse, BUILD, run, sayso } from "./support.mjs";

const { browser, served, address } = await browse(path.join(BUILD, "playground"), after);

async function open(state, options) {
    const page = await browser.newPage({ locale: "en-US", ...options });
    page.on("pageerror", error => assert.fail(error));
    page.on("request", request => assert.ok(request.url().startsWith(address), request.url()));
    await page.goto(`${address}#${new URLSearchParams(state)}`);
    await settled(page);
    return page;
}

function settled(page) {
    return page.locator("#status", { hasText: /^(?!Loading)./ }).waitFor();
}

test("it shows the result as one types, and keeps it in the address alone", async () => {
    const page = await open({});
    const text = "<img src=x> secret $5";
    await page.fill("#text", text);
    await page.locator("#result .span", { hasText: "five dollars" }).click();
    assert.equal(await page.textContent("#class"), "money");
    assert.match(await page.textContent("#others"), /five/);
    assert.equal(await page.locator("main img").count(), 0);
    await page.waitForURL(/secret/);
    await page.reload();
    await settled(page);
    assert.equal(await page.inputValue("#text"), text);
    assert.deepEqual([...served.keys()].filter(name => name.includes("secret") || !served.get(name)), []);
});

test("by keyboard, a correction becomes a line that `sayso test` reads", async () => {
    const page = await open({ lang: "en", text: "First line\nPay\t$5 for 2 \u200Ccats" });
    await page.focus("#text");
    for (const key of ["Tab", "Tab", "Enter", "Tab"])
        await page.keyboard.press(key);
    assert.equal(await page.textContent("#given"), "2");
    await page.keyboard.type("both");
    const row = await page.inputValue("#row");
    assert.match(row, /^speak\tPay\\t\$5 for 2 \\u200Ccats\tPay\\tfive dollars for both /);
    const tested = input => run(path.join(BUILD, "sayso"), ["test", "-l", "en", "-"], { input });
    assert.equal(tested(row.replace("both", "two")), "1 passed, 0 failed\n");
    assert.throws(() => tested(row));
});

test("every language opens with an example, and fits a phone", async () => {
    const page = await open({}, { viewport: { width: 320, height: 640 } });
    for (const { tag, coverage } of sayso.languages) {
        await page.selectOption("#lang", tag);
        await settled(page);
        const seen = await page.evaluate(() => ({
            text: document.getElementById("text").value,
            spans: document.querySelectorAll("#result .span").length,
            error: document.querySelector(".error")?.textContent,
            width: document.documentElement.scrollWidth,
        }));
        assert.ok(seen.text && !seen.error && seen.width <= 320, `${tag}: ${JSON.stringify(seen)}`);
        if (coverage === "script")
            await page.evaluate(() => document.getElementById("step").value = "speak");
        else
            assert.ok(seen.spans, tag);
    }
});

test("Arabic runs from the right, whatever it starts with", async () => {
    const page = await open({ lang: "ar", text: "iPhone بسعر 5 دولارات" });
    for (const id of ["#text", "#result"])
        assert.equal(await page.$eval(id, box => getComputedStyle(box).direction), "rtl");
});

test("an address that makes no sense opens the default", async () => {
    const page = await open({ lang: "<b>", step: "score" });
    assert.deepEqual([await page.inputValue("#lang"), await page.inputValue("#step")], ["en", "speak"]);
});
