# shellcheck shell=sh
# For suites that use a page in a headless browser; it follows common.sh. VIEWER holds the npm packages, and
# CHROMIUM and FIREFOX name the browsers. The screenshots are left in BUILD/tests/cli/screenshots.
mkdir -p "$BUILD/tests/cli/screenshots"
CHROMIUM=${CHROMIUM:-chromium} FIREFOX=${FIREFOX:-firefox-esr}

# browse FILE SCENE [BROWSER] plays a scene of tests/cli/page/FILE.js.
browse() {
    browser=$(command -v "${3:-$CHROMIUM}")
    NODE_PATH=$VIEWER/node_modules node "$ROOT/tests/cli/page/$1.js" "$2" "$browser" \
        "$BUILD/tests/cli/screenshots/$1-$2.png"
}
