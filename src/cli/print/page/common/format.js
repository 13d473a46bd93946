// Numbers and names as the command's tables write them. Names reach the page only as text nodes.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// ---- Numbers ----

// toFixed alone would round some halves down, where the command rounds them up.
const inSteps = (number, step, decimals) => (Math.round(number / step) / 10 ** decimals).toFixed(decimals);
const grouped = number => String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ",");
const percent = (part, whole) => inSteps(whole ? 1000 * Math.min(part / whole, 1) : 0, 1, 1);
const counted = (number, one, many = one + "s") => `${grouped(number)} ${number === 1 ? one : many}`;

function duration(ns) {
    if (ns < 1000) return `${Math.round(ns)} ns`;
    if (ns < 999950) return `${inSteps(ns, 100, 1)} us`;
    if (ns < 999999500) return `${inSteps(ns, 1e3, 3)} ms`;
    return `${inSteps(ns, 1e6, 3)} s`;
}

function compact(number) {
    for (const [step, letter] of [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "k"]])
        if (number >= step) return number / step + letter;
    return String(number);
}

// A count, as of bytes or blocks, is called a cost, and never a time.
const byUnit = (forTime, forCount) => data.unit === "ns" ? forTime : forCount;
const amount = figure => byUnit(duration(figure), `${grouped(figure)} ${visible(data.unit)}`);
// In a column, a count's unit would only repeat the heading's.
const cellAmount = figure => byUnit(duration(figure), grouped(figure));
const axisAmount = figure => byUnit(duration(figure).replace(/\.0* |(\.\d*?)0+ /, "$1 "), compact(figure));

// ---- Names ----

// Controls, and the marks that reorder what follows them, are spelt out.
function visible(name) {
    return name.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, character =>
        ({"\n": "\\n", "\t": "\\t", "\r": "\\r"})[character] ??
        "\\u" + character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0"));
}

function addElement(parent, tag, text = "", className = "") {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = visible(text);
    if (className) element.className = className;
    return element;
}

// Where room is short, a path loses its middle and keeps its file name. Any other long name keeps its end.
function addShortened(parent, name) {
    const LONG = 48, END = 12, SHORT = 6;
    const letters = [...name];
    let split = Math.max(letters.lastIndexOf("/"), letters.lastIndexOf("\\"), 0);
    if (letters.length - split > LONG) split = letters.length - END;
    if (split < SHORT) split = 0;
    const whole = addElement(parent, "span", "", "shortened");
    whole.title = visible(name);
    if (split) addElement(whole, "span", letters.slice(0, split).join(""), "start");
    addElement(whole, "span", letters.slice(split).join(""), "end");
}

// Gives the element a paragraph for each line of the texts, any of which may be missing.
function showLines(element, ...texts) {
    element.replaceChildren();
    for (const line of texts.flatMap(text => text?.split("\n") ?? []))
        if (line) addElement(element, "p", line);
    element.hidden = !element.children.length;
}

// An entry is [value, text]. With none, the menu says why.
function fillMenu(menu, entries, chosen, whyEmpty) {
    menu.replaceChildren();
    for (const [value, text] of entries) addElement(menu, "option", text).value = value;
    menu.value = chosen;
    menu.disabled = !entries.length;
    if (!entries.length) addElement(menu, "option", whyEmpty).selected = true;
}
