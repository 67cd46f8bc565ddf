// What every report page draws with. Text enters a page only through append(), so none of it is
// ever read as markup.
"use strict";
const data = document.getElementById("data").textContent;

// A child that is false or undefined is left out.
function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children.flat(3))
        if (child !== false && child !== undefined)
            element.append(child);
    return element;
}

const text = words => make("bdi", {}, words);
const note = (...content) => make("p", {className: "dim"}, content);
const panel = (title, ...content) => make("section", {}, make("h2", {}, title), content);
const link = (onclick, ...content) => make("button", {className: "link", onclick}, content);
const number = n => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const largest = values => values.reduce((a, b) => Math.max(a, b), 1e-9);

// A bar of parts, each [class, value], and perhaps an interval. `top` is the value of a full one.
function track({parts, range}, top) {
    const block = (className, width, left = 0) => {
        const span = make("span", {className});
        Object.assign(span.style, {width: `${100 * width / top}%`, left: `${100 * left / top}%`,
                                   minWidth: width > 0 ? "2px" : ""});
        return span;
    };
    return make("div", {className: "track", ariaHidden: "true"}, parts.map(part => block(...part)),
        !!range && block("range", range.high - range.low, range.low));
}

const reach = ({parts, range}) => Math.max(parts.reduce((sum, part) => sum + part[1], 0), range?.high ?? 0);

// Each bar also has a label and a figure, and the headings name those two columns.
function chart(headings, bars) {
    const top = largest(bars.map(reach));
    return make("div", {className: "chart"},
        [headings[0], "", headings[1]].map(heading => make("span", {className: "dim"}, heading)),
        bars.map(bar => [make("span", {}, bar.label), track(bar, top), make("span", {}, bar.figure)]));
}
