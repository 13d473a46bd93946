// The page of `tickslot html`. Each card has a function that draws it from the view, which figures.js reads from
// the address. drawPage, at the end, calls them whenever the address changes.

// ---- Columns ----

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

function revealPass() {
    reveal(byId(byId("functions-card").hidden ? "kernels-card" : "functions-card"));
}

function passLinkColumn(title, where) {
    return {...passColumn(title), isSubject: true, fill(cell, row) {
        const link = addLink(cell, `${where(row)} ${row.pass}`, toPass(row.pass), revealPass);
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

// ---- The whole section ----

// The cards that tell of a whole section, as `tickslot report` does.

const flame = new Flame("flame", "zoom", TREE_LOOK);
const timerTable = new Table("timers");
const groupTable = new Table("groups", {pageSize: 8});
const unfinishedTable = new Table("unfinished", {pageSize: 5});
const treeOf = remembered(section => buildTree(section, "All"));

function filterNote() {
    if (!data.filters) return "";
    return `Filtered by${data.filters}.` + (data.filters_timers ?
        ` Kernels rank by the self ${TIME_IN_WORDS} of those timers, and every share is of the whole ${TIME_IN_WORDS}.` : "");
}

function drawHeader({section, lacking}) {
    const nameOf = each => `Table ${each.table ?? "(unnamed)"}`;
    document.title = `tickslot: ${section.heading}`;
    byId("summary").textContent = section.heading;
    fillMenu(byId("table"), data.sections.map((each, i) => [i, nameOf(each)]), data.sections.indexOf(section));
    byId("table").hidden = data.sections.length < 2;
    showLines(byId("warnings"), filterNote(), data.warnings, section.warnings);
    showLacking(lacking.length ? `The link asks for ${lacking.join(" and ")}, which this page does not have.` : "");
}

function drawUnfinished({section, kernel}) {
    const kernels = section.unfinished.map(place => section.listed[place]);
    byId("unfinished-card").hidden = !kernels.length;
    byId("unfinished-heading").textContent = `${counted(kernels.length, "kernel")} did not finish`;
    unfinishedTable.show([
        timeColumn("time", TIME, row => row.wall),
        placeColumn(row => row),
        kernelColumn("Kernel", section, row => row, () => "unfinished"),
    ], kernels, {isPicked: row => row === kernel});
}

function drawTimers({section, pass}) {
    const columns = [
        timeColumn("self", "Self", row => row.self_ns),
        shareColumn("share", "Self %", row => row.self_ns, () => section.wall),
        timeColumn("total", "Total", row => row.total_ns),
        countColumn("calls", "Calls", row => row.calls),
        timeColumn("median", "Median", row => row.median_ns),
        timeColumn("p95", "95th", row => row.p95_ns),
        timeColumn("worst", "Worst", row => row.worst_ns),
        passLinkColumn("Timer", () => "timers"),
        kernelColumn("Worst kernel", section, row => section.listed[row.worst], row => `worst ${row.pass}`),
    ];
    timerTable.show(columns, passesOf(section), {isPicked: row => row === pass, firstOrder: "-self"});
    byId("timers-hint").textContent = `Click one to ${section.hotspots ? "see its functions, and " : ""}rank the kernels by it. ` +
        `Median, 95th and Worst are of self ${TIME_IN_WORDS}, in every run of the kernels that called it.`;
    showLines(byId("notes"), section.notes, noteOnMarks(section.timers.map(row => row.pass_marks)),
              data.rolled_up ? "Inner kernels count as part of the kernel around them." : "");
}

function drawGroups({section, group}) {
    const groups = section.groups, all = groups.reduce((sum, row) => sum + row.total_ns, 0);
    const excess = new Map(section.for_size?.groups.map(row => [row.group_title, row.score]));
    byId("groups-card").hidden = !groups.length;
    groupTable.show([
        timeColumn("time", TIME, row => row.total_ns),
        shareColumn("share", `${TIME} %`, row => row.total_ns, () => all),
        ...section.for_size ? [timeColumn("excess", "Excess", row => excess.get(row.group_title))] : [],
        countColumn("kernels", "Kernels", row => row.kernels),
        passColumn("Pass"),
        subjectColumn("group", "Group", row => row.group_title, (cell, row) => {
            const change = toGroup(row === group ? null : row);
            const link = addLink(cell, `group ${row.group_title}`, change, () => reveal(byId("kernels-card")));
            link.className = "main";
            addShortened(link, row.group_title);
        }),
        kernelColumn("Worst kernel", section, row => section.listed[row.worst], row => `group ${row.group_title}`),
    ], groups, {isPicked: row => row === group, firstOrder: "-time"});
}

function drawSummary(view) {
    const lostZoom = flame.show(treeOf(view.section));
    if (lostZoom !== undefined) noteLacking(view, "zoom", lostZoom);
    drawHeader(view);
    drawUnfinished(view);
    drawTimers(view);
    drawGroups(view);
}

// ---- Functions ----

// The card of `tickslot hotspots`: the functions of the chosen pass, or else those of all passes.

const functionTable = new Table("functions", {pageSize: 10});

function drawFunctions({section: {hotspots}, pass}) {
    byId("functions-card").hidden = !hotspots;
    if (!hotspots) return;
    const passes = hotspots.passes.filter(each => !pass || each.pass === pass.pass), sum = pass ? passes[0] : hotspots;
    const rows = passes.flatMap(each => each.rows.map(row => ({...row, pass: each.pass}))).sort((a, b) => b.self_ns - a.self_ns);
    const leftOut = passes.reduce((count, each) => count + each.left_out, 0);
    const samplesColumn = {id: "samples", title: "Samples", value: row => row.samples,
                           text: row => (row.too_few ? "~ " : "") + grouped(row.samples)};
    byId("functions-heading").textContent = visible(pass ? `Functions in ${labelOf(pass.pass)}` : "Functions");
    byId("functions-basis").textContent = sum ? `${sum.basis}, over all kernels.` : "";
    const shown = functionTable.show([
        timeColumn("self", "Self", row => row.self_ns),
        shareColumn("share", pass ? "% of pass" : "Self %", row => row.self_ns, () => sum.whole_ns),
        ...byUnit([samplesColumn], []),
        ...pass ? [] : [{...passLinkColumn("Timer", row => `functions ${rows.indexOf(row)}`), isSubject: false}],
        functionColumn,
        lineColumn,
    ], rows, {firstOrder: "-self"});
    showLines(byId("functions-notes"), sum?.notes ?? `No ${byUnit("sample", "count")} fell in it.`,
              shown.some(row => row.too_few) ? hotspots.too_few_note : "",
              leftOut ? `\u2018tickslot hotspots --top all\u2019 lists ${counted(leftOut, "smaller function")} too.` : "");
}

// ---- Verdicts ----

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
        ...rows.some(row => row.by !== data.by) ? [nameColumn("by", "By", row => row.by)] : [],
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

// ---- Kernels ----

// The list of kernels, as `tickslot outliers` ranks them, and the plot of the same kernels against size.
// With a pass chosen, both are as under --timer: they go by that pass, and leave out kernels that lack it.

const kernelTable = new Table("kernels", {pageSize: 12});
const plot = new Plot(byId("plot"), {onPick: openFromPlot, onHover: tellOfDot});

// ---- The ranking ----

const measureOf = remembered((pass, byTotal) => {
    if (!pass) return rankedTime;
    return byTotal ? kernel => totalIn(kernel, pass.pass) : kernel => selfIn(kernel, pass.pass);
});

const rankKernels = remembered((section, measure) => {
    const kernels = section.listed.slice(0, section.ranked);
    if (measure === rankedTime) return kernels;
    return kernels.map(kernel => [measure(kernel), kernel])
        .filter(([time]) => time > 0)
        .sort(([a], [b]) => b - a)
        .map(([, kernel]) => kernel);
});

const findKernels = remembered((ranking, group, search) => {
    const inGroup = group ? ranking.filter(kernel => kernel.group === (group.group ?? undefined)) : ranking;
    const matches = matcherFor(search);
    return search ? inGroup.filter(kernel => matches(kernel.name, titleOf(kernel))) : inGroup;
});

function blameColumns(section) {
    const passTime = kernel => selfIn(kernel, kernel.pass);
    if (data.filters_timers)
        return [timeColumn("time", "Chosen timers", rankedTime), shareColumn("share", "% of kernel", rankedTime, kernel => kernel.wall)];
    return [timeColumn("time", TIME, rankedTime),
            ratioColumn("median", "x median", rankedTime, () => section.median_ns),
            shareColumn("share", "Pass %", passTime, rankedTime)];
}

function passFigureColumns(pass, byTotal) {
    const measure = measureOf(pass, byTotal), whole = kernel => wholeAround(kernel, pass.pass);
    return [timeColumn("time", byTotal ? "Total" : "Self", measure),
            shareColumn("share", "% of kernel", measure, whole),
            timeColumn("whole", "Whole kernel", whole)];
}

const kernelColumns = remembered((section, pass, byTotal, size) => [
    ...pass ? passFigureColumns(pass, byTotal) : blameColumns(section),
    ...size === undefined ? [] : [countColumn("size", "Size", kernel => countIn(kernel, size) || null)],
    placeColumn(kernel => kernel),
    ...pass ? [] : [passColumn("Pass")],
    kernelColumn("Kernel", section, kernel => kernel, () => "kernels"),
]);

function whyNoKernels({section, pass, group, search}, ranking) {
    if (!section.ranked && data.filters_timers) return `No named kernel has any ${TIME_IN_WORDS} in the chosen timers.`;
    if (!section.ranked) return data.no_kernels_note;
    if (!ranking.length) return visible(`No named kernel has any ${TIME_IN_WORDS} in ${labelOf(pass.pass)}.`);
    const among = (group ? ` of ${group.group_title}` : "") + (pass ? ` with ${TIME_IN_WORDS} in ${labelOf(pass.pass)}` : "");
    return visible(search ? `No kernel${among} matches \u201C${search}\u201D.` : `There is no kernel${among}.`);
}

function noteOnKernels({section, pass, group, size}, kernels, shown) {
    const which = `${counted(kernels.length, "kernel")}${group ? visible(` of ${group.group_title}`) : ""}`;
    const whose = pass ? "the pass's" : "its";
    return [
        pass ? `${which} with ${TIME_IN_WORDS} in it.` : `${which}; the median of all took ${amount(section.median_ns)}.`,
        shown.some(kernel => kernel.runs) ? `Each is listed once, at ${whose} ${byUnit("fastest", "least costly")} run.` : "",
        size === undefined ? "" : visible(`Size is ${data.counters[size].label}.`),
    ].filter(Boolean).join(" ");
}

function drawKernelMenus({section, pass, group, hasChildren, byTotal}) {
    const whole = data.filters_timers ? "the chosen timers" : `their whole ${TIME_IN_WORDS}`;
    fillMenu(byId("pass"), [["", whole], ...passesOf(section).map(row => [row.pass, labelOf(row.pass)])], pass?.pass ?? "");
    fillMenu(byId("measure"), [["self", "self"], ["total", "total, with its children"]], byTotal ? "total" : "self");
    byId("measure").hidden = !hasChildren;
    showSearch(byId("search"));
    byId("all-groups").hidden = !group;
    byId("all-groups").textContent = group ? visible(`Only ${group.group_title} \u2715`) : "";
}

// Gives the kernel whose table is to be shown: the open one, or else the first of the list.
function drawKernels(view) {
    const measure = measureOf(view.pass, view.byTotal), ranking = rankKernels(view.section, measure);
    const kernels = findKernels(ranking, view.group, view.search);
    const columns = kernelColumns(view.section, view.pass, view.byTotal, view.size);
    const shown = kernelTable.show(columns, kernels, {firstOrder: "-time"}), picked = view.showsFirst ? shown[0] : view.kernel;
    byId("kernels").tBodies[0].rows[shown.indexOf(picked)]?.classList.add("picked");
    drawKernelMenus(view);
    showLines(byId("kernels-notes"), kernels.length ? noteOnKernels(view, kernels, shown) : whyNoKernels(view, ranking),
              view.pass ? "" : noteOnMarks(shown.map(kernel => kernel.pass_marks)), noteOnFirst(shown));
    drawPlot(view, kernels, measure);
    plot.mark(picked);
    return picked;
}

// ---- The plot ----

// The kernels that `outliers --by` blames on the pass, or on any pass.
function slowKernelsIn(section, pass) {
    const rows = (section.for_size?.rows ?? []).filter(row => !pass || row.pass === pass.pass);
    return new Set(rows.map(row => section.listed[row.kernel]));
}

// The guide is linear growth, through the median time for a unit of size. `look` changes with the window.
const drawDots = remembered((section, pass, kernels, measure, size, look) => {
    const slow = data.counters[size]?.id === data.by ? slowKernelsIn(section, pass) : new Set();
    const dots = [];
    for (const item of look && size !== undefined ? kernels : []) {
        const x = countIn(item, size), y = measure(item);
        if (x > 0 && y > 0) dots.push({x, y, item, colour: slow.has(item) ? "--marker" : null, left: 0, top: 0});
    }
    const step = Math.ceil(dots.length / 5000), rates = dots.filter((dot, i) => i % step === 0).map(dot => dot.y / dot.x);
    plot.show(dots, Float64Array.from(rates).sort()[rates.length >> 1]);
});

function noteOnPlot({size}, kernels) {
    if (size === undefined) return "The log has no counter to serve as a size. ADD_COUNTER gives a kernel one.";
    if (!kernels.length) return "No kernel is listed, so there is nothing to plot.";
    if (!plot.dots.length) return visible(`No listed kernel has any ${data.counters[size].label}.`);
    const missing = kernels.length - plot.dots.length;
    return "The dashed line is linear growth." +
        (plot.dots.some(dot => dot.colour) ? ` Orange dots are ${byUnit("slow", "costly")} for their size.` : "") +
        (missing ? ` Not shown: ${grouped(missing)} with no size or ${TIME_IN_WORDS}.` : "");
}

function verdictsOnPlot(view) {
    const counter = data.counters[view.size]?.id;
    if (!plot.dots.length) return [];
    const rows = view.byTotal ? [] : growthRowsOf(view).filter(row => row.pass === view.pass?.pass);
    if (counter !== data.by && !rows.some(row => row.by === counter))
        return [visible(`For verdicts on growth and outliers against this size, make the page with --by ${counter}.`)];
    const against = row => row.by === counter ? "" : visible(` against ${row.by}`);
    return rows.slice(0, 5).map(row => `${prefixOf(row)}Verdict of its fit${against(row)}, whatever the search: ${row.verdict}` +
        (row.shown_exponent ? `, exponent ${row.shown_exponent} (${row.interval})` : "") + (row.reason ? `; ${row.reason}` : "."));
}

function drawPlot(view, kernels, measure) {
    const figure = view.pass ? `${labelOf(view.pass.pass)}, ${view.byTotal ? "total" : "self"},` : TIME;
    const look = `${innerWidth} ${matchMedia("(prefers-color-scheme: dark)").matches}`;
    byId("plotted").textContent = visible(`${figure} against`);
    fillMenu(byId("size"), sizesOf(view.section).map(i => [data.counters[i].id, data.counters[i].label]),
             data.counters[view.size]?.id, "(no counter)");
    drawDots(view.section, view.pass, kernels, measure, view.size, look);
    tellOfDot();
    showLines(byId("plot-notes"), noteOnPlot(view, kernels), ...verdictsOnPlot(view));
}

function tellOfDot(dot) {
    byId("plot-readout").hidden = !plot.dots.length;
    byId("plot-readout").textContent =
        dot ? `${amount(dot.y)} at size ${grouped(dot.x)}: ${visible(titleOf(dot.item))}` : "Click a dot to open its kernel.";
}

function openFromPlot(kernel) {
    address.go(toKernel(readView().section, kernel));
}

// ---- One kernel ----

// One kernel's table, as `tickslot show` prints it.
//
// It must come into view, yet the page must not scroll under the pointer. So it has a home beside or below
// the list. While that is off the screen, it lies over a part of the window where the reader is not.

const kernelFlame = new Flame("kernel-flame", "kernel-zoom", TREE_LOOK);
const detailTable = new Table("kernel-table");

// `side` and `height` are where it may lie, and `opener` is the key of the control that had the focus before.
const detail = {isWanted: false, reader: null, side: "bottom", height: 0, opener: null};

function noteReader(event) {
    const card = event.target.closest?.("section");
    if (!card || card.id === "detail") return;
    const box = event.target.getBoundingClientRect();
    detail.reader = {card, at: event.clientY || box.top + box.height / 2};
    detail.opener = document.activeElement.dataset.key;
}

// It keeps off the reader's card if there is room, and else off the reader's half of the window.
function findRoom() {
    const LEAST = 180, MARGINS = 16, most = 0.42 * innerHeight;
    const {top, bottom} = detail.reader?.card.getBoundingClientRect() ?? {top: 0, bottom: 0};
    const room = Math.max(top, innerHeight - bottom) - MARGINS;
    if (room >= LEAST) return {side: top > innerHeight - bottom ? "top" : "bottom", height: Math.min(room, most)};
    return {side: detail.reader?.at > innerHeight / 2 ? "top" : "bottom", height: most};
}

function isHomeInView() {
    const {top} = byId("home").getBoundingClientRect();
    return top > -40 && top < innerHeight * 0.7;
}

function placeDetail() {
    const place = detail.isWanted && !isHomeInView() ? `over ${detail.side}` : "";
    byId("detail").style.setProperty("--room", `${detail.height}px`);
    if (place === byId("detail").className) return;
    byId("detail").className = place;
    detailTable.fit();
}

function makeWayForReader() {
    Object.assign(detail, findRoom());
    placeDetail();
}

function noteOnRuns({runs, fastest, least}) {
    if (least) return `The ${byUnit("fastest", "least costly")} of its ${runs} runs.`;
    return fastest === undefined ? "" : `One of its ${runs} runs, but not the one by which it is ranked.`;
}

function drawKernelLinks(section, kernel) {
    byId("kernel-links").replaceChildren();
    for (const [words, place] of [["Inside ", kernel.around], ["The ranked run: ", kernel.fastest]])
        if (section.listed[place])
            addKernelLink(addElement(byId("kernel-links"), "p", words), section, section.listed[place], words);
}

function addIndentedLabel(cell, row) {
    const DEEPEST = 12, depth = row.depth ?? 0, label = markedLabel(row.timer, row.marks);
    const text = depth > DEEPEST ? `[depth ${depth + 1}] ${label}` : label;
    addElement(cell, "span", text);
    cell.style.setProperty("--indent", `${0.75 * Math.min(depth, DEEPEST)}em`);
}

function drawKernelTable({section, pass}, kernel) {
    const root = buildTree(kernel, kernel.name), rows = rowsOfKernel(kernel, root);
    byId("kernel-name").replaceChildren();
    addTitle(byId("kernel-name"), kernel);
    byId("kernel-name").append(`: ${amount(kernel.wall)}`);
    detailTable.show([
        {title: "Total", text: row => cellAmount(row.total)},
        {title: "Self", text: row => cellAmount(row.self)},
        {title: "Self %", text: row => percent(row.self, kernel.wall)},
        {title: "Calls", text: row => row.calls === undefined ? "" : grouped(row.calls)},
        {title: "Timer", isName: true, isSubject: true, fill: addIndentedLabel},
    ], rows, {isPicked: row => row.timer === pass?.pass});
    showLines(byId("kernel-notes"), ...countLines(kernel), noteOnMarks(rows.map(row => row.marks)),
              data.filters_timers ? "Only the chosen timers; shares are of the whole kernel." : "",
              `Kernel ${kernel.place} of ${data.processes[kernel.process]}`, noteOnRuns(kernel), kernel.notes);
    drawKernelLinks(section, kernel);
    kernelFlame.show(root);
}

const scrollDetailToTop = remembered(kernel => kernel && byId("detail").scrollTo(0, 0));

function drawDetail(view, kernel) {
    const hadFocus = byId("detail").contains(document.activeElement);
    detail.isWanted = Boolean(view.kernel || (view.search && view.showsFirst));
    byId("detail").hidden = !kernel;
    byId("home").hidden = !view.kernel && !view.showsFirst;
    byId("close").hidden = !detail.isWanted;
    makeWayForReader();
    if (kernel) drawKernelTable(view, kernel);
    scrollDetailToTop(kernel);
    if (hadFocus && !detail.isWanted) findByKey(detail.opener)?.focus({preventScroll: true});
}

// ---- The page ----

// Draws the page from the address, and ties the controls to it.

function drawPage() {
    if (data.sections.length > 1 && address.get("table") === null) address.spellOut(toSection(readView().section));
    const view = readView();
    drawSummary(view);
    drawFunctions(view);
    drawGrowth(view);
    drawSlowForSize(view);
    drawDetail(view, drawKernels(view));
}

// Nothing of one table's view holds for another.
function showSection(section) {
    const nothing = Object.fromEntries([...address.values.keys()].map(key => [key, null]));
    address.go({...nothing, ...toSection(section)});
}

function goBack(event) {
    if (event.key !== "Escape") return;
    event.preventDefault(); // a search box would also empty itself
    address.go(stepBack());
}

// A link to a kernel or a search opens at the list. A reload keeps the reader's place.
function showLinkedPart() {
    const chosen = byId("timers").querySelector(".picked");
    if (chosen) byId("timers").parentElement.scrollTop = chosen.offsetTop - 100;
    if (detail.isWanted && performance.getEntriesByType("navigation")[0]?.type === "navigate")
        byId("beside").scrollIntoView();
    placeDetail();
}

byId("table").onchange = event => showSection(data.sections[event.target.value]);
byId("pass").onchange = event => address.go(toPass(event.target.value ? Number(event.target.value) : null));
byId("measure").onchange = event => address.go({...NEW_RANKING, measure: event.target.value === "total" ? "total" : null});
byId("size").onchange = event => address.go({size: event.target.value});
byId("close").onclick = () => address.go({...CLOSE_KERNEL, closed: "yes"});
byId("all-groups").onclick = () => address.go(toGroup(null));
followSearchBox(byId("search"), {...CLOSE_KERNEL, "kernels-page": null});
for (const event of ["click", "input", "keyup"]) document.addEventListener(event, noteReader, {capture: true});
addEventListener("keyup", event => event.key === "Tab" && makeWayForReader());
addEventListener("keydown", goBack);
addEventListener("scroll", placeDetail);
redrawOnChange(address.read);

document.querySelector("main").hidden = false;
showFixedDocument("overview", data.overview);
address.follow(drawPage);
showLinkedPart();
