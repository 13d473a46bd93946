// What a search box finds. Text is found anywhere in a name, whatever its case. With *, ? or [...] it is
// also a glob, which must match a whole name, or all that follows a slash.

const escaped = text => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function bracketsAsPattern(brackets) {
    const pattern = brackets.replace(/^\[[!^]|[\\\]](?!$)/g, part => part.length > 1 ? "[^" : "\\" + part);
    try {
        return new RegExp(pattern, "u").source;
    } catch {
        return escaped(brackets); // such as [z-a]
    }
}

// The stretches between the stars.
function piecesOf(glob) {
    const pieces = [""];
    for (const [part] of glob.matchAll(/\[[!^]?.[^\]]*\]|./gsu)) {
        if (part === "*") pieces.push("");
        else if (part === "?") pieces.push(pieces.pop() + ".");
        else pieces.push(pieces.pop() + (part.endsWith("]") && part.length > 1 ? bracketsAsPattern(part) : escaped(part)));
    }
    return pieces;
}

// A piece between two stars is taken at its first place and never tried again, so no glob can hang the page.
function globAsPattern(glob) {
    const [first, ...others] = piecesOf(glob), last = others.pop();
    const middle = others.map((piece, i) => `(?=(.*?${piece}))\\${i + 1}`).join("");
    return new RegExp(`(?:^|[/\\\\])${first}${middle}${last === undefined ? "" : ".*" + last}$`, "isu");
}

// Gives a test of a name. `title` is the name with its tags and whatever else is shown beside it.
function matcherFor(search) {
    const text = search.trim(), anywhere = new RegExp(escaped(text), "i");
    const glob = /[*?[]/.test(text) ? globAsPattern(text) : null;
    return (name, title = name) => anywhere.test(title) || Boolean(glob && (glob.test(name) || glob.test(title)));
}

// Ties a box to the key `search`. `alsoChange` is for what a new search outdates, such as a page's number.
function followSearchBox(box, alsoChange) {
    box.oninput = () => address.go({...alsoChange, search: box.value.trim() || null}, "search");
}

// The box keeps a space that the reader has just typed.
function showSearch(box) {
    const search = address.get("search") ?? "";
    if (box.value.trim() !== search) box.value = search;
    return search;
}
