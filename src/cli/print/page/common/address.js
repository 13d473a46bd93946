// The view lives in the address, after the #, and nowhere else. A control changes the address, and the
// page is then drawn from it. So a link, a reload, Back and Forward all show the same view.
//
// A change is {key: value}. An array gives the key several values, and null takes it out.

const address = {
    values: new URLSearchParams(),
    draw: null,

    get: key => address.values.get(key),
    getAll: key => address.values.getAll(key),

    // Draws the page now, and again whenever the address changes.
    follow(draw) {
        address.draw = draw;
        for (const event of ["popstate", "hashchange"]) addEventListener(event, address.read);
        address.read();
    },

    read() {
        address.values = new URLSearchParams(location.hash.slice(1));
        keepingPlace(address.draw);
    },

    after(change) {
        const values = new URLSearchParams(address.values);
        for (const [key, value] of Object.entries(change)) {
            values.delete(key);
            for (const each of [value ?? []].flat()) values.append(key, each);
        }
        values.sort();
        return "#" + String(values).replaceAll("%2F", "/");
    },

    // Changes that follow each other under one `step`, as keys that are typed do, are one step of Back.
    go(change, step = null) {
        const next = address.after(change);
        if (next === address.after({})) return;
        if (step && step === history.state) history.replaceState(step, "", next);
        else history.pushState(step, "", next);
        address.read();
    },
};

// Drawing replaces elements. One that takes the focus has a `data-key`, by which its successor is found.
const findByKey = key => [...document.querySelectorAll("[data-key]")].find(each => each.dataset.key === key);

// The focus stays on its control, and the card that has it stays where it is on the screen.
function keepingPlace(draw) {
    const focused = document.activeElement, card = focused?.closest("section");
    const top = card?.getBoundingClientRect().top;
    draw();
    if (focused && !focused.isConnected && focused.dataset.key)
        findByKey(focused.dataset.key)?.focus({preventScroll: true});
    if (card?.offsetParent) scrollBy(0, card.getBoundingClientRect().top - top);
}

// A real link, so that it can be copied or opened in a new tab.
function addLink(parent, key, change) {
    const link = addElement(parent, "a");
    link.href = address.after(change);
    link.dataset.key = key;
    link.onclick = event => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        link.focus({preventScroll: true});
        address.go(change);
    };
    return link;
}

// Gives a function that works only when its arguments differ from the last call's.
function remembered(work) {
    let last = null, result;
    return (...now) => {
        if (!last || now.some((value, i) => value !== last[i])) result = work(...now);
        last = now;
        return result;
    };
}
