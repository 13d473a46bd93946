// The cards with the verdicts of `tickslot scaling` and `tickslot outliers --by`. They need a size.

const growthTable = new Table("growth");
const slowTable = new Table("slow", {pageSize: 6});

// Each group has fits of its own. With none chosen, those of all groups are shown.
const growthTablesOf = ({section, group}) => (section.growth ?? []).filter(table => !group || table.group === group.group);

function growthRowsOf(view) {
    const rows = growthTablesOf(view).flatMap(table => table.rows.map(row => ({...row, group_title: table.group_title})));
    return rows.sort((a, b) => b.to_win_ns - a.to_win_ns);
}

const prefixOf = ({group_title}) => group_title === undefined ? "" : visible(`${group_title}: `);

// A line for each of the first few tables, and one that counts the rest.
function notesOnTables(tables, noteOn, noteOnRest) {
    const MOST = 5, lines = tables.slice(0, MOST).map(table => prefixOf(table) + noteOn(table));
    return tables.length > MOST ? [...lines, noteOnRest(counted(tables.length - MOST, "more group"))] : lines;
}

function obstaclesIn(tables) {
    const unfitted = tables.filter(table => !table.rows.length);
    return notesOnTables(unfitted, table => table.obstacle ?? "No kernel has this size.", rest => `And ${rest} with no fit.`);
}

function sizelessIn(tables) {
    const partial = tables.filter(table => table.rows.length && table.sizeless);
    return notesOnTables(partial, table => table.sizeless, rest => `And likewise in ${rest}.`);
}

function addVerdict(cell, row) {
    addElement(cell, "span", row.verdict, row.verdict === "superlinear" ? "bad" : "");
    if (row.reason) addElement(cell, "small", `: ${row.reason}`);
}

function drawGrowth(view) {
    const tables = growthTablesOf(view), rows = growthRowsOf(view), only = tables.length === 1 ? tables[0] : {};
    byId("growth-card").hidden = !tables.length;
    byId("growth-heading").textContent = prefixOf(only) + (only.heading ?? "Growth with size");
    growthTable.show([
        timeColumn("win", "To win", row => row.to_win_ns || null),
        {id: "exponent", title: "Exponent", value: row => row.exponent ?? -Infinity, text: row => row.shown_exponent},
        {title: "95% interval", text: row => row.interval},
        {title: "Fitted to", text: row => row.fitted_to},
        shareColumn("share", `${TIME} %`, row => row.self_ns, row => row.wall_ns),
        ...tables.length > 1 ? [nameColumn("group", "Group", row => row.group_title)] : [],
        passLinkColumn("Timer", row => `growth ${row.group_title}`),
        nameColumn("verdict", "Verdict", row => row.verdict, addVerdict),
    ], rows, {isPicked: row => row.pass === view.pass?.pass, firstOrder: "-win"});
    showLines(byId("growth-notes"), ...obstaclesIn(tables), ...sizelessIn(tables), rows.length ?
        `Self ${TIME_IN_WORDS} grows as size to the exponent: 1 is linear, 2 is quadratic. ` +
        `To win is the ${TIME_IN_WORDS} above a linear pass, for those that are superlinear or may be.` : "");
}

const slowRowsOf = remembered((section, group) =>
    section.for_size.rows.filter(row => !group || section.listed[row.kernel].group === (group.group ?? undefined)));

function drawSlowForSize({section, group, kernel}) {
    const found = section.for_size, kernelOf = row => section.listed[row.kernel];
    byId("slow-card").hidden = !found;
    if (!found) return;
    byId("slow-heading").textContent = found.heading ?? "No kernel has this size";
    const shown = slowTable.show([
        timeColumn("excess", "Excess", row => row.excess_ns),
        timeColumn("time", TIME, row => row.total_ns),
        countColumn("size", "Size", row => row.size),
        placeColumn(kernelOf),
        timeColumn("pass-time", `Pass ${TIME_IN_WORDS}`, row => row.self_ns),
        ratioColumn("usual", "x usual", row => row.self_ns, row => row.usual_self_ns),
        passColumn("Pass"),
        kernelColumn("Kernel", section, kernelOf, () => "slow"),
    ], slowRowsOf(section, group), {isPicked: row => kernelOf(row) === kernel, firstOrder: "-excess"});
    showLines(byId("slow-notes"), group ? visible(`Only those of ${group.group_title} are listed.`) : "", found.notes,
              noteOnMarks(shown.map(row => row.pass_marks)), noteOnFirst(shown.map(kernelOf)));
}

function noteOnFirst(kernels) {
    return kernels.some(kernel => kernel.place === 1) ?
        "The first kernel of a process may pay for one-off set-up: try another order." : "";
}
