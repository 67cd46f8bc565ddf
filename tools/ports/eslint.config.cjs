const { readFileSync } = require("node:fs");
const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

const shared = readFileSync("src/toolkit/formats/page.js", "utf8").match(/(?<=^(const|function) )\w+/gm);

module.exports = [
    js.configs.recommended,
    { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
    // A report is the shared script and then its own, in one element.
    {
        files: ["src/toolkit/formats/page.js"],
        languageOptions: { sourceType: "script" },
        rules: { "no-unused-vars": ["error", { vars: "local" }] },
    },
    {
        files: ["src/toolkit/*/report/page.js"],
        languageOptions: { globals: Object.fromEntries(shared.map(name => [name, "readonly"])) },
    },
    ...typescript.configs.recommended.map(config => ({ ...config, files: ["**/*.ts"] })),
    {
        files: ["**/*.ts"],
        rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
    },
];
