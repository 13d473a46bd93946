// The whole costs of an imported build, on each page. costs_page.sh makes the logs.
"use strict";
const assert = require("node:assert/strict");
const {holdToWidths, play, tickslot} = require("./browser.js");

const rowsIn = (reader, id) => reader.page.$$eval(`#${id} tbody tr`, rows => rows.map(row => [...row.cells].map(cell => cell.textContent)));
const rowOf = async (reader, id, name) => (await rowsIn(reader, id)).find(row => row[0] === name);

async function holdToItsPage(reader) {
    assert.equal(await reader.count("b"), 0);
    await holdToWidths(reader, [""]);
}

play({
    async report(reader) {
        tickslot("html", "-o", "page.html", "old.log");
        await reader.open("page.html");
        assert.deepEqual(await rowOf(reader, "overview", "/inc/big.h"), ["/inc/big.h", "215.0 us", "2", "107.5 us", "2"]);
        assert.equal(await reader.text("#overview p"), tickslot("overview", "old.log").split("\n")[0]);
        await holdToItsPage(reader);
    },

    async comparison(reader) {
        tickslot("diff", "--html", "page.html", "old.log", "new.log");
        await reader.open("page.html");
        assert.deepEqual((await rowOf(reader, "costs", "/inc/big.h")).slice(-2), ["more", "2 to 3"]);
        await holdToItsPage(reader);
    },

    async history(reader) {
        tickslot("history", "--html", "page.html", "old.log", "new.log");
        await reader.open("page.html");
        assert.ok(await reader.find("figure", "header /inc/big.h"));
        assert.deepEqual((await rowOf(reader, "comparison", "/inc/big.h")).slice(-2), ["more", "2 to 3"]);
        await holdToItsPage(reader);
    },
});
