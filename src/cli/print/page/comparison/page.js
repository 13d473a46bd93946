// The page of `--html`. Each card has a function that draws it, and drawPage, at the end, calls them whenever the
// address changes.

// ---- Colours ----

// Colour says no more than a verdict does. A row's tone names a class and the variables of style.css.

const IS_EXACT = ["blocks", "instructions"].includes(data.clock);
const [SLOWER, FASTER] = IS_EXACT ? ["more counted work", "less counted work"] : byUnit(["slower", "faster"], ["costlier", "cheaper"]);
const TIME_OR_COST = byUnit("time", "cost");

const TONE_WORDS = {
    "slower": SLOWER,
    "faster": FASTER,
    "slightly-slower": `${SLOWER} by a trifle`,
    "slightly-faster": `${FASTER} by a trifle`,
    "slower-overall": `${SLOWER} in all, but not shown here`,
    "faster-overall": `${FASTER} in all, but not shown here`,
    "neutral": "no change shown",
    "new": "only in the new",
    "gone": "only in the old",
};

function toneOf(row) {
    const tone = {regression: "slower", improvement: "faster"}[row.verdict];
    if (!tone) return "neutral";
    return row.trifle ? `slightly-${tone}` : tone;
}

const hasMoved = row => toneOf(row) !== "neutral";

// The three main tones are always explained, and the others if they are in use.
function showLegend(element, inUse, colourOf) {
    element.replaceChildren();
    for (const [tone, words] of Object.entries(TONE_WORDS)) {
        if (!inUse.has(tone) && !["slower", "faster", "neutral"].includes(tone)) continue;
        const entry = addElement(element, "span");
        addElement(entry, "i").style.background = colourOf(tone);
        entry.append(words);
    }
}

// ---- Rows ----

// What the tables of timers and of kernels share. A row is as in `diff --json`, and `says` has its words.

const sideOf = (row, lackingIf, figure) => row.presence === lackingIf ? null : figure;
const oldOf = row => sideOf(row, "new", row.old_judged_ns ?? row.old_total_ns);
const newOf = row => sideOf(row, "gone", row.judged_ns ?? row.total_ns);

// "back: ", or nothing unless there are several tables or groups.
const sectionOf = row => row.says.section ?? "";

// "1.2 ms, then 1.5 ms (+25.0%; +20.1% to +30.2%)"
function figuresOf(row) {
    const change = [row.says.change, row.says.interval].filter(Boolean).join("; ");
    return `${amount(oldOf(row))}, then ${amount(newOf(row))}${change && ` (${change})`}`;
}

function tonedColumn(id, title, value, text) {
    return {id, title, value, fill: (cell, row) => addElement(cell, "span", text(row), toneOf(row))};
}

const changeColumn = tonedColumn("change", "Change", row => row.change ?? -Infinity, row => row.says.change);
const verdictColumn = {...tonedColumn("verdict", "Verdict", row => row.says.verdict, row => row.says.verdict),
                       isName: true, className: "verdict"};
const sideColumns = [timeColumn("old", "Old", oldOf), timeColumn("new", "New", newOf)];

// Counts that repeat exactly have none.
const anyInterval = rows => rows.some(row => row.says.interval);

function noteLacking(lacking, key, name) {
    lacking.push(visible(`This comparison has nothing for \u201C${key}=${name}\u201D in the address.`));
}

// Gives the choice whose name the address holds under the key. If there is none such, the page says so.
function choose(lacking, key, choices, nameOf) {
    const name = address.get(key);
    if (name === null) return undefined;
    const found = choices.find(choice => nameOf(choice) === name);
    if (found === undefined) noteLacking(lacking, key, name);
    return found;
}

// ---- The flame graph ----

// The flame graph of one table or group. A bar is as wide as the larger of its old and new self times, and
// its children. So a pass that one side lacks has a place, and children always fit under their parent.

const flame = new Flame("flame", "zoom", {
    colour: node => fillOf(node.tone),
    figure: node => node.figure,
    figureFirst: true,
    describe: node => node.describe(),
});

const fillOf = tone => `var(--${tone}-fill)`;
const sectionNameOf = whole => sectionOf(whole).replace(/: $/, "");

// ---- Nodes ----

function toneOfPath(path) {
    if (path.has_verdict) return toneOf(data.rows[path.row]);
    if (path.presence !== "both") return path.presence;
    const ofTimer = data.rows[path.row] && toneOf(data.rows[path.row]);
    return ofTimer === "slower" || ofTimer === "faster" ? `${ofTimer}-overall` : "neutral";
}

// "1.2 ms, then 1.5 ms"
function thenAndNow(path, [old, now], format) {
    if (path.presence === "both") return `${format(old)}, then ${format(now)}`;
    return format(path.presence === "new" ? now : old);
}

function verdictOnPath(path) {
    const row = data.rows[path.row];
    if (!row) return "It is not judged.";
    const limit = hasMoved(row) && !path.has_verdict ? ", but that is not shown on this path" : "";
    return `The timer's verdict: ${row.says.verdict}${limit}.`;
}

function describePath(path, hasChildren) {
    const parts = [];
    if (path.presence !== "both") parts.push(TONE_WORDS[path.presence]);
    if (path.timer === null || data.rows[path.row])
        parts.push(`self ${thenAndNow(path, path.self_ns, amount)}${path.change ? ` (${path.change})` : ""}`);
    if (hasChildren) parts.push(`total ${thenAndNow(path, path.total_ns, amount)}`);
    if (path.timer !== null) parts.push(`calls ${thenAndNow(path, path.calls, grouped)}`);
    return `${parts.join("; ")}. ${verdictOnPath(path)}`;
}

function figureOfPath(path) {
    if (path.presence !== "both") return path.presence;
    return path.has_verdict ? path.change ?? "" : "";
}

function nodeOfPath(path) {
    const node = {id: path.timer ?? "", label: path.label, total: Math.max(...path.self_ns), children: [],
                  tone: toneOfPath(path), figure: figureOfPath(path)};
    node.describe = () => describePath(path, node.children.length > 0);
    return node;
}

function nodeOfWhole(whole) {
    const {name, change, verdict} = whole.says, tone = toneOf(whole);
    return {label: name, total: 0, children: [], tone, figure: tone === "neutral" ? "" : change,
            describe: () => `${figuresOf(whole)}. Verdict: ${verdict}.`};
}

// So that no coloured bar is too thin to see. Together they may take a tenth of the width.
function widenMarked(nodes) {
    const marked = nodes.filter(node => node.tone !== "neutral");
    const least = nodes.reduce((sum, node) => sum + node.total, 0) * Math.min(0.008, 0.1 / marked.length);
    const thin = marked.filter(node => node.total < least);
    for (const node of thin) node.total = least;
    return thin.length > 0;
}

// A path comes after its parent.
const growTree = remembered(whole => {
    const {paths, flat} = data.trees[data.tables.indexOf(whole)];
    const root = nodeOfWhole(whole), nodes = paths.map(nodeOfPath), isWidened = widenMarked(nodes);
    nodes.forEach((node, i) => {
        node.parent = nodes[paths[i].parent] ?? root;
        node.parent.children.push(node);
    });
    for (const node of [...nodes].reverse()) node.parent.total += node.total;
    // A bar's width takes in its children, and its change does not.
    for (const [i, node] of nodes.entries())
        if (paths[i].has_verdict && node.figure && node.children.length) node.figure = `self ${node.figure}`;
    return {root, flat, isWidened, tones: new Set([root, ...nodes].map(node => node.tone))};
});

// ---- The card ----

function drawTree(lacking) {
    byId("flame-card").hidden = !data.tables.length;
    if (!data.tables.length) return;
    if (data.tables.length > 1 && address.get("section") === null) address.spellOut({section: sectionNameOf(data.tables[0])});
    const whole = choose(lacking, "section", data.tables, sectionNameOf) ?? data.tables[0], tree = growTree(whole);
    byId("section").value = data.tables.indexOf(whole);
    const lostZoom = flame.show(tree.root);
    if (lostZoom !== undefined) noteLacking(lacking, "zoom", lostZoom);
    showLegend(byId("flame-legend"), tree.tones, fillOf);
    showLines(byId("flame-notes"), [
        `Colour is the verdict on a pass's self ${TIME_OR_COST}. Width is the larger of old and new.`,
        tree.isWidened ? "Thin coloured bars are widened." : "",
        tree.flat ? "Some records do not say how their timers nest, so all stand side by side." : "",
    ].filter(Boolean).join(" "));
}

function setUpTree() {
    const menu = byId("section");
    fillMenu(menu, data.tables.map((whole, i) => [i, `${sectionNameOf(whole) || "(unnamed)"} (${whole.says.verdict})`]), 0, "");
    menu.hidden = !data.tables[0]?.says.section;
    menu.onchange = () => address.go({section: sectionNameOf(data.tables[menu.value]), zoom: null});
}

// ---- Kernels ----

// Every kernel, compared or not, in a table; and the same kernels in a plot of new against old.

const KERNELS_A_PAGE = 15;
const kernelTable = new Table("kernels", {pageSize: KERNELS_A_PAGE});
const plot = new Plot(byId("plot"), {
    onPick: row => address.go(toPlaceOf(row)),
    onHover: dot => tellOfKernel(dot?.item),
    xText: axisAmount,
});

// What decides the verdict comes first, and what could not be compared next.
const allKernels = [...data.unmatched.filter(hasMoved), ...data.kernels.filter(hasMoved),
                    ...data.unmatched.filter(row => !hasMoved(row)), ...data.uneven, ...data.kernels.filter(row => !hasMoved(row))];

const tagsOf = row => row.says.tags ?? "";
const aroundOf = row => row.outer === null ? "" : ` in ${row.outer}`;

// The address holds a kernel's title. The few that share one are numbered.
function nameKernels() {
    const turns = new Map();
    for (const row of allKernels) {
        row.title = sectionOf(row) + row.says.name + tagsOf(row) + aroundOf(row);
        const turn = (turns.get(row.title) ?? 0) + 1;
        turns.set(row.title, turn);
        row.id = turn > 1 ? `${row.title} (${turn})` : row.title;
    }
}

function countBy(rows, keyOf) {
    const groups = new Map();
    for (const row of rows) {
        const key = keyOf(row);
        if (key === undefined) continue;
        if (!groups.has(key)) groups.set(key, {key, first: row, count: 0});
        groups.get(key).count++;
    }
    return groups;
}

// ---- Which kernels are listed ----

// Each table or group has passes of its own. Unaccounted time has no id.
const passKeyOf = row => sectionOf(row) + (row.timer ?? "(unaccounted)");
const passOf = row => row.says.mostly_in === undefined ? undefined : passKeyOf(row);
const verdictOf = row => row.says.verdict;
const passes = countBy(allKernels, passOf), verdicts = countBy(allKernels, verdictOf);

const NEW_LIST = {"kernels-page": null, "kernel": null};

const findKernels = remembered((verdict, pass, search) => {
    const matches = matcherFor(search);
    return allKernels.filter(row => (!verdict || verdictOf(row) === verdict.key) && (!pass || passOf(row) === pass.key) &&
        (!search || matches(row.kernel, row.title)));
});

function listKernels(lacking) {
    const chosen = (key, groups) => choose(lacking, key, [...groups.values()], group => group.key);
    const verdict = chosen("show", verdicts), pass = chosen("mostly", passes);
    byId("show").value = verdict?.key ?? "";
    byId("mostly").value = pass?.key ?? "";
    return findKernels(verdict, pass, showSearch(byId("search")).trim());
}

// ---- The table ----

const toKernel = row => ({"kernel": row.id, "passes-sort": null});

// `list` tells this link from the other to the same kernel. The kernel's passes may come to lie under the pointer.
function addKernelName(cell, row, list) {
    addElement(cell, "span", sectionOf(row), "aside");
    const link = addLink(cell, `${list} kernel ${row.id}`, toKernel(row), dropSecondClick);
    link.className = "main";
    addShortened(link, row.says.name);
    link.append(visible(tagsOf(row)));
    addElement(cell, "span", aroundOf(row), "aside");
}

const intervalColumn = {id: "interval", title: "95% interval", text: row => row.says.interval};
const kernelColumns = [
    nameColumn("name", "Kernel", row => row.title, (cell, row) => addKernelName(cell, row, "kernels")),
    changeColumn,
    verdictColumn,
    ...anyInterval(allKernels) ? [intervalColumn] : [],
    ...sideColumns,
    nameColumn("pass", "Mostly in", row => row.says.mostly_in ?? ""),
];

function noteOnKernels(kernels, shown) {
    if (!allKernels.length) return "The logs have no named kernel to compare.";
    if (!kernels.length) return "No kernel matches the search and the menus.";
    return [
        shown.some(row => row.unfinished_runs || row.old_unfinished_runs) ?
            "The figure of an unfinished kernel is a mean over its runs, and one that died counts as far as it got." : "",
        shown.some(row => data.uneven.includes(row)) ?
            "A kernel whose runs are unlike is not compared. Its figure is a mean over the runs that have it." : "",
    ].join("\n");
}

// ---- The plot ----

const isPlotted = row => row.change !== null;

// `look` changes with the window.
const drawDots = remembered((kernels, look) => {
    const dots = kernels.filter(row => look && isPlotted(row))
        .map(row => ({x: oldOf(row), y: newOf(row), item: row, colour: hasMoved(row) ? `--${toneOf(row)}` : null}));
    plot.show(dots.reverse(), 1); // what matters most is drawn last
    showLegend(byId("plot-legend"), new Set(dots.map(dot => toneOf(dot.item))), tone => `var(--${tone})`);
    byId("plot-legend").hidden = byId("plot-readout").hidden = !dots.length;
    showLines(byId("plot-notes"), noteOnPlot(kernels.length, dots.length));
});

function noteOnPlot(listed, plotted) {
    if (!plotted) return "No listed kernel has figures to compare, so there is nothing to plot.";
    return `The dashed line is no change; above it is ${SLOWER}.` +
        (plotted < listed ? ` Only in the table: ${counted(listed - plotted, "kernel")} with no figures to compare.` : "");
}

let pickedKernel;

const summaryOf = row => `${isPlotted(row) ? figuresOf(row) + ": " : ""}${row.says.verdict}.`;

function tellOfKernel(pointedAt) {
    const row = pointedAt ?? pickedKernel;
    byId("plot-readout").textContent = row ? visible(`${row.title}: ${summaryOf(row)}`) : "Click a dot to open its kernel.";
}

function toPlaceOf(row) {
    const place = sortRows(kernelColumns, listKernels([]), address.get("kernels-sort")).indexOf(row);
    const page = Math.floor(place / KERNELS_A_PAGE) + 1;
    return {...toKernel(row), "kernels-page": page > 1 ? page : null};
}

// ---- The cards ----

function drawKernels(lacking) {
    const kernels = listKernels(lacking);
    const shown = kernelTable.show(kernelColumns, kernels, {isPicked: row => row === pickedKernel});
    showLines(byId("kernels-notes"), noteOnKernels(kernels, shown));
    drawDots(kernels, `${innerWidth} ${matchMedia("(prefers-color-scheme: dark)").matches}`);
    plot.mark(pickedKernel);
    tellOfKernel();
}

function setUpKernels() {
    nameKernels();
    const entries = (groups, textOf) => [...groups.values()].map(group => [group.key, `${textOf(group)}: ${grouped(group.count)}`]);
    fillMenu(byId("show"), [["", `all: ${grouped(allKernels.length)}`], ...entries(verdicts, group => group.key)], "");
    fillMenu(byId("mostly"), [["", "mostly in any pass"], ...entries(passes, ({first}) => sectionOf(first) + first.says.mostly_in)], "");
    byId("show").onchange = event => address.go({...NEW_LIST, show: event.target.value || null});
    byId("mostly").onchange = event => address.go({...NEW_LIST, mostly: event.target.value || null});
    followSearchBox(byId("search"), NEW_LIST);
}

// ---- Timers ----

// The wholes and the timers, in the command's order, each with its interval drawn against the threshold.

const timerTable = new Table("timers", {pageSize: 40});
const timerRows = [...data.true_totals, ...data.tables, ...data.rows];

// ---- Intervals. The axis is logarithmic, so that half and double lie as far from the middle. ----

const logOf = change => Math.log1p(Math.max(change, -1));
const hasInterval = range => range.low !== null && range.low !== range.high;

// The top of an interval from two noisy runs may be too large for a number.
const endsOf = range => hasInterval(range) ? [range.low, range.high ?? Infinity] : [range.change, range.change];

// It takes in the threshold, the rows that moved and most others. One wild row must not squeeze the rest.
function reachOfAxis() {
    const reachOf = row => Math.max(...endsOf(row).map(end => Math.abs(logOf(end))));
    const measured = timerRows.filter(row => row.change !== null);
    const reaches = Float64Array.from(measured, reachOf).sort();
    const wanted = measured.filter(row => ["slower", "faster"].includes(toneOf(row)))
        .reduce((most, row) => Math.max(most, reachOf(row)), reaches[Math.floor(0.75 * reaches.length)] ?? 0);
    const least = Math.max(wanted, 2 * logOf(data.threshold));
    return logOf([0.02, 0.05, 0.1, 0.25, 0.5, 1, 1.5, 3].find(change => logOf(change) >= least) ?? 9);
}

const REACH = reachOfAxis();
const placeOf = change => 50 + 50 * Math.min(Math.max(logOf(change) / REACH, -1), 1);

function addStretch(track, className, [low, high]) {
    const stretch = addElement(track, "i", "", className);
    stretch.style.left = `${placeOf(low)}%`;
    if (low < high) stretch.style.width = `${placeOf(high) - placeOf(low)}%`;
}

function drawInterval(cell, row) {
    const track = addElement(cell, "div", "", `track ${toneOf(row)}`);
    addElement(cell, "span", row.says.interval);
    addStretch(track, "band", [-data.threshold, data.threshold]);
    addStretch(track, "zero", [0, 0]);
    if (row.change === null) return;
    const [low, high] = endsOf(row);
    addStretch(track, "range", [low, high]);
    if (logOf(low) < -REACH) addElement(track, "i", "", "beyond low");
    if (logOf(high) > REACH) addElement(track, "i", "", "beyond high");
    if (Math.abs(logOf(row.change)) <= REACH) addStretch(track, "point", [row.change, row.change]);
}

function drawAxis(heading) {
    heading.className = "interval";
    const axis = addElement(heading, "div", "", "axis");
    const percentAt = end => Number((100 * Math.expm1(end)).toFixed(1));
    for (const label of [`${percentAt(-REACH)}%`, `+${percentAt(REACH)}%`]) addElement(axis, "span", label);
}

// ---- The table ----

const toPass = row => ({...whereTable.reset, ...functionTable.reset, pass: row && passKeyOf(row), kernel: null});

// `list` tells this link from the other to the same pass. A whole is no pass.
function addTimerName(cell, row, list) {
    addElement(cell, "span", sectionOf(row), "aside");
    const label = visible(row.says.name);
    if (row.timer === undefined) {
        cell.append(label);
        return;
    }
    const link = addLink(cell, `${list} timer ${passKeyOf(row)}`, toPass(row), () => reveal(byId("where-card")));
    link.className = "main";
    link.append(label);
    if (row.too_short) cell.append(" ~");
}

const barColumn = {id: "bar", title: anyInterval(timerRows) ? "95% interval" : "", className: "interval", fill: drawInterval};

const timerColumns = [
    nameColumn("name", "Timer", row => sectionOf(row) + row.says.name, (cell, row) => addTimerName(cell, row, "timers")),
    changeColumn,
    verdictColumn,
    barColumn,
    ...sideColumns,
];

function drawTimers(pass) {
    byId("timers-card").hidden = !timerRows.length;
    byId("timers-hint").textContent = `Self ${TIME_OR_COST} a run. Click one to see it kernel by kernel` +
        `${data.hotspots ? ", and its functions" : ""}.`;
    const shown = timerTable.show(timerColumns, timerRows, {isPicked: row => row === pass});
    drawAxis(byId("timers").tHead.rows[0].cells[timerColumns.indexOf(barColumn)]);
    timerTable.fit();
    const threshold = Number((100 * data.threshold).toPrecision(6));
    showLines(byId("timers-notes"),
              `A dot is the change${anyInterval(timerRows) ? ", and a bar its 95% interval" : ""}, on a logarithmic axis. ` +
                  `The shaded band is within the threshold of ${threshold}%.`,
              shown.some(row => row.says.verdict === "unproven") ? "Unproven: the interval is too wide to rule a change out." : "",
              shown.some(row => row.too_short) ? data.says.too_short : "");
}

// ---- Where: a pass kernel by kernel, and a kernel pass by pass ----

// Both are lists of cells. A cell is one pass in one kernel, and breakdown.h says what its proof means.

const whereTable = new Table("where", {pageSize: 10});
const passTable = new Table("passes");
const MAY_BE_NOISE = 0, HAS_VERDICT = 2;

// Those of the pass at this place among the rows. With a kernel's place, only that one's.
function cellsOf(place, onlyKernel) {
    const numbers = data.breakdown.passes[place].cells, cells = [];
    for (let i = 0; i < numbers.length; i += 4) {
        if (onlyKernel !== undefined && numbers[i] !== onlyKernel) continue;
        const [kernel, old, now, proof] = numbers.slice(i, i + 4);
        cells.push({pass: data.rows[place], kernel: data.kernels[kernel], old, now, growth: now - old, proof});
    }
    return cells;
}

// What got faster lists its gains first, and all else its growth.
const orderFor = row => row.verdict === "improvement" ? "growth" : "-growth";
const cellsOfPass = remembered(pass => sortRows(cellColumns, cellsOf(data.rows.indexOf(pass)), orderFor(pass)));

const cellsOfKernel = remembered(kernel => {
    const place = data.kernels.indexOf(kernel);
    return sortRows(cellColumns, data.rows.flatMap((pass, i) => cellsOf(i, place)), orderFor(kernel));
});

const mayBeNoise = cell => cell.proof === MAY_BE_NOISE && cell.growth !== 0;
const signOf = cell => ["-", "", "+"][Math.sign(cell.growth) + 1];
const changeOf = cell => cell.old && cell.now ? cell.growth / cell.old : null;

function toneOfCell(cell) {
    if (cell.proof === HAS_VERDICT) return cell.growth > 0 ? "slower" : "faster";
    return mayBeNoise(cell) ? "aside" : "neutral";
}

function growthInWords(cell) {
    return (mayBeNoise(cell) ? "~ " : "") + signOf(cell) + cellAmount(Math.abs(cell.growth));
}

const changeInWords = cell => changeOf(cell) === null ? "" : `${signOf(cell)}${Math.abs(100 * changeOf(cell)).toFixed(1)}%`;

function cellColumn(id, title, value, text) {
    return {id, title, value, fill: (parent, cell) => addElement(parent, "span", text(cell), toneOfCell(cell))};
}

const cellColumns = [
    cellColumn("growth", "Growth", cell => cell.growth, growthInWords),
    cellColumn("change", "Change", cell => changeOf(cell) ?? -Infinity, changeInWords),
    timeColumn("old", "Old", cell => sideOf(cell.pass, "new", cell.old)),
    timeColumn("new", "New", cell => sideOf(cell.pass, "gone", cell.now)),
];
const whereColumns = [
    ...cellColumns,
    nameColumn("name", "Kernel", cell => cell.kernel.title, (parent, cell) => addKernelName(parent, cell.kernel, "where")),
];
const passColumns = [
    nameColumn("name", "Timer", cell => cell.pass.says.name, (parent, cell) => addTimerName(parent, cell.pass, "passes")),
    ...cellColumns,
];

const noteOnNoise = cells => cells.some(mayBeNoise) ? "~ before a figure: it may be only noise." : "";

function drawWhere(pass) {
    byId("where-card").hidden = !pass;
    if (!pass) return;
    const cells = cellsOfPass(pass);
    byId("where-heading").textContent = visible(`${sectionOf(pass)}${pass.says.name}, kernel by kernel`);
    showLines(byId("where-summary"), `In all: ${summaryOf(pass)}`, data.breakdown.passes[data.rows.indexOf(pass)].notes);
    const shown = whereTable.show(whereColumns, cells, {isPicked: cell => cell.kernel === pickedKernel, firstOrder: orderFor(pass)});
    showLines(byId("where-notes"), cells.length ? noteOnNoise(shown) : `No compared kernel has any ${TIME_OR_COST} in it.`);
}

const scrollDetailToTop = remembered(() => byId("detail-body").scrollTo(0, 0));

function drawDetail(kernel, pass) {
    byId("detail").hidden = !kernel;
    if (!kernel) return;
    const cells = cellsOfKernel(kernel), place = data.kernels.indexOf(kernel);
    byId("kernel-name").replaceChildren(visible(sectionOf(kernel)));
    addShortened(byId("kernel-name"), kernel.says.name);
    byId("kernel-name").append(visible(tagsOf(kernel) + aroundOf(kernel)));
    showLines(byId("kernel-summary"), `In all: ${summaryOf(kernel)}`);
    passTable.show(passColumns, cells, {isPicked: cell => cell.pass === pass, firstOrder: orderFor(kernel)});
    showLines(byId("passes-notes"), place < 0 ? "It is not compared, and so neither are its passes." : `Self ${TIME_OR_COST} a run.`,
              noteOnNoise(cells), cells.some(cell => cell.pass.too_short) ? data.says.too_short : "",
              place >= data.breakdown.whole_kernels ? data.breakdown.left_out : "");
    scrollDetailToTop(kernel);
}

// ---- The functions of one timer: the chosen one, or else the first. Only a clear change is coloured. ----

const functionTable = new Table("functions", {pageSize: 10});
const functionsOf = new Map(data.hotspots?.map((functions, i) => [data.rows[i], functions]));
const growthOf = row => row.self_ns - row.old_self_ns;

function addGrowth(cell, row) {
    const tone = growthOf(row) > 0 ? "slower" : "faster";
    addElement(cell, "span", row.growth, row.clear ? tone : "neutral");
    if (!row.clear && growthOf(row)) cell.prepend("~ ");
}

const functionColumns = [
    functionColumn,
    {id: "growth", title: "Growth", value: growthOf, fill: addGrowth},
    timeColumn("old", "Old", row => row.old_self_ns),
    timeColumn("new", "New", row => row.self_ns),
    ...byUnit([countColumn("old-samples", "Old samples", row => row.old_samples),
               countColumn("samples", "New samples", row => row.samples)], []),
    lineColumn,
];

function drawFunctions(timer) {
    byId("functions-card").hidden = !functionsOf.has(timer);
    if (!functionsOf.has(timer)) return;
    const {rows, notes, left_out: leftOut} = functionsOf.get(timer);
    byId("functions-heading").textContent = visible(`Functions in ${sectionOf(timer)}${timer.says.name}`);
    const shown = functionTable.show(functionColumns, rows, {firstOrder: "-growth"});
    showLines(byId("functions-notes"), rows.length ? "" : `No ${byUnit("sample", "count")} fell in it.`, notes,
              shown.some(row => !row.clear && growthOf(row)) ? "~ may be only noise." : "",
              leftOut ? `Not listed: ${counted(leftOut, "function")} that moved less.` : "");
}

// ---- What was measured of whole runs. The command has put the figures into words, as their units differ. ----

const runTable = new Table("runs", {pageSize: 10});
const runRows = [...data.outside, ...data.counters];
const wordsColumn = (id, title) => ({id, title, text: row => row.says[id]});
const runColumns = [
    nameColumn("name", "Measure or counter", row => sectionOf(row) + row.says.name),
    changeColumn,
    verdictColumn,
    wordsColumn("interval", "95% interval"),
    wordsColumn("old", "Old"),
    wordsColumn("new", "New"),
    {title: "Judged", text: row => row.judged ? "yes" : "no"},
];

function drawRuns() {
    byId("runs-card").hidden = !runRows.length;
    runTable.show(runColumns, runRows, {});
}

// ---- The page ----

// Draws the page from the address. That holds names, so that a link outlives a rebuild of the page:
//
//     section, zoom           the flame graph's table or group, and its bar
//     pass                    the timer whose kernels and functions are listed
//     show, mostly, search    which of all kernels are listed: by verdict, by the pass to blame, and by name
//     kernel                  the open one

function showVerdict() {
    const conclusion = data.says.conclusion.trimEnd();
    document.title = `tickslot: ${conclusion}`;
    if (data.filters) byId("subject").append(visible(`, filtered by${data.filters}`));
    byId("conclusion").textContent = conclusion;
    byId("conclusion").className = byId("verdict").className = toneOf(data);
    for (const side of ["old", "new"]) byId(side).textContent = visible(data.says[side]);
    showLines(byId("advice"), data.says.advice);
    showLines(byId("warnings"), data.says.warnings);
    showLines(byId("notes"), data.says.notes);
}

// With no pass asked for, the first is shown if it has moved. The rows that moved come first.
function drawPage() {
    const lacking = [];
    document.documentElement.style.setProperty("--covered", `${byId("conclusion").offsetHeight + 6}px`);
    drawTree(lacking);
    const chosen = choose(lacking, "pass", data.rows, passKeyOf), first = address.get("pass") === null ? data.rows[0] : undefined;
    const pass = chosen ?? (first && hasMoved(first) ? first : undefined);
    pickedKernel = choose(lacking, "kernel", allKernels, row => row.id);
    drawTimers(pass);
    drawWhere(pass);
    drawFunctions(chosen ?? first);
    drawRuns();
    drawKernels(lacking);
    drawDetail(pickedKernel, chosen);
    showLacking(lacking.join("\n"));
}

// Escape takes back the first of these that the address has.
function goBack(event) {
    if (event.key !== "Escape") return;
    event.preventDefault(); // a search box would also empty itself
    const key = ["kernel", "search", "mostly", "show", "pass", "zoom"].find(each => address.get(each) !== null);
    if (key === "kernel" || key === "zoom") address.go({[key]: null});
    else if (key === "pass") address.go(toPass(null));
    else if (key) address.go({...NEW_LIST, [key]: null});
}

// A link to a pass opens at its kernels. One to a kernel alone opens at the list, on the kernel's page. A reload
// keeps the reader's place.
function showLinkedPart() {
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate" || !byId("lacking").hidden) return;
    if (address.get("pass") !== null) {
        byId("where-card").scrollIntoView();
    } else if (pickedKernel) {
        address.spellOut({...toPlaceOf(pickedKernel), "passes-sort": address.get("passes-sort")});
        address.read();
        byId("kernels-card").scrollIntoView();
    }
}

showVerdict();
setUpTree();
setUpKernels();
byId("close").onclick = () => address.go({kernel: null});
addEventListener("keydown", goBack);
redrawOnChange(address.read);

document.querySelector("main").hidden = false;
showFixedDocument("costs", data.moved_costs);
address.follow(drawPage);
showLinkedPart();
