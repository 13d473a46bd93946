// speedscope.js TRACE LOG SCREENSHOT: opens a timeline in speedscope, and holds what the viewer
// made of it against the log of the same run. Prints each difference, and exits 1 if there is one.
'use strict';
const fs = require('node:fs');
const {pathToFileURL} = require('node:url');
const {chromium} = require('playwright-core');

const [tracePath, logPath, screenshotPath] = process.argv.slice(2);
const problems = [];

// Returns the profiles as speedscope exports them, and the text of its table of frames.
async function view(page) {
    page.on('pageerror', error => problems.push(`speedscope threw: ${error.message}`));
    page.on('console', message => {
        if (['warning', 'error'].includes(message.type()) &&
            !/WebGL|GL Driver/.test(message.text()))
            problems.push(`speedscope complained: ${message.text()}`);
    });
    page.on('dialog', dialog => dialog.dismiss());
    await page.goto(pathToFileURL(require.resolve('speedscope/dist/release/index.html')).href);
    const outcome = Promise.race([
        page.getByText('Time Order').waitFor().then(() => 'loaded'),
        page.waitForEvent('dialog').then(dialog => dialog.message()),
        page.getByText('Something went wrong').waitFor().then(() => 'something went wrong'),
    ]);
    await page.setInputFiles('input[type=file]', tracePath);
    if (await outcome !== 'loaded')
        throw new Error(`speedscope refused the trace: ${await outcome}`);

    await page.evaluate(
        () => new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    await page.screenshot({path: screenshotPath});
    const [download] =
        await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
    const exported = JSON.parse(fs.readFileSync(await download.path(), 'utf8'));
    await page.getByText('Sandwich').click();
    await page.getByText('Symbol Name').waitFor();
    return {exported, table: await page.innerText('body')};
}

// For each span at the top of a track: its track, and the calls and self time of each name in it.
function kernelsIn(exported) {
    const kernels = new Map();
    for (const {name: track, unit, events} of exported.profiles) {
        const toNs = {microseconds: 1e3, nanoseconds: 1}[unit];
        const stack = [];
        let spans, last;
        for (const {type, frame, at} of events) {
            const {name} = exported.shared.frames[frame];
            if (stack.length)
                stack.at(-1).self += (at - last) * toNs;
            else
                kernels.set(name, {track, spans: spans = new Map()});
            last = at;
            if (type === 'C') {
                stack.pop();
                continue;
            }
            if (!spans.has(name)) spans.set(name, {calls: 0, self: 0});
            stack.push(spans.get(name));
            stack.at(-1).calls++;
        }
    }
    return kernels;
}

// The log and the trace each turn ticks into time with the rate as it was known when they were
// written, and the trace moves events that share a time apart by a nanosecond.
const agree = (a, b) => Math.abs(a - b) <= 1000 + b / 1000;

function compare(record, kernel) {
    const problem = text => problems.push(`${record.kernel}: ${text}`);
    if (!kernel) return problem('not in the trace');
    for (const part of [record.program, `pid ${record.pid}`, ` ${record.thread},`])
        if (!kernel.track.includes(part)) problem(`its track, ${kernel.track}, lacks '${part}'`);

    const timed = record.timers.reduce((sum, timer) => sum + timer.self_ns, 0);
    const unaccounted = {label: record.kernel, calls: 1, self_ns: record.wall_ns - timed};
    for (const {label, calls, self_ns} of [unaccounted, ...record.timers]) {
        const span = kernel.spans.get(label) ?? {calls: 0, self: 0};
        if (span.calls !== calls)
            problem(`${label}: ${span.calls} calls in the trace, ${calls} in the log`);
        if (!agree(span.self, self_ns))
            problem(`${label}: self time ${span.self} ns in the trace, ${self_ns} in the log`);
        kernel.spans.delete(label);
    }
    kernel.spans.delete('(tickslot output)');
    for (const name of kernel.spans.keys()) problem(`${name}: not in the log`);
}

async function main() {
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: [
            '--disable-gpu', '--enable-unsafe-swiftshader', '--disable-quic', '--no-first-run',
            '--disable-background-networking', '--disable-component-update', '--disable-sync'
        ],
    });
    try {
        const page = await browser.newPage({viewport: {width: 1600, height: 400}});
        page.setDefaultTimeout(120000);
        const {exported, table} = await view(page);
        const kernels = kernelsIn(exported);
        const records =
            fs.readFileSync(logPath, 'utf8').trim().split('\n').map(line => JSON.parse(line));
        const named = records.filter(record => record.kernel !== null);
        // It draws only the rows that fit the window.
        if (!named[0].timers.some(timer => table.includes(timer.label)))
            problems.push(`speedscope's table shows no timer: ${table}`);
        named.forEach(record => compare(record, kernels.get(record.kernel)));
        console.log(`compared ${named.length} kernels`);
    } finally {
        await browser.close();
    }
}

main().catch(error => problems.push(error.message)).then(() => {
    problems.forEach(problem => console.log(problem));
    process.exitCode = problems.length ? 1 : 0;
});
