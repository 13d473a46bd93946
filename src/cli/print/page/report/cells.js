// The columns that several tables have. Wherever a kernel or a pass is named, its name is a link.

const TIME = byUnit("Time", "Cost"), TIME_IN_WORDS = TIME.toLowerCase();

function addTitle(parent, {name, tags, outer, state}) {
    addShortened(parent, name);
    if (tags) addElement(parent, "span", tags, "tags");
    if (outer !== undefined) {
        const place = addElement(parent, "span", " in ", "tags");
        addShortened(place, outer);
    }
    if (state) addElement(parent, "span", state, state.includes("unfinished") ? "bad" : "tags");
}

// `where` tells this link from the others to the same kernel.
function addKernelLink(parent, section, kernel, where) {
    const change = toKernel(section, kernel);
    const link = addLink(parent, JSON.stringify([where, change]), change);
    link.classList.add("kernel");
    addTitle(link, kernel);
    return link;
}

// `kernelOf` may give undefined. A click on the row opens the kernel, unless an earlier cell has a main link.
function kernelColumn(title, section, kernelOf, where) {
    return subjectColumn("kernel", title, row => kernelOf(row) ? titleOf(kernelOf(row)) : "", (cell, row) => {
        if (kernelOf(row)) addKernelLink(cell, section, kernelOf(row), where(row)).classList.add("main");
    });
}

// For rows that have `pass` and `pass_marks`.
function passColumn(title) {
    return nameColumn("pass", title, row => markedLabel(row.pass, row.pass_marks));
}

function passLinkColumn(title, where) {
    return {...passColumn(title), isSubject: true, fill(cell, row) {
        const link = addLink(cell, `${where(row)} ${row.pass}`, toPass(row.pass));
        link.textContent = visible(markedLabel(row.pass, row.pass_marks));
        link.className = "main";
    }};
}

// As `tickslot outliers` writes it.
function ratioColumn(id, title, time, usual) {
    const ratio = row => usual(row) ? time(row) / usual(row) : Infinity;
    return {id, title, value: ratio, text: row => usual(row) ? `${ratio(row).toFixed(ratio(row) < 100 ? 1 : 0)}x` : "rare"};
}

function placeColumn(kernelOf) {
    return figureColumn("place", "Place", row => kernelOf(row).place, place => place === 1 ? "first" : grouped(place));
}

const noteOnMarks = marks => marks.some(bits => bits & TOO_SHORT) ? data.too_short_note : "";
