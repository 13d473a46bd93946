// A table that may be sorted, and that puts only one page of its rows into the document.
//
// A column is {title, value(row), text(row), isName}. `text` defaults to `value`; a column with no
// `value` cannot be sorted.

class Table {
    constructor(element, {pageSize = Infinity, onPick, isPicked = () => false, onDraw} = {}) {
        Object.assign(this, {element, pageSize, onPick, isPicked, onDraw});
    }

    // Keeps the order that the reader chose, unless `sortBy` gives a column's place.
    show(columns, rows, sortBy) {
        Object.assign(this, {columns, rows});
        if (sortBy !== undefined) Object.assign(this, {sortBy, descending: true});
        this.sort();
    }

    sort() {
        const value = this.columns[this.sortBy]?.value, sign = this.descending ? -1 : 1;
        if (value) {
            this.rows = this.rows.map(row => [value(row), row])
                .sort(([a], [b]) => sign * ((a > b) - (a < b)))
                .map(([, row]) => row);
        }
        this.first = 0;
        this.draw();
    }

    turn(pages) {
        this.first += pages * this.pageSize;
        this.draw();
    }

    draw() {
        this.element.replaceChildren();
        const heading = this.element.createTHead().insertRow(), body = this.element.createTBody();
        this.columns.forEach((column, place) => this.addHeading(heading, column, place));
        for (const row of this.rows.slice(this.first, this.first + this.pageSize))
            this.addRow(addElement(body, "tr"), row);
        this.onDraw?.(this.first, body.rows.length, this.rows.length);
    }

    addHeading(line, column, place) {
        const cell = addElement(line, "th", column.value ? "" : column.title);
        cell.className = column.isName ? "name" : "";
        if (!column.value) return;
        if (place === this.sortBy) cell.ariaSort = this.descending ? "descending" : "ascending";
        addElement(cell, "button", column.title).onclick = () => {
            this.descending = place === this.sortBy ? !this.descending : !column.isName;
            this.sortBy = place;
            this.sort();
        };
    }

    addRow(line, row) {
        for (const column of this.columns) {
            const cell = addElement(line, "td", (column.text ?? column.value)(row));
            if (column.isName) Object.assign(cell, {className: "name", title: cell.textContent});
        }
        if (!this.onPick) return;
        line.tabIndex = 0;
        line.ariaSelected = this.isPicked(row);
        line.onclick = () => this.onPick(row);
        line.onkeydown = event => event.key === "Enter" && this.onPick(row);
    }
}

const timeColumn = (title, value) =>
    ({title, value: row => value(row) ?? -1, text: row => value(row) == null ? "" : amount(value(row))});
const countColumn = (title, value) => ({title, value, text: row => grouped(value(row))});
const nameColumn = (title, value) => ({title, value, isName: true});

