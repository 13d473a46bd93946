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
