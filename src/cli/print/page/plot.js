// Time against size, on logarithmic axes, so that a power of the size is a straight line.
// The dots are drawn once, to a canvas of their own; marking one only copies that.

class Plot {
    constructor(canvas, {onPick, onHover}) {
        this.canvas = canvas;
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

    // Maps values to pixels, with a little room at each end, and picks round values to label.
    static axis(dots, key, from, to) {
        let low = Infinity, high = 0;
        for (const dot of dots) [low, high] = [Math.min(low, dot[key]), Math.max(high, dot[key])];
        [low, high] = [low / 1.3, high * 1.3];
        const ticks = [], span = high / low;
        for (let power = 1; power < high; power *= 10)
            for (const step of span > 300 ? [1] : span > 6 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7])
                if (power * step > low && power * step < high) ticks.push(power * step);
        return {ticks, high, low, at: value => from + (to - from) * Math.log(value / low) / Math.log(span)};
    }

    colour(name) {
        return getComputedStyle(this.canvas).getPropertyValue(name);
    }

    // A dot is {x, y, item}, with x and y above zero.
    show(dots) {
        const width = this.canvas.clientWidth, height = this.canvas.clientHeight;
        this.dots = dots;
        this.layer = document.createElement("canvas");
        this.layer.width = this.canvas.width = Math.max(width * devicePixelRatio, 1);
        this.layer.height = this.canvas.height = Math.max(height * devicePixelRatio, 1);
        if (!dots.length) return;
        const pen = this.layer.getContext("2d"), box = {left: 60, right: width - 8, top: 4, bottom: height - 22};
        const x = Plot.axis(dots, "x", box.left, box.right), y = Plot.axis(dots, "y", box.bottom, box.top);
        pen.scale(devicePixelRatio, devicePixelRatio);
        this.drawAxes(pen, box, x, y);

        const side = dots.length > 20000 ? 2 : dots.length > 1000 ? 3 : 5;
        pen.fillStyle = this.colour("--accent");
        pen.globalAlpha = 0.6;
        for (const dot of dots) {
            [dot.left, dot.top] = [x.at(dot.x), y.at(dot.y)];
            pen.fillRect(dot.left - side / 2, dot.top - side / 2, side, side);
        }
        this.drawLinearGuide(pen, box, x, y);
    }

    drawAxes(pen, box, x, y) {
        const label = (text, left, top, align) => {
            pen.fillStyle = this.colour("--faint");
            pen.textAlign = align;
            pen.fillText(text, left, top);
            pen.fillStyle = this.colour("--line");
        };
        pen.font = "12px system-ui, sans-serif";
        for (const tick of x.ticks) {
            label(compact(tick), x.at(tick), box.bottom + 16, "center");
            pen.fillRect(x.at(tick), box.top, 1, box.bottom - box.top);
        }
        for (const tick of y.ticks) {
            label(axisAmount(tick), box.left - 6, y.at(tick) + 4, "right");
            pen.fillRect(box.left, y.at(tick), box.right - box.left, 1);
        }
    }

    // Through the median time for a unit of size.
    drawLinearGuide(pen, box, x, y) {
        const rate = Float64Array.from(this.dots, dot => dot.y / dot.x).sort()[this.dots.length >> 1];
        pen.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
        pen.clip();
        pen.beginPath();
        pen.moveTo(box.left, y.at(rate * x.low));
        pen.lineTo(box.right, y.at(rate * x.high));
        pen.strokeStyle = this.colour("--ink");
        pen.setLineDash([5, 4]);
        pen.stroke();
    }

    mark(item) {
        const pen = this.canvas.getContext("2d"), dot = this.dots.find(each => each.item === item);
        pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
        pen.drawImage(this.layer, 0, 0);
        if (!dot) return;
        pen.beginPath();
        pen.arc(dot.left * devicePixelRatio, dot.top * devicePixelRatio, 7 * devicePixelRatio, 0, 2 * Math.PI);
        pen.strokeStyle = this.colour("--marker");
        pen.lineWidth = 2 * devicePixelRatio;
        pen.stroke();
    }
}

