// The rules for all JavaScript. A page's scripts are joined into one, so lint.sh checks them as joined.
"use strict";
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
    js.configs.recommended,
    {
        languageOptions: {sourceType: "script", globals: globals.browser},
        rules: {"eqeqeq": ["error", "smart"], "no-var": "error", "prefer-const": "error", "no-control-regex": "off",
                "max-len": ["error", 140]},
    },
    // The tests run in node, and send functions to the browser.
    {files: ["tests/**"], languageOptions: {sourceType: "commonjs", globals: globals.node}},
    // A page need not use all that the common scripts offer.
    {files: ["src/**"], rules: {"no-unused-vars": ["error", {vars: "local"}]}},
];
