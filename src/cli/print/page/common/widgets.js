// The things that the pages draw: a table, a document, a flame graph and a plot. None knows what it shows. The page
// gives each its rows, nodes or dots, and their state is in the address.

// ---- A table ----

// A table that may be sorted, and that puts only one page of its rows into the document. Its order and its
// page are in the address, as ID-sort and ID-page; with neither, the rows stand as they were given.
//
// A column is {id, title, value(row), text(row), fill(cell, row), isName}. `fill` defaults to writing `text`,
// and that to `value`. A column with no `value` cannot be sorted. A click on a row follows its first link
// that has the class `main`.
//
// A table that is too wide for its parent is stacked, so that nothing is cut. Each row is then a block: first its
// subject, and under that each other cell after its title. The subject is the first column with `isSubject`, or
// else with `isName`.

class Table {
    constructor(id, {pageSize = Infinity} = {}) {
        this.id = id;
        this.pageSize = pageSize;
        this.element = byId(id);
        this.pager = byId(`${id}-pager`);
        this.sorted = remembered((columns, rows, order) => sortRows(columns, rows, order));
    }

    // The change that puts it back in its first order, at its first page.
    get reset() {
        return {[`${this.id}-sort`]: null, [`${this.id}-page`]: null};
    }

    // A long list is sorted again only if `columns` or `rows` is another array. Gives the rows of the page.
    show(columns, rows, {isPicked = () => false, firstOrder = null} = {}) {
        const chosenOrder = address.get(`${this.id}-sort`);
        const pages = Math.max(Math.ceil(rows.length / this.pageSize), 1);
        const page = Math.min(Math.max(parseInt(address.get(`${this.id}-page`)) || 1, 1), pages);
        const first = page > 1 ? (page - 1) * this.pageSize : 0;
        const shown = this.sorted(columns, rows, chosenOrder).slice(first, first + this.pageSize);

        const head = document.createElement("thead"), body = document.createElement("tbody");
        const headings = head.insertRow();
        for (const column of columns) this.addHeading(headings, column, chosenOrder ?? firstOrder);
        for (const row of shown) addRow(body, columns, row).classList.toggle("picked", isPicked(row));
        showWhatDiffers(body);
        this.element.replaceChildren(head, body);
        this.element.hidden = !rows.length;
        this.fit();
        if (this.pager) this.showPager(page, pages, `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(rows.length)}`);
        return shown;
    }

    // Its card must be shown by now. While it is measured, the margin keeps whatever scrolls from growing shorter.
    fit() {
        const table = this.element;
        table.style.marginBottom = "100000px";
        table.classList.remove("stacked");
        table.classList.toggle("stacked", table.offsetWidth > table.parentElement.clientWidth);
        table.style.marginBottom = "";
    }

    addHeading(line, column, order) {
        const cell = addElement(line, "th", column.value ? "" : column.title, column.isName ? "name" : "");
        if (!column.value) return;
        const [ascending, descending] = [column.id, "-" + column.id];
        const [firstWay, otherWay] = column.isName ? [ascending, descending] : [descending, ascending];
        if (order === ascending) cell.setAttribute("aria-sort", "ascending");
        if (order === descending) cell.setAttribute("aria-sort", "descending");
        const change = {...this.reset, [`${this.id}-sort`]: order === firstWay ? otherWay : firstWay};
        addLink(cell, `${this.id} by ${column.id}`, change).textContent = column.title;
    }

    // A button at the last page is not disabled, as that would take the focus from it.
    showPager(page, pages, range) {
        this.pager.replaceChildren();
        this.pager.hidden = pages === 1;
        addElement(this.pager, "small", range);
        for (const [name, sign, to] of [["Previous", "\u2039", page - 1], ["Next", "\u203A", page + 1]]) {
            const button = addElement(this.pager, "button", sign), exists = to >= 1 && to <= pages;
            button.dataset.key = `${this.id} ${name}`;
            button.setAttribute("aria-label", `${name} page`);
            button.setAttribute("aria-disabled", !exists);
            if (exists) button.onclick = () => address.go({[`${this.id}-page`]: to > 1 ? to : null});
        }
    }
}

// An order is a column's id, with a minus before it for descending.
function sortRows(columns, rows, order) {
    const value = columns.find(column => order === column.id || order === "-" + column.id)?.value;
    if (!order || !value) return rows;
    const sign = order.startsWith("-") ? -1 : 1;
    return rows.map(row => [value(row), row])
        .sort(([a], [b]) => sign * ((a > b) - (a < b)))
        .map(([, row]) => row);
}

function addRow(body, columns, row) {
    const line = body.insertRow();
    const subject = columns.find(column => column.isSubject) ?? columns.find(column => column.isName);
    for (const column of columns) {
        const cell = addElement(line, "td", "", [column.isName ? "name" : "", column.className].join(" ").trim());
        cell.dataset.title = column.title;
        cell.classList.toggle("subject", column === subject);
        if (column.fill) column.fill(cell, row);
        else cell.textContent = visible((column.text ?? column.value)(row));
        cell.classList.toggle("blank", !cell.textContent);
    }
    const link = line.querySelector("a.main");
    if (link) line.onclick = event => event.target.closest("a") || link.click();
    return line;
}

// A figure that is missing gives an empty cell.
function figureColumn(id, title, figure, format) {
    return {id, title, value: row => figure(row) ?? -Infinity, text: row => figure(row) == null ? "" : format(figure(row))};
}

const timeColumn = (id, title, figure) => figureColumn(id, title, figure, cellAmount);
const countColumn = (id, title, figure) => figureColumn(id, title, figure, grouped);
const nameColumn = (id, title, value, fill) => ({id, title, value, fill, isName: true});
const subjectColumn = (...parts) => ({...nameColumn(...parts), isSubject: true});

function shareColumn(id, title, part, whole) {
    return {id, title, value: row => part(row) / (whole(row) || 1), text: row => percent(part(row), whole(row))};
}

// For rows that are functions. The file's whole path is in the tooltip.
const functionColumn = subjectColumn("function", "Function", row => row.name);
const lineColumn = nameColumn("line", "Hottest line", row => row.place, (cell, row) => {
    addElement(cell, "span", row.place).title = visible(row.file ?? "");
});

// ---- A document: the lines and tables that the command would print ----

// The column that says what a row is of comes first, and empty ones go. A faint row belongs to the one above it.
function addGrid(parent, id, {titles, kinds, rows}) {
    const last = titles.length - 1;
    const shown = [last, ...[...titles.keys()].filter(column => column < last && rows.some(row => row[column]))];
    const styleOf = (row, column) => kinds[column] === "word" || row.at(-1) === "faint" ? row.at(-1) : "";
    const columns = shown.map(column => ({
        title: titles[column],
        isName: kinds[column] === "name",
        fill: (cell, row) => addElement(cell, "span", row[column], styleOf(row, column)),
    }));
    addElement(addElement(parent, "div", "", "scroll"), "table").id = id;
    new Table(id).show(columns, rows);
}

function showDocument(element, blocks) {
    element.replaceChildren();
    for (const [place, block] of blocks.entries()) {
        if (block.titles) addGrid(element, `${element.id}-${place}`, block);
        else addElement(element, "p", block.text, `${block.kind ?? ""} ${block.style ?? ""}`);
    }
}

// For one that no address changes. Its card must be called ID-card, and the page be shown by now.
function showFixedDocument(id, blocks) {
    byId(`${id}-card`).hidden = !blocks.length;
    showDocument(byId(id), blocks);
    redrawOnChange(() => showDocument(byId(id), blocks));
}

// ---- A flame graph ----

// A flame graph, root at the top. A node is {id, label, total, parent, children}, and its bar is as wide as
// its total. The zoom is in the address, as the ids from the root down. The page says how a node looks:
//
//     colour(node)     a CSS colour
//     figure(node)     what follows its label where there is room, such as "12.5%"
//     describe(node)   its figures in full
//     figureFirst      whether the label is shortened to make room for the figure
//
// A figure is whole or left out, never cut. The line under the graph tells of the bar that is pointed at.

const BAR_HEIGHT = 30, BAR_PADDING = 9;

class Flame {
    constructor(id, zoomKey, look) {
        this.id = id;
        this.zoomKey = zoomKey;
        this.look = look;
        this.element = byId(id);
        this.readout = byId(`${id}-readout`);
        this.ruler = document.createElement("canvas").getContext("2d");
    }

    // Gives the first id of the zoom that the tree lacks, if any.
    show(root) {
        const trail = [root];
        for (const id of address.getAll(this.zoomKey)) {
            const child = trail.at(-1).children.find(each => each.id === id);
            if (!child) break;
            trail.push(child);
        }
        this.pixels = this.element.clientWidth;
        this.ruler.font = `12px ${getComputedStyle(this.element).fontFamily}`;
        const bars = layOut(trail, 1 / Math.max(this.pixels, 1)), buttons = document.createDocumentFragment();
        for (const bar of bars) this.addBar(buttons, bar);
        this.element.replaceChildren(buttons);
        this.element.style.height = `${bars.reduce((rows, bar) => Math.max(rows, bar.row + 1), 0) * BAR_HEIGHT}px`;
        this.element.onmouseleave = () => this.tellOf(trail.at(-1));
        this.tellOf(trail.at(-1));
        return address.getAll(this.zoomKey)[trail.length - 1];
    }

    wordsFor(node) {
        return `${visible(node.label)}: ${this.look.describe(node)}`;
    }

    tellOf(node) {
        this.readout.textContent = this.wordsFor(node);
    }

    addBar(parent, {node, row, left, width}) {
        const ids = [];
        for (let above = node; above.parent; above = above.parent) ids.push(above.id);
        ids.reverse();
        const bar = addElement(parent, "button");
        bar.textContent = this.captionFor(node, width * this.pixels - BAR_PADDING);
        bar.title = this.wordsFor(node);
        bar.dataset.key = JSON.stringify([this.id, ...ids]);
        Object.assign(bar.style, {top: `${row * BAR_HEIGHT}px`, left: `${100 * left}%`, width: `${100 * width}%`,
                                  background: this.look.colour(node)});
        bar.onclick = () => address.go({[this.zoomKey]: ids});
        bar.onmouseenter = bar.onfocus = () => this.tellOf(node);
    }

    // The first that fits, of one line or two, with the figure or without. Failing that, the label's start.
    captionFor(node, room) {
        if (room < 8) return "";
        const label = visible(node.label), figure = this.look.figure(node);
        const fits = line => this.ruler.measureText(line).width <= room;
        const choices = [[`${label}  ${figure}`], [label, figure]];
        if (this.look.figureFirst && figure) choices.push([startOf(label, fits), figure]);
        choices.push([label], ...halvesOf(label), ...startsOf(label, fits));
        return choices.find(lines => lines.every(fits))?.join("\n").trim() ?? "";
    }
}

// As much of a text as fits, with an ellipsis for the rest. Nothing, if that is too short to read.
function startOf(text, fits) {
    const LEAST = 3, letters = [...text];
    if (fits(text)) return text;
    let count = 0;
    while (fits(letters.slice(0, count + 1).join("") + "\u2026")) count++;
    return count < LEAST ? "" : letters.slice(0, count).join("") + "\u2026";
}

// A label that is too long: with the start of its second half, or else with the starts of both, or its own alone.
function startsOf(label, fits) {
    const halves = halvesOf(label), [first, second] = halves.findLast(([half]) => fits(half)) ?? halves[0] ?? [label, ""];
    const start = startOf(first, fits);
    return start ? [[start, startOf(second, fits) || (second && start === first ? "\u2026" : "")]] : [];
}

// Each way to break a label in two: after a space or a hyphen, or before a capital.
function halvesOf(label) {
    const breaks = [...label.slice(0, 200).matchAll(/[ _:-](?=\w)|[a-z](?=[A-Z])/g)].map(found => found.index + 1);
    return breaks.map(at => [label.slice(0, at).trimEnd(), label.slice(at)]);
}

// The last node of the trail fills the width, under those above it. Bars under a pixel wait for a closer zoom.
function layOut(trail, pixel) {
    const zoomed = trail.at(-1);
    const bars = trail.map((node, row) => ({node, row, left: 0, width: 1}));
    for (let i = trail.length - 1; i < bars.length; i++) {
        let left = bars[i].left;
        for (const node of bars[i].node.children) {
            const width = node.total / (zoomed.total || 1);
            if (width >= pixel) bars.push({node, row: bars[i].row + 1, left, width});
            left += width;
        }
    }
    return bars;
}

// ---- A plot ----

// A dot for each item, on logarithmic axes, so that a power is a straight line. A dot is {x, y, item, colour},
// with x and y above zero; `colour` names a CSS variable, and may be left out. The dots are drawn once, to a
// canvas of their own, and marking one only copies that.

class Plot {
    constructor(canvas, {onPick, onHover, xText = compact}) {
        this.canvas = canvas;
        this.xText = xText;
        this.dots = [];
        canvas.onclick = event => this.nearest(event) && onPick(this.nearest(event).item);
        canvas.onmousemove = event => onHover(this.nearest(event));
        canvas.onmouseleave = () => onHover();
    }

    nearest({offsetX, offsetY}) {
        let best, least = 12 ** 2;
        for (const dot of this.dots) {
            const distance = (dot.left - offsetX) ** 2 + (dot.top - offsetY) ** 2;
            if (distance < least) [best, least] = [dot, distance];
        }
        return best;
    }

    colour(name) {
        return getComputedStyle(this.canvas).getPropertyValue(name);
    }

    // The dashed line is y = rate * x. With no dots there is no plot, and the page says why.
    show(dots, rate) {
        this.dots = dots;
        this.canvas.hidden = !dots.length;
        if (!dots.length) return;
        const width = this.canvas.clientWidth, height = this.canvas.clientHeight;
        this.layer = document.createElement("canvas");
        this.layer.width = this.canvas.width = Math.max(width * devicePixelRatio, 1);
        this.layer.height = this.canvas.height = Math.max(height * devicePixelRatio, 1);
        const pen = this.layer.getContext("2d"), box = {left: 60, right: width - 20, top: 8, bottom: height - 22};
        const x = axisFor(dots, "x", box.left, box.right), y = axisFor(dots, "y", box.bottom, box.top);
        pen.scale(devicePixelRatio, devicePixelRatio);
        this.drawAxes(pen, box, x, y);
        for (const dot of dots) {
            dot.left = x.at(dot.x);
            dot.top = y.at(dot.y);
        }
        this.drawDots(pen);
        this.drawGuide(pen, box, x, y, rate);
    }

    drawAxes(pen, box, x, y) {
        const label = (text, left, top, align) => {
            pen.fillStyle = this.colour("--faint");
            pen.textAlign = align;
            pen.fillText(text, left, top);
            pen.fillStyle = this.colour("--line");
        };
        pen.font = "12px system-ui, sans-serif";
        let freeFrom = 0;
        for (const tick of x.ticks) {
            const half = pen.measureText(this.xText(tick)).width / 2 + 2;
            if (x.at(tick) - half >= freeFrom) {
                label(this.xText(tick), x.at(tick), box.bottom + 16, "center");
                freeFrom = x.at(tick) + half;
            }
            pen.fillRect(x.at(tick), box.top, 1, box.bottom - box.top);
        }
        for (const tick of y.ticks) {
            label(axisAmount(tick), box.left - 6, y.at(tick) + 4, "right");
            pen.fillRect(box.left, y.at(tick), box.right - box.left, 1);
        }
    }

    // Those with a colour of their own go on top, and are larger. In a crowd, a pixel is painted only once.
    drawDots(pen) {
        const side = Math.round(Math.min(Math.max(9 - 1.5 * Math.log10(this.dots.length), 2), 6));
        const width = this.canvas.clientWidth, painted = new Uint8Array(width * this.canvas.clientHeight);
        pen.fillStyle = this.colour("--accent");
        pen.globalAlpha = 0.6;
        for (const dot of this.dots) {
            const pixel = Math.floor(dot.top) * width + Math.floor(dot.left);
            if (!dot.colour && !painted[pixel]) pen.fillRect(dot.left - side / 2, dot.top - side / 2, side, side);
            painted[pixel] = 1;
        }
        pen.globalAlpha = 1;
        const coloured = this.dots.filter(dot => dot.colour);
        for (const name of new Set(coloured.map(dot => dot.colour))) {
            pen.fillStyle = this.colour(name);
            for (const dot of coloured.filter(each => each.colour === name))
                pen.fillRect(dot.left - side / 2 - 1, dot.top - side / 2 - 1, side + 2, side + 2);
        }
    }

    drawGuide(pen, box, x, y, rate) {
        pen.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
        pen.clip();
        pen.beginPath();
        pen.moveTo(box.left, y.at(rate * x.low));
        pen.lineTo(box.right, y.at(rate * x.high));
        pen.strokeStyle = this.colour("--faint");
        pen.setLineDash([5, 4]);
        pen.stroke();
    }

    mark(item) {
        if (!this.dots.length) return;
        const pen = this.canvas.getContext("2d"), dot = this.dots.find(each => each.item === item);
        pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
        pen.drawImage(this.layer, 0, 0);
        if (!dot) return;
        pen.beginPath();
        pen.arc(dot.left * devicePixelRatio, dot.top * devicePixelRatio, 8 * devicePixelRatio, 0, 2 * Math.PI);
        pen.strokeStyle = this.colour("--ink");
        pen.lineWidth = 2 * devicePixelRatio;
        pen.stroke();
    }
}

// The wider the span, the fewer labels to each power of ten.
function stepsFor(span) {
    if (span > 300) return [1];
    return span > 6 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
}

// Maps values to pixels, with a little room at each end, and picks round values to label.
function axisFor(dots, key, from, to) {
    let low = Infinity, high = 0;
    for (const dot of dots) {
        low = Math.min(low, dot[key] / 1.3);
        high = Math.max(high, dot[key] * 1.3);
    }
    const ticks = [], scale = (to - from) / Math.log(high / low);
    for (let power = 1; power < high; power *= 10)
        ticks.push(...stepsFor(high / low).map(step => power * step));
    return {low, high, ticks: ticks.filter(tick => tick > low && tick < high && Number.isInteger(tick)),
            at: value => from + scale * Math.log(value / low)};
}

// Calls `draw` when the window's width or its colours change.
function redrawOnChange(draw) {
    let width = innerWidth;
    addEventListener("resize", () => {
        if (width !== innerWidth) draw();
        width = innerWidth;
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
