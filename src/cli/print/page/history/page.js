// The page of `tickslot history`. Its data has `builds` and `charts` as in the command's JSON, and the words of each
// comparison as lines and tables. The address has `build`, without which the drift is shown, and `show`.

const builds = data.builds.map((build, index) => ({...build, index}));
for (const {build, says} of data.comparisons) builds[build].says = says;

const pickedBuild = () => builds.find(each => each.build === address.get("build"));

function revealComparison() {
    byId("comparison-card").scrollIntoView({block: "nearest"});
}

function addBuildLink(parent, key, build, text) {
    const link = addLink(parent, key, {build: build?.build ?? null});
    link.textContent = visible(text);
    link.addEventListener("click", revealComparison);
    return link;
}

// ---- Charts ----

const CHART_MARGIN = 9, STEP_REACH = 14;

const across = (canvas, index) => CHART_MARGIN + (canvas.clientWidth - 2 * CHART_MARGIN) * index / (builds.length - 1);

function up(canvas, chart, figure) {
    const share = (figure - chart.low_ns) / (chart.top_ns - chart.low_ns || 1);
    return canvas.clientHeight - CHART_MARGIN - share * (canvas.clientHeight - 2 * CHART_MARGIN);
}

// A step that is near, or else the nearest build.
function buildAt(canvas, chart, x) {
    const distance = index => Math.abs(across(canvas, index) - x);
    const nearest = indexes => indexes.reduce((a, b) => distance(b) < distance(a) ? b : a);
    const steps = [...chart.regressions, ...chart.improvements].filter(index => distance(index) <= STEP_REACH);
    return builds[nearest(steps.length ? steps : [...builds.keys()])];
}

// The line breaks where a build has no figure. Its round caps make a dot of a figure that stands alone.
function drawLine(pen, place, figures) {
    pen.beginPath();
    figures.forEach((figure, index) => {
        if (figure === null) return;
        if ((figures[index - 1] ?? null) === null) pen.moveTo(...place(index));
        const [x, y] = place(index);
        pen.lineTo(x + 0.01, y);
    });
    pen.stroke();
}

function drawArrows(pen, places, tip, colour) {
    pen.beginPath();
    for (const [x, y] of places) {
        pen.moveTo(x, y + tip);
        pen.lineTo(x - 5, y - tip);
        pen.lineTo(x + 5, y - tip);
    }
    pen.fillStyle = colour;
    pen.fill();
}

function drawChart({canvas, chart, size}, colours, picked) {
    canvas.width = size.clientWidth * devicePixelRatio;
    canvas.height = size.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d"), place = index => [across(size, index), up(size, chart, chart.figures[index])];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = colours.line;
    if (picked) pen.fillRect(across(size, picked.index) - 3, 0, 6, size.clientHeight);
    Object.assign(pen, {strokeStyle: colours.faint, lineWidth: 1.5, lineCap: "round", lineJoin: "round"});
    drawLine(pen, place, chart.figures);
    drawArrows(pen, chart.improvements.map(place), 5, colours.accent);
    drawArrows(pen, chart.regressions.map(place), -5, colours.marker);
}

function addChart(chart) {
    const figure = addElement(byId("charts"), "figure"), caption = addElement(figure, "figcaption");
    const range = chart.low_ns === chart.high_ns ? "" : `${cellAmount(chart.low_ns)} to `;
    addElement(caption, "span", chart.title, "bold");
    addElement(caption, "small", range + amount(chart.high_ns));
    const canvas = addElement(figure, "canvas");
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label",
        `${visible(chart.title)}: ${counted(chart.regressions.length, "step")} up, ${chart.improvements.length} down`);
    canvas.onmousemove = event => {
        const {build, index} = buildAt(canvas, chart, event.offsetX), figureThere = chart.figures[index];
        canvas.title = `${visible(build)}: ${figureThere === null ? "no figure" : amount(figureThere)}`;
    };
    canvas.onclick = event => {
        address.go({build: buildAt(canvas, chart, event.offsetX).build});
        revealComparison();
    };
    return {canvas, chart};
}

const figures = data.charts.map(addChart);

// All charts have one size. It is read once, since each reading after a drawing lays the page out again.
function showCharts(picked) {
    const style = getComputedStyle(document.body), names = ["line", "faint", "accent", "marker"];
    const colours = Object.fromEntries(names.map(name => [name, style.getPropertyValue(`--${name}`)]));
    const {clientWidth, clientHeight} = figures[0]?.canvas ?? {};
    byId("charts-card").hidden = !figures.length;
    for (const figure of figures) drawChart({...figure, size: {clientWidth, clientHeight}}, colours, picked);
}

// ---- One comparison ----

const withoutComparison = build => build.gap ? `A gap: its log is ${build.gap}.` : "The first build.";

function showComparison(picked) {
    const card = byId("comparison"), says = picked ? picked.says ?? [{text: withoutComparison(picked)}] : data.drift;
    const sides = picked ? [picked.against, picked.build] : [data.first, data.last];
    byId("sides").textContent = visible((picked ? "" : "Drift: ") + sides.filter(side => side !== null).join(" \u2192 "));
    showDocument(card, says);
}

function showNeighbours(picked) {
    const links = byId("neighbours"), here = picked?.index ?? builds.length;
    const earlier = builds.findLast(each => each.steps && each.index < here);
    const later = builds.find(each => each.steps && each.index > here);
    links.replaceChildren();
    if (earlier) addBuildLink(links, "earlier", earlier, picked ? "\u2039 Earlier step" : "Latest step");
    if (later) addBuildLink(links, "later", later, "Later step \u203A");
    if (picked) addBuildLink(links, "drift", null, "Drift");
}

// ---- The list of builds ----

const table = new Table("builds", {pageSize: 15});
const COLUMNS = [
    nameColumn("build", "Build", build => build.index, (cell, build) => {
        addBuildLink(cell, `build ${build.index}`, build, build.build).className = "main";
    }),
    nameColumn("outcome", "Outcome", null, (cell, build) => {
        addElement(cell, "span", build.says?.[0].text ?? withoutComparison(build), build.steps ? build.says[0].style : "");
    }),
];
const LISTS = {notable: builds.filter(build => build.steps || build.gap || build.reason || build.corpus_changed), all: builds};

function showBuilds(picked) {
    const show = address.get("show") === "all" || !LISTS.notable.length ? "all" : "notable";
    const entries = [["notable", `Steps, gaps and doubts (${LISTS.notable.length})`], ["all", `All (${builds.length})`]];
    fillMenu(byId("show"), entries.filter(([list]) => LISTS[list].length), show);
    table.show(COLUMNS, LISTS[show], {isPicked: build => build === picked});
}

// ---- The page ----

function draw() {
    const picked = pickedBuild(), isLacking = !picked && address.get("build") !== null;
    showLines(byId("lacking"), isLacking ? `This history has no build ${visible(address.get("build"))}.` : null);
    byId("drift").replaceChildren();
    addBuildLink(byId("drift"), "first to last", null, "First to last");
    byId("drift").append(": ");
    addElement(byId("drift"), "span", data.drift[0].text, data.drift[0].style);
    showCharts(picked);
    showComparison(picked);
    showNeighbours(picked);
    showBuilds(picked);
}

byId("outcome").textContent = data.outcome;
showLines(byId("notes"), data.notes);
byId("show").onchange = event => address.go({...table.reset, show: event.target.value === "all" ? "all" : null});
document.querySelector("main").hidden = false;
address.follow(draw);
redrawOnChange(draw);
if (pickedBuild()) revealComparison();
