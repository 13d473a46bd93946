// What the address means. It holds names, not indexes, so that a link outlives a rebuild of the page:
//
//     table, apart    the section
//     pass, measure   what the kernels rank by: a timer's id, and "total" in place of its self time
//     group, search   which kernels are listed
//     kernel, nth     the open kernel's name, and its turn among those of that name
//     size            the counter that the plot is against
//
// readView finds each in the data. What it cannot find goes into `lacking`, for the page to say so.

const CLOSE_KERNEL = {"kernel": null, "nth": null, "kernel-zoom": null};
const NEW_RANKING = {"kernels-sort": null, "kernels-page": null};

const toSection = section => ({table: section.table ?? "", apart: section.apart ? 1 : null});
const toPass = timer => ({...NEW_RANKING, pass: timer === null ? null : idOf(timer), measure: null});
const toGroup = group => ({...CLOSE_KERNEL, "group": group?.group_title, "kernels-page": null});

// Each kernel of the section learns its turn among those of its name. That takes a pass over all of them,
// so it is done for the names that are asked about.
function toKernel(section, kernel) {
    kernel.nth ??= numberNamesakes(section, kernel.name).indexOf(kernel) + 1;
    return {...CLOSE_KERNEL, kernel: kernel.name, nth: kernel.nth > 1 ? kernel.nth : null};
}

function numberNamesakes(section, name) {
    const namesakes = section.listed.filter(kernel => kernel.name === name);
    namesakes.forEach((kernel, i) => kernel.nth = i + 1);
    return namesakes;
}

// The rows of the section's list of timers.
const passesOf = remembered(section => {
    const rest = {pass: UNACCOUNTED, self_ns: section.unaccounted_ns};
    if (data.filters_timers) return section.timers;
    return [...section.timers, rest].sort((a, b) => b.self_ns - a.self_ns);
});

const sizesOf = section => rowsIn(section.counts, 2).map(([counter]) => counter).filter(i => !data.counters[i].fault);

// Gives the choice whose name the key holds, or undefined.
function choose(view, key, choices, nameOf) {
    const name = address.get(key);
    if (name === null) return undefined;
    const found = choices.find(choice => nameOf(choice) === name);
    if (found === undefined) view.lacking.push(`the ${key} \u201C${visible(name)}\u201D`);
    return found;
}

function chooseSection(view) {
    const candidates = data.sections.filter(section => section.apart === (address.get("apart") !== null));
    return choose(view, "table", candidates, section => section.table ?? "") ??
        data.sections.reduce((longest, other) => !other.apart && other.wall > longest.wall ? other : longest);
}

function chooseKernel(view) {
    const listed = view.section.listed ?? [], first = choose(view, "kernel", listed, kernel => kernel.name);
    if (!first || address.get("nth") === null) return first;
    return choose(view, "nth", numberNamesakes(view.section, first.name), kernel => String(kernel.nth));
}

function chooseSize(view) {
    const sizes = sizesOf(view.section), idOfCounter = counter => data.counters[counter].id;
    return choose(view, "size", sizes, idOfCounter) ?? sizes.find(counter => idOfCounter(counter) === data.by) ?? sizes[0];
}

function readView() {
    const view = {lacking: []};
    view.section = chooseSection(view);
    view.pass = choose(view, "pass", passesOf(view.section), row => idOf(row.pass));
    view.hasChildren = view.pass?.total_ns > view.pass?.self_ns;
    view.byTotal = view.hasChildren && address.get("measure") === "total";
    view.group = choose(view, "group", view.section.groups ?? [], group => group.group_title);
    view.search = address.get("search")?.trim() ?? "";
    view.kernel = chooseKernel(view);
    view.size = chooseSize(view);
    return view;
}

// What Escape takes back: the last of these that the address has.
function stepBack() {
    const steps = [["zoom", {zoom: null}], ["pass", toPass(null)], ["group", toGroup(null)],
                   ["search", {"search": null, "kernels-page": null}], ["kernel", CLOSE_KERNEL],
                   ["kernel-zoom", {"kernel-zoom": null}]];
    return steps.findLast(([key]) => address.get(key) !== null)?.[1] ?? {};
}
