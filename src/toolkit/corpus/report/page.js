// Draws a corpus job's report. The data is a line for the page, and then the JSON report.
const page = JSON.parse(data.slice(0, data.indexOf("\n")));
const report = JSON.parse(data.slice(data.indexOf("\n")));
const MOST_CODE_POINTS = 8;

// What each change and reject is. A name that is not here is looked up without its last part.
const MEANINGS = {
    scrub: {
        mojibake: "UTF-8 that had been read in another encoding was restored.",
        controls: "A control character became what Windows-1252 has in its place, or was removed.",
        entities: "An HTML entity became its character.",
        tags: "An HTML tag, comment or script was removed.",
        quotes: "A curly quote became a straight one."},
    scripts: {
        nfc: "The same letters were put in Unicode's one standard encoding, NFC.",
        controls: "A control character was removed, or became a space.",
        "soft-hyphen": "An invisible hyphen was removed.",
        "zero-width": "A character of no width was removed.",
        "direction-marks": "An invisible mark of writing direction was removed.",
        "stray-joiner": "An invisible joiner was removed where it joins nothing.",
        spaces: "An odd or doubled space became a plain one.",
        ligatures: "A ligature became its letters.",
        "full-width": "A full-width character became the ordinary one.",
        deprecated: "A character that Unicode no longer recommends was replaced.",
        "vowel-from-parts": "A vowel that was drawn as another and a sign became its own letter.",
        "sign-from-parts": "A vowel sign that was drawn as two became one.",
        "consonant-from-parts": "A consonant that was drawn with other characters became its own letter.",
        "letter-from-parts": "A bare shape and a mark that looked like its dots became one letter.",
        "punctuation-from-parts": "A punctuation mark that was typed in two parts became one.",
        "digit-for-letter": "A digit that stood for the letter it looks like became that letter.",
        "colon-for-visarga": "A colon that stood for a visarga became one.",
        "visarga-for-colon": "A visarga that stood for a colon became one.",
        danda: "A bar that ended a sentence became a danda.",
        "khanda-ta": "The old spelling of ৎ, with a joiner, became that letter.",
        chillu: "The old spelling of a Malayalam chillu, with a joiner, became that letter.",
        "eyelash-ra": "The old spelling of Marathi's eyelash ra, with a joiner, became ऱ्.",
        "ra-ya-phala": "Bangla ra with ya-phala was given the right joiner.",
        "mark-order": "The marks on a letter were put in their standard order.",
        doubled: "A sign that was typed twice was kept once.",
        "impossible-virama": "A virama was removed where none can stand.",
        useless: "An invisible joiner was removed where it changes no shape.",
        "sign-without-base": "A sign has no letter to stand on. It was left, since what was meant is a guess.",
        "sign-after-vowel": "A vowel sign follows a vowel. It was left, since a consonant may be missing.",
        "virama-after-sign": "A virama follows a vowel sign. It was left, since what was meant is a guess.",
        "two-vowel-signs": "A letter has two vowel signs. They were left, since either may be right.",
        "drop-sign-without-base": "A sign that had no letter to stand on was removed.",
        "presentation-forms": "A letter that was encoded as one of its shapes became the plain letter.",
        tatweel: "A stroke that only stretches a word was removed.",
        hamza: "A hamza was joined to the letter that carries it.",
        "wavy-hamza": "An alef that the language does not use became its own.",
        "half-space": "An invisible character that parted a word became a half-space.",
        letters: "A look-alike from another language's keyboard became the language's own letter.",
        "letters-unsure": "A letter may be either of two. It was left.",
        case: "Letters were put in lower case.",
        digits: "A digit of another script became an ASCII one.",
        punctuation: "Punctuation became a space.",
        joiners: "An invisible joiner was removed from a word.",
        "vowel-marks": "An optional vowel mark was removed.",
        alef: "The forms of alef, or of a letter like it, became one.",
        "half-spaces": "An affix that was written apart was joined to its word.",
        ezafe: "The optional hamza of the ezafe was removed.",
        nasals: "A nasal that may be written two ways became the anusvara.",
        nukta: "The dot under a letter was removed.",
        stress: "A stress mark was removed.",
        "alef-maksura": "An alef maksura became a yeh, since many leave out the dots.",
        "teh-marbuta": "A teh marbuta became a heh, since many leave out the dots.",
        "final-heh": "The two ways to write a last heh became one.",
        "final-yeh": "A last Persian yeh became the Arabic one.",
        "inner-yeh": "Two yehs that look the same inside a word became one.",
        "palatal-yeh": "The two letters for a palatal consonant became one.",
        gaf: "The two forms of gaf became one.",
        "old-letters": "A letter of older books became today's.",
        "final-visarga": "A visarga that stood for a colon became a space.",
        variants: "Two accepted spellings of a letter or syllable became one.",
        kh: "The letters for kh became those for h.",
        labiovelars: "A letter with a w in its sound became the plain one.",
        homophones: "Letters that sound the same became one."},
    rejects: {
        "too-short": "It has fewer characters than --min-length.",
        "too-long": "It has more characters than --max-length.",
        script: "Too few of its letters are in the expected script.",
        alphabet: "It has a character that is not in the alphabet.",
        guess: "A reading in it was a guess.",
        duplicate: "An earlier row is the same."}};

function meaning({step, name, reason}) {
    const table = MEANINGS[reason ? "rejects" : step === "clean" || step === "fold" ? "scripts" : step] ?? {};
    for (let key = reason ?? name; key; key = key.replace(/-?[^-]*$/, ""))
        if (Object.hasOwn(table, key))
            return table[key];
    return reason ? "The row could not be read or worked on."
        : {clean: "Malformed text was repaired.", fold: "Two spellings of the same thing became one.",
           speak: "Text of this class was written out in words.",
           write: "Words of this class were put in their written form."}[step];
}

const code = character => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
const visible = words => words.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, c => `<${code(c)}>`) || "∅";

// The code points that differ, since two encodings of a word often look the same.
function codePoints(before, after) {
    const sides = [[...before], [...after]];
    for (const [end, cut] of [[0, "shift"], [-1, "pop"]])
        while (sides.every(side => side.length) && sides[0].at(end) === sides[1].at(end))
            sides.forEach(side => side[cut]());
    if (/^[ -~]*$/.test(sides.flat().join("")))
        return false;
    return sides.map(side => side.slice(0, MOST_CODE_POINTS).map(code).join(" ") +
        (side.length > MOST_CODE_POINTS ? " …" : "") || "nothing").join(" → ");
}

function example(group, e) {
    const place = `${visible(e.file ?? "input")}:${e.line}`;
    if (group.reason)
        return make("p", {}, text(visible(e.text)), make("span", {className: "dim"},
            !!e.detail && [text(visible(e.detail)), " · "], text(place)));
    const points = ["clean", "fold", "scrub"].includes(group.step) && codePoints(e.before, e.after);
    return make("p", {}, make("del", {}, text(visible(e.before))), " → ", make("ins", {}, text(visible(e.after))),
        make("span", {className: "dim"}, points && `${points} · `, text(place)));
}

function groups(title, remark, all) {
    const top = largest(all.map(group => group.count));
    return panel(title, note(all.length ? remark : "None."), all.map(group => make("div", {className: "group"},
        make("div", {},
            make("p", {}, make("b", {}, group.reason ?? group.name), !group.reason && ` (${group.step})`,
                `: ${counted(group.count, group.reason ? "row" : "time")}`,
                make("span", {className: "dim"}, meaning(group))),
            track({parts: [[group.reason ? "rejected" : "", group.count]]}, top)),
        make("div", {}, group.examples.map(e => example(group, e))))));
}

const characters = report.characters.map((c, i) => ({...c, name: page.names[i][0], script: page.names[i][1]}));

function scripts() {
    const labels = {Common: "Spaces, digits and signs", Inherited: "Accents and joiners"};
    const totals = new Map();
    for (const c of characters) {
        const [before, after] = totals.get(c.script) ?? [0, 0];
        totals.set(c.script, [before + c.before, after + c.after]);
    }
    return chart(["script", "before → after"], [...totals].sort((a, b) => b[1][0] - a[1][0]).map(([name, [before, after]]) => ({
        label: labels[name] ?? name, figure: `${number(before)} → ${number(after)}`,
        parts: [["", after], ["before", Math.max(0, before - after)]]})));
}

function tiles(title, test) {
    const chosen = characters.filter(test).sort((a, b) => a.before + a.after - b.before - b.after);
    return chosen.length > 0 && [make("h3", {}, `${title}: ${number(chosen.length)}`),
        make("div", {className: "tiles"}, chosen.map(c => make("div", {},
            text(/\p{M}/u.test(c.character) ? `◌${c.character}` : c.character.replace(/[\p{C}\p{Z}]/u, "")),
            `${number(c.before)} → ${number(c.after)}`,
            make("span", {className: "dim"}, `${c.code} ${c.name.toLowerCase()}`))))];
}

document.body.append(make("main", {},
    make("h1", {}, "Corpus report"),
    note(page.input ? text(visible(page.input)) : counted(report.files, "input"),
        report.files_resumed > 0 && `, without the ${report.files_resumed} that an earlier run finished`,
        ` · steps: ${report.steps || "none"}`, page.dry_run && " · dry run"),
    make("div", {className: "figures"}, [[report.rows_in, "rows in"], [report.rows_out, "rows out"],
        [report.rows_changed, "of them changed"], [report.rows_rejected, "rejected"]]
        .map(([n, label]) => make("div", {}, make("b", {}, number(n)), label))),
    groups("Changes", "In the rows that were kept.", report.changes),
    groups("Rejects", "The rows that were left out.", report.rejects),
    report.last_resort_tokens.length > 0 && panel("Tokens that no ordinary rule could read",
        note("The last-resort rule read these piece by piece."),
        chart(["token", "times"], report.last_resort_tokens.map(({token, count}) => (
            {label: text(visible(token)), parts: [["", count]], figure: number(count)})))),
    characters.length > 0 && panel("Characters",
        note("The counts are before, in the rows that were read, and after, in those that were written. " +
            "Every character is listed, the rarest first."),
        scripts(),
        tiles("Gone", c => !c.after), tiles("New", c => !c.before), tiles("Kept", c => c.before && c.after))));
