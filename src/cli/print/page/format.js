// Numbers and names as the command's tables write them. Names reach the page only as textContent.

const byId = id => document.getElementById(id);
const grouped = number => number.toLocaleString("en-US");
const percent = (part, whole) => (whole ? Math.min(100 * part / whole, 100) : 0).toFixed(1);
const counted = (number, one, many = one + "s") => `${grouped(number)} ${number === 1 ? one : many}`;

function duration(ns) {
    if (ns < 1000) return `${Math.round(ns)} ns`;
    if (ns < 999950) return `${(ns / 1e3).toFixed(1)} us`;
    if (ns < 999999500) return `${(ns / 1e6).toFixed(3)} ms`;
    return `${(ns / 1e9).toFixed(3)} s`;
}

// `data` is page.js's. A count, as of bytes or blocks, is called a cost, and never a time.
const byUnit = (forTime, forCount) => data.unit === "ns" ? forTime : forCount;
const amount = figure => byUnit(duration(figure), `${grouped(figure)} ${visible(data.unit)}`);
const compact = number => number.toLocaleString("en-US", {notation: "compact"});
const axisAmount = figure => byUnit(
    duration(figure).replace(/\.?0* /, zeros => zeros[0] === "." ? " " : zeros), compact(figure));

// Controls, and the marks that reorder what follows them, are spelt out.
function visible(name) {
    return name.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, character =>
        ({"\n": "\\n", "\t": "\\t", "\r": "\\r"})[character] ??
        "\\u" + character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0"));
}

function addElement(parent, tag, text = "") {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = visible(text);
    return element;
}

