// A table that may be sorted, and that puts only one page of its rows into the document. Its order and its
// page are in the address, as ID-sort and ID-page; with neither, the rows stand as they were given.
//
// A column is {id, title, value(row), text(row), fill(cell, row), isName}. `fill` defaults to writing `text`,
// and that to `value`. A column with no `value` cannot be sorted. A click on a row follows its first link
// that has the class `main`. On a phone, the first column with `isSubject` goes before the figures.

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
        const arranged = arrange(columns);
        for (const column of arranged) this.addHeading(headings, column, chosenOrder ?? firstOrder);
        for (const row of shown) addRow(body, arranged, row).classList.toggle("picked", isPicked(row));
        this.element.replaceChildren(head, body);
        this.element.hidden = !rows.length;
        if (this.pager) this.showPager(page, pages, `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(rows.length)}`);
        return shown;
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

function arrange(columns) {
    const PHONE_WIDTH = 600, subject = columns.find(column => column.isSubject);
    if (!subject || innerWidth > PHONE_WIDTH) return columns;
    return [subject, ...columns.filter(column => column !== subject)];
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
    for (const column of columns) {
        const cell = addElement(line, "td", "", [column.isName ? "name" : "", column.className].join(" ").trim());
        if (column.fill) column.fill(cell, row);
        else cell.textContent = visible((column.text ?? column.value)(row));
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
