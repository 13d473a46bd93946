// A flame graph, root at the top. A node is {id, label, total, parent, children}, and its bar is as wide as
// its total. The zoom is in the address, as the ids from the root down. The page says how a node looks:
//
//     colour(node)     a CSS colour
//     figure(node)     what follows its label where there is room, such as "12.5%"
//     describe(node)   its figures in full
//     showsLoneFigure  whether the figure may stand where the label does not fit
//
// A label is whole or left out, never cut. The line under the graph tells of the bar that is pointed at.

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

    // The first that fits, of one line or two, with the figure or without.
    captionFor(node, room) {
        if (room < 8) return "";
        const label = visible(node.label), figure = this.look.figure(node);
        const choices = [[`${label}  ${figure}`], [label, figure], [label], ...halvesOf(label)];
        if (this.look.showsLoneFigure) choices.push([figure]);
        const fits = lines => lines.every(line => this.ruler.measureText(line).width <= room);
        return choices.find(fits)?.join("\n").trimEnd() ?? "";
    }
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
