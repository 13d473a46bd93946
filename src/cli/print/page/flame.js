// A flame graph, root at the top. A node is {label, total, self, calls, parent, children}.

const ROW_HEIGHT = 24, CHARACTER_WIDTH = 7;

// The same label has the same colour in every graph.
function colourOf(node) {
    if (!node.parent || node.unaccounted) return "#cfd5de";
    let hash = 0;
    for (const character of node.label) hash = (hash * 31 + character.codePointAt(0)) % 9973;
    return `hsl(${12 + hash % 40} 88% ${68 + hash % 13}%)`;
}

// As much of "label  12.5%" as fits in `room` characters.
function captionOf(label, share, room) {
    const inFull = `${label}  ${share}%`;
    if (room > inFull.length) return inFull;
    return room > 4 ? label : "";
}

function drawFlame(container, root, focus = root) {
    container.replaceChildren();
    const pixels = container.clientWidth;
    let rows = 0;
    const addBar = (node, row, left, width) => {
        const share = percent(node.total, root.total);
        const bar = addElement(container, "button", captionOf(node.label, share, width * pixels / CHARACTER_WIDTH));
        bar.title = `${visible(node.label)}\ntotal ${amount(node.total)} (${share}%)` +
            (node.calls ? `\nself ${amount(node.self)}\n${counted(node.calls, "call")}` : "");
        Object.assign(bar.style, {top: `${row * ROW_HEIGHT}px`, left: `${100 * left}%`,
                                  width: `${100 * width}%`, background: colourOf(node)});
        bar.onclick = () => drawFlame(container, root, node);
        rows = Math.max(rows, row + 1);
    };

    const above = [];
    for (let node = focus.parent; node; node = node.parent) above.push(node);
    above.reverse().forEach((node, row) => addBar(node, row, 0, 1));

    // Bars under a pixel wide are left to a closer zoom.
    for (const waiting = [[focus, above.length, 0, 1]]; waiting.length;) {
        const [node, row, left, width] = waiting.pop();
        addBar(node, row, left, width);
        let at = left;
        for (const child of node.children) {
            const childWidth = child.total / (focus.total || 1);
            if (childWidth > 0.0007) waiting.push([child, row + 1, at, childWidth]);
            at += childWidth;
        }
    }
    container.style.height = `${rows * ROW_HEIGHT}px`;
}

