#!/bin/sh
# Has page/costs.js look at the whole costs of an imported build, on each page.
. tests/cli/builds.sh
. tests/cli/page/browse.sh

on_two_builds() {
    runs_of 0 old.log
    runs_of 800 new.log
    sed -i 's|"b.h"|"<b>/a/folder/with/a/long/name/and/another/inside/it/b.h"|' old.log new.log
    browse costs "$1"
}

for scene in report comparison history; do check on_two_builds $scene; done
finish
