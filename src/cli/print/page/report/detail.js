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
    byId("detail").className = detail.isWanted && !isHomeInView() ? `over ${detail.side}` : "";
    byId("detail").style.setProperty("--room", `${detail.height}px`);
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
    addElement(cell, "span", text).style.paddingLeft = `${Math.min(depth, DEEPEST)}em`;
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
    detail.isWanted = Boolean(view.kernel || view.search);
    byId("detail").hidden = !kernel;
    byId("close").hidden = !detail.isWanted;
    makeWayForReader();
    if (kernel) drawKernelTable(view, kernel);
    scrollDetailToTop(kernel);
    if (hadFocus && !detail.isWanted) findByKey(detail.opener)?.focus({preventScroll: true});
}
