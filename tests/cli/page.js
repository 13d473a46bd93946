// page.js SCENE PAGE SCREENSHOT: uses the page as a reader would. page.sh makes each scene's log.
"use strict";
const assert = require("node:assert/strict");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");

const column = (page, table, place) =>
    page.locator(`#${table} td:nth-child(${place})`).allTextContents();
const kernelNames = page => page.locator("#kernels td:last-child").allTextContents();
const sortBy = (page, table, title) =>
    page.locator(`#${table}`).getByRole("button", {name: title}).first().click();

const scenes = {
    async views(page) {
        const bar = label => page.locator(`#flame button[title^="${label}"]`);
        const share = async label =>
            (await bar(label).boundingBox()).width / (await bar("All").boundingBox()).width;
        assert.equal((await share("Fold")).toFixed(2), (400 / 1577).toFixed(2));
        await bar("Optimise").click();
        assert.equal((await share("Fold")).toFixed(2), (400 / 420).toFixed(2));
        assert.equal(await bar("Parse").count(), 0);
        await bar("All").click();
        assert.equal(await bar("Parse").count(), 1);

        assert.deepEqual(await column(page, "timers", 8), ["Parse", "Fold", "Emit", "Optimise"]);
        await sortBy(page, "timers", "Total");
        assert.deepEqual(await column(page, "timers", 8), ["Parse", "Optimise", "Fold", "Emit"]);
        assert.deepEqual(await column(page, "kernel-table", 1),
                         ["1.000 ms", "420.0 us", "400.0 us", "7.0 us"]);

        assert.deepEqual(await kernelNames(page), ["large", "small"]);
        await page.locator("#timers td", {hasText: "Emit"}).click();
        assert.deepEqual(await kernelNames(page), ["small", "large"]);
        assert.match(await page.textContent("#plot-note"), /Not shown: 1 /);
        const [x, y] = await page.evaluate("[plot.dots[0].left, plot.dots[0].top]");
        await page.click("#plot", {position: {x, y}});
        assert.equal(await page.textContent("#kernel-name"), "small: 150.0 us");
    },

    async names(page) {
        const names = ["q\"b\\t\\tn\\ne\\u001B[31mx\uFFFD%s%n日本語", "=1+1", "</script><b>", "a;b", "CSE 2",
                       "<img src=x onerror=alert(1)>", "{\"v\":2}"];
        assert.deepEqual(await kernelNames(page), names);
        assert.deepEqual(await column(page, "timers", 8), names);
        for (const row of [2, 5]) {
            await page.locator("#kernels tbody tr").nth(row).click();
            assert.ok((await page.textContent("#kernel-name")).startsWith(names[row]));
            assert.equal(await page.locator("b, img").count(), 0);
        }
    },

    async sections(page) {
        assert.match(await page.textContent("#summary"), /1 unfinished/);
        await page.selectOption("#section", {label: "Table library"});
        assert.match(await page.textContent("#summary"), /^100.0 us summed over 1 kernel/);
        await page.selectOption("#section", {index: 2});
        assert.match(await page.textContent("#summary"), /spawned others/);
    },

    async bytes(page) {
        assert.match(await page.textContent("#summary"), /^[\d,]+ bytes by the arena clock summed/);
        assert.equal(await page.textContent("#kernel-name"), "large: 1,427 bytes");
        assert.doesNotMatch(await page.innerText("body"), /\d (ns|us|ms|s)\b|\btime\b|slow/i);
    },

    async bare(page) {
        assert.deepEqual(await column(page, "kernel-table", 1), ["800 ns", "900 ns", "0 ns"]);
        assert.match(await page.textContent("#plot-note"), /no counter/);
    },

    async marks(page) {
        const indent = "    ";
        assert.deepEqual(await column(page, "kernel-table", 5),
                         ["long", indent + "brief ~", "(unaccounted)"]);
    },

    async unnamed(page) {
        assert.equal(await page.textContent("#range"), "none");
        assert.ok(await page.isHidden("#detail"));
    },

    async large(page) {
        assert.equal((await kernelNames(page))[0], "k77777");
        assert.ok(await page.locator("*").count() < 1000);
        await sortBy(page, "kernels", "Place");
        await page.click("#next");
        assert.equal(await page.textContent("#range"), "13 to 24 of 100,000");
        assert.equal((await kernelNames(page))[0], "k99988");
        await page.fill("#search", "k54321");
        assert.deepEqual(await kernelNames(page), ["k54321"]);
        await page.fill("#search", "");
    },
};

async function main([scene, path, screenshot]) {
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync"],
    });
    try {
        const page = await browser.newPage({viewport: {width: 1280, height: 900}});
        const url = pathToFileURL(path).href, problems = [];
        page.setDefaultTimeout(120000);
        page.on("pageerror", error => problems.push(error.message));
        page.on("console", message => problems.push(message.text()));
        page.on("request", request => request.url() === url || problems.push(request.url()));
        await page.goto(url);
        await scenes[scene](page);
        await page.screenshot({path: screenshot, fullPage: true});
        assert.doesNotMatch(await page.textContent("main"), /NaN|undefined|Infinity/);
        assert.deepEqual(problems, []);
    } finally {
        await browser.close();
    }
}

main(process.argv.slice(2)).catch(error => {
    console.error(error);
    process.exitCode = 1;
});
