// Filters the files, unfolds the one that a link leads into, and colours the code of each when it is first unfolded.
"use strict";

const files = [...document.querySelectorAll(".file")];
const [filters, search, troubled, shown] =
    ["filters", "search", "troubled", "shown"].map(id => document.getElementById(id));

function filter() {
    const words = search.value.toLowerCase().split(" ");
    for (const file of files) {
        const keywords = file.dataset.keywords.toLowerCase();
        file.hidden = troubled.checked && file.classList.contains("good") || !words.every(it => keywords.includes(it));
    }
    shown.value = `${files.filter(file => !file.hidden).length} of ${files.length} shown`;
}

function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    const file = target?.closest(".file");
    if (file) {
        file.hidden = false;
        file.open = true;
        target.scrollIntoView();
    }
}

const KEYWORDS = "auto bool break case char class const constexpr continue default do double else enum extern float " +
    "for goto if inline int long namespace restrict return short signed sizeof static struct switch template " +
    "typedef typename uint ulong union unsigned using void volatile while __(?:global|device|host|shared|constant)__ " +
    "__(?:kernel|global|local|constant|private)";
const TOKEN = new RegExp([
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))`,
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.]*)`,
    String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
].join("|"), "g");

// Source text goes only into text nodes. Gives whether a comment is still open after the line.
function colourLine(cell, isInComment) {
    const opening = isInComment ? "/*" : "";
    const text = opening + cell.textContent;
    const pieces = document.createDocumentFragment();
    let done = opening.length, isOpen = false;
    for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
        const span = document.createElement("span");
        span.className = Object.keys(groups).find(kind => groups[kind] !== undefined);
        span.textContent = text.slice(Math.max(index, done), index + token.length);
        pieces.append(text.slice(done, index), span);
        done = index + token.length;
        isOpen = token.startsWith("/*") && !token.slice(2).endsWith("*/");
    }
    pieces.append(text.slice(done));
    cell.replaceChildren(pieces);
    return isOpen;
}

function colour(file) {
    for (const table of file.querySelectorAll(".code")) {
        let isInComment = [];
        for (const row of table.tBodies[0].rows) {
            if (row.className === "gap") isInComment = [];
            for (const [side, cell] of [...row.cells].entries()) {
                if (cell.dataset.n) isInComment[side] = colourLine(cell, isInComment[side]);
            }
        }
    }
}

for (const file of files) {
    if (file.open) colour(file);
    else file.addEventListener("toggle", () => colour(file), { once: true });
}
filters.hidden = false;
filters.addEventListener("input", filter);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => {
    if (target.dataset.filter) {
        search.value = target.dataset.filter;
        filter();
    }
    reveal(target.closest("a")?.hash ?? "");
});
filter();
reveal(location.hash);
