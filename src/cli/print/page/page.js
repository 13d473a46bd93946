// Ties the views to the figures, which html.c writes. In a kernel or a section, `nodes` holds
// path, calls and self time in threes, parents first, and `counts` holds counter and value in twos.
// A kernel may also have `too_short`, the paths to mark, and `totals`, one for each node, where its
// log did not say how the timers nest. `data.paths` holds each path's parent and timer in twos.

const data = JSON.parse(byId("data").textContent);
const UNACCOUNTED = -1, WHOLE = -2; // in place of a timer
const chosen = {section: null, timer: WHOLE, kernel: null};

// ---- Figures ----

const parentOf = path => data.paths[2 * path];
const timerOf = path => data.paths[2 * path + 1];
const labelOf = timer => timer === UNACCOUNTED ? "(unaccounted)" : data.timers[timer].label;
const titleOf = kernel => (kernel.title ?? kernel.name) +
    (kernel.outer === undefined ? "" : ` in ${kernel.outer}`) +
    (kernel.unfinished ? " (unfinished)" : "") +
    (kernel.threads ? ` (${kernel.threads} threads, ${amount(kernel.elapsed)} elapsed)` : "");

function timeIn({nodes, wall}, timer) {
    if (timer === WHOLE) return wall;
    let time = 0;
    for (let i = 0; i < nodes.length; i += 3)
        if (timerOf(nodes[i]) === timer) time += nodes[i + 2];
    return time;
}

function countIn({counts}, counter) {
    for (let i = 0; i < counts.length; i += 2)
        if (counts[i] === counter) return counts[i + 1];
    return 0;
}

const selfTimes = new Float64Array(data.timers.length);

function slowestPass({nodes, wall}) {
    let rest = wall, slowest = UNACCOUNTED, most = 0;
    for (let i = 0; i < nodes.length; i += 3) {
        const timer = timerOf(nodes[i]);
        rest -= nodes[i + 2];
        selfTimes[timer] += nodes[i + 2];
        if (selfTimes[timer] > most) [slowest, most] = [timer, selfTimes[timer]];
    }
    for (let i = 0; i < nodes.length; i += 3) selfTimes[timerOf(nodes[i])] = 0;
    return labelOf(rest > most ? UNACCOUNTED : slowest);
}

// Under --timer, a branch stays if a chosen timer is at, above or below it.
function buildTree({nodes, totals, too_short = []}, wall, label) {
    const root = {label, total: 0, self: 0, children: []}, byPath = new Map();
    const marked = new Set(too_short);
    for (let i = 0; i < nodes.length; i += 3) {
        const [path, calls, self] = nodes.slice(i, i + 3), parent = byPath.get(parentOf(path)) ?? root;
        byPath.set(path, {label: labelOf(timerOf(path)), calls, self, total: self, parent,
                          children: [], flatTotal: totals?.[i / 3], tooShort: marked.has(path),
                          wanted: parent.wanted || data.timers[timerOf(path)].chosen});
    }
    for (const node of [...byPath.values()].reverse()) {
        if (!node.wanted && !node.children.length) continue;
        node.parent.total += node.total;
        node.parent.children.push(node);
    }
    for (const node of [root, ...byPath.values()]) node.children.sort((a, b) => b.total - a.total);
    if (data.timers.every(timer => timer.chosen)) {
        const rest = Math.max(wall - root.total, 0);
        root.children.push({label: labelOf(UNACCOUNTED), unaccounted: true, total: rest, self: rest,
                            parent: root, children: []});
        root.total += rest;
    }
    return root;
}

function rowsOf(root) {
    const rows = [];
    for (const waiting = [{...root, depth: -1}]; waiting.length;) {
        const row = waiting.pop();
        rows.push(row);
        for (const child of [...row.children].reverse()) waiting.push({...child, depth: row.depth + 1});
    }
    return rows.slice(1);
}

function countsAsText({counts}) {
    const parts = [];
    for (let i = 0; i < counts.length; i += 2) {
        const {label, fault} = data.counters[counts[i]];
        parts.push(`${fault ? "Fault, " : ""}${visible(label)}: ${grouped(counts[i + 1])}`);
    }
    return parts.join(" \u00B7 ");
}

// ---- Views ----

const timerTable = new Table(byId("timers"), {
    onPick: row => chooseTimer(row.index === chosen.timer ? WHOLE : row.index),
    isPicked: row => row.index === chosen.timer,
});

const kernelTable = new Table(byId("kernels"), {
    pageSize: 12,
    onPick: revealKernel,
    isPicked: kernel => kernel === chosen.kernel,
    onDraw(first, shown, all) {
        byId("range").textContent =
            all ? `${grouped(first + 1)} to ${grouped(first + shown)} of ${grouped(all)}` : "none";
        byId("previous").disabled = !first;
        byId("next").disabled = first + shown >= all;
    },
});

const plot = new Plot(byId("plot"), {onPick: revealKernel, onHover: describePlot});

function plotNote(dot) {
    if (dot) return `${visible(titleOf(dot.item))}: ${amount(dot.y)} at size ${grouped(dot.x)}`;
    if (!byId("x").value) return "The log has no counter to serve as a size. ADD_COUNTER gives a kernel one.";
    const missing = kernelTable.rows.length - plot.dots.length;
    return "The dashed line is linear growth. Click a dot for its kernel." +
        (missing ? ` Not shown: ${grouped(missing)} with no size or ${byUnit("time", "cost")}.` : "");
}

function describePlot(dot) {
    byId("plot-note").textContent = plotNote(dot);
}

function drawPlot() {
    const counter = byId("x").value ? Number(byId("x").value) : -1;
    plot.show(kernelTable.rows
        .map(item => ({x: countIn(item, counter), y: timeIn(item, chosen.timer), item}))
        .filter(dot => dot.x > 0 && dot.y > 0));
    plot.mark(chosen.kernel);
    describePlot();
}

function drawKernels(sortBy) {
    const wanted = byId("search").value.toLowerCase(), size = byId("x").selectedOptions[0];
    kernelTable.show([
        timeColumn(byUnit("Time", "Cost"), kernel => kernel.wall),
        chosen.timer === WHOLE ? nameColumn(byUnit("Slowest pass", "Costliest pass"), slowestPass)
                               : timeColumn("This timer", kernel => timeIn(kernel, chosen.timer)),
        countColumn("Size", kernel => size ? countIn(kernel, Number(size.value)) : 0),
        countColumn("Place", kernel => kernel.place),
        nameColumn("Kernel", titleOf),
    ].filter(column => size || column.title !== "Size"),
    chosen.section.named.filter(kernel => titleOf(kernel).toLowerCase().includes(wanted)), sortBy);
    drawPlot();
}

function drawTimers(section) {
    timerTable.show([
        timeColumn("Self", row => row.self_ns),
        {title: "Self %", value: row => row.self_ns, text: row => percent(row.self_ns, section.wall_ns)},
        timeColumn("Total", row => row.total_ns),
        countColumn("Calls", row => row.calls),
        timeColumn("Median", row => row.median_ns),
        timeColumn("95th", row => row.p95_ns),
        timeColumn("Worst", row => row.worst_ns),
        nameColumn("Timer", row => row.label + (row.too_short ? " ~" : "")),
        nameColumn("Worst kernel", row => row.worstTitle),
    ], section.timers.map((row, i) =>
        ({...row, index: section.timer_indexes[i], worstTitle: section.worst_titles[i]})), 0);
}

function drawDetail(kernel) {
    const root = buildTree(kernel, kernel.wall, kernel.title ?? kernel.name);
    byId("kernel-name").textContent = `${visible(titleOf(kernel))}: ${amount(kernel.wall)}`;
    byId("kernel-origin").textContent = `kernel ${grouped(kernel.place)} of process ${kernel.pid}`;
    byId("kernel-counts").textContent = countsAsText(kernel);
    drawFlame(byId("kernel-flame"), root);
    new Table(byId("kernel-table")).show([
        {title: "Total", text: row => amount(row.flatTotal ?? row.total)},
        {title: "Self", text: row => amount(row.self)},
        {title: "Self %", text: row => percent(row.self, kernel.wall)},
        {title: "Calls", text: row => row.unaccounted ? "" : grouped(row.calls)},
        {title: "Timer", isName: true,
         text: row => "    ".repeat(Math.min(row.depth, 32)) + row.label + (row.tooShort ? " ~" : "")},
    ], rowsOf(root));
}

// ---- Choices ----

function chooseKernel(kernel) {
    chosen.kernel = kernel;
    byId("detail").hidden = !kernel;
    if (!kernel) return;
    drawDetail(kernel);
    kernelTable.draw();
    plot.mark(kernel);
}

function revealKernel(kernel) {
    chooseKernel(kernel);
    byId("kernel-flame").scrollIntoView({block: "nearest"});
}

function chooseTimer(timer) {
    chosen.timer = byId("y").value = timer;
    timerTable.draw();
    drawKernels(timer === WHOLE ? 0 : 1);
}

function fillMenu(menu, entries) {
    menu.replaceChildren();
    for (const [value, text] of entries) addElement(menu, "option", text).value = value;
}

function chooseSection(section) {
    chosen.section = section;
    byId("summary").textContent = `${amount(section.wall_ns)}${section.by_clock} summed over ` +
        `${counted(section.kernels, "kernel")} in ${counted(section.processes, "process", "processes")}` +
        (section.runs > 1 ? ` and ${counted(section.runs, "run")}` : "") +
        (section.unfinished ? `, ${grouped(section.unfinished)} unfinished` : "") +
        (section.apart ? ". These spawned others, and waited this long for them." : "");
    byId("notes").textContent = section.notes;
    byId("counts").textContent = countsAsText(section);
    drawFlame(byId("flame"), buildTree(section, section.wall_ns, "All"));
    drawTimers(section);

    const sizes = section.counts.filter((counter, i) => i % 2 === 0 && !data.counters[counter].fault);
    fillMenu(byId("x"), sizes.map(counter => [counter, data.counters[counter].label]));
    if (sizes.includes(data.by)) byId("x").value = data.by;
    fillMenu(byId("y"), [[WHOLE, byUnit("Kernel time", `Kernel cost in ${data.unit}`)], ...section.timer_indexes.map(i => [i, labelOf(i)])]);
    chooseTimer(WHOLE);
    chooseKernel(kernelTable.rows[0]);
}

document.title = `tickslot: where compile ${byUnit("time", "cost")} goes`;
byId("measure").textContent = byUnit("time", "cost");
fillMenu(byId("section"), data.sections.map((section, i) =>
    [i, (section.apart ? "Spawners, table " : "Table ") + (section.table ?? "(unnamed)") +
        (section.group === undefined ? "" : `, group ${section.group}`)]));
byId("section").hidden = data.sections.length < 2;
byId("section").onchange = event => chooseSection(data.sections[event.target.value]);
byId("y").onchange = event => chooseTimer(Number(event.target.value));
byId("x").onchange = byId("search").oninput = () => drawKernels();
byId("previous").onclick = () => kernelTable.turn(-1);
byId("next").onclick = () => kernelTable.turn(1);
addEventListener("resize", drawPlot);
matchMedia("(prefers-color-scheme: dark)").onchange = drawPlot;

document.querySelector("main").hidden = false;
const longest = data.sections.reduce((a, b) => !b.apart && b.wall_ns > a.wall_ns ? b : a);
byId("section").value = data.sections.indexOf(longest);
chooseSection(longest);
