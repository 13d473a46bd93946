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
    if (!section.ranked) return data.filters_timers ? "No named kernel ran the chosen timers." : data.no_kernels_note;
    if (!ranking.length) return visible(`No named kernel has any ${TIME_IN_WORDS} in ${labelOf(pass.pass)}.`);
    const among = (group ? ` of ${group.group_title}` : "") + (pass ? ` that ran ${labelOf(pass.pass)}` : "");
    return visible(search ? `No kernel${among} matches \u201C${search}\u201D.` : `There is no kernel${among}.`);
}

function noteOnKernels({section, pass, group, size}, kernels, shown) {
    const which = `${counted(kernels.length, "kernel")}${group ? visible(` of ${group.group_title}`) : ""}`;
    const whose = pass ? "the pass's" : "its";
    return [
        pass ? `${which} ran it.` : `${which}; the median of all took ${amount(section.median_ns)}.`,
        shown.some(kernel => kernel.runs) ? `Each is listed once, at ${whose} ${byUnit("fastest", "least")} run.` : "",
        size === undefined ? "" : visible(`Size is ${data.counters[size].label}.`),
    ].filter(Boolean).join(" ");
}

function drawKernelMenus({section, pass, hasChildren, byTotal}) {
    const whole = data.filters_timers ? "the chosen timers" : `their whole ${TIME_IN_WORDS}`;
    fillMenu(byId("pass"), [["", whole], ...passesOf(section).map(row => [row.pass, labelOf(row.pass)])], pass?.pass ?? "");
    fillMenu(byId("measure"), [["self", "self"], ["total", "total, with its children"]], byTotal ? "total" : "self");
    byId("measure").hidden = !hasChildren;
    showSearch(byId("search"));
}

// Gives the kernel whose table is to be shown: the open one, or else the first of the list.
function drawKernels(view) {
    const measure = measureOf(view.pass, view.byTotal), ranking = rankKernels(view.section, measure);
    const kernels = findKernels(ranking, view.group, view.search);
    const columns = kernelColumns(view.section, view.pass, view.byTotal, view.size);
    const shown = kernelTable.show(columns, kernels, {firstOrder: "-time"}), picked = view.kernel ?? shown[0];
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
    if (counter !== data.by)
        return [visible(`For verdicts on growth and outliers against this size, make the page with --by ${counter}.`)];
    const rows = view.byTotal ? [] : growthRowsOf(view).filter(row => row.pass === view.pass?.pass);
    return rows.slice(0, 5).map(row => `${prefixOf(row)}Verdict of its fit, whatever the search: ${row.verdict}` +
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
