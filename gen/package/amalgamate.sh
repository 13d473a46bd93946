#!/bin/sh
# amalgamate.sh h|c: prints tickslot.h or tickslot.c, which hold the whole library between them.
set -eu
export LC_ALL=C
cd "$(dirname "$0")/../.."

# Prints C text with each of our files in place of its first #include.
expand() {
    awk -v hide="$1" '
        function emit(line, from_system) {
            # What a system header declares must not be taken for ours, and hidden.
            if (hide && from_system != in_system)
                print "#pragma GCC visibility " (from_system ? "push(default)" : "pop")
            in_system = from_system
            print line
        }
        function take(line, folder,    part, path, status) {
            if (line ~ /^#include <tickslot\//)
                return
            if (line !~ /^#include "/ || line ~ /"tickslot\.h"/)
                return emit(line, line ~ /^#include </)
            split(line, part, "\"")
            path = folder part[2]
            while (sub(/[^\/]+\/\.\.\//, "", path)) {}
            if (seen[path]++)
                return
            folder = path
            sub(/[^\/]*$/, "", folder)
            emit("\n/* ======== " path " ======== */\n", 0)
            while ((status = getline line < path) > 0)
                take(line, folder)
            if (status < 0) {
                print "amalgamate.sh: cannot read " path > "/dev/stderr"
                exit 1
            }
        }
        { take($0, "") }'
}

echo "/* tickslot.$1: part of the amalgamation of tickslot, written by its build. Do not edit."
echo " *"
sed 's/^/ * /; s/ $//' LICENSE
echo " */"

if [ "$1" = h ]; then
    expand 0 <<END
#include "include/tickslot/runtime.h"
#if defined(TKS_LIST) || defined(TKS_ENTRIES_)
#include "include/tickslot/table.h"
#ifdef TKS_IGC
#include "include/tickslot/igc.h"
#endif
#endif
END
else
    # The systems' files are last, so that the macros of <windows.h> reach no other.
    expand 1 <<END
#define TKS_BUILDING_LIBRARY
#include "src/platform/platform.h"
#include "tickslot.h"
#pragma GCC visibility push(hidden)
$(printf '#include "%s"\n' src/base/*.c src/record/*.c src/profile/*.c src/output/*.c src/process/*.c src/entry/*.c src/platform/*.c)
#pragma GCC visibility pop
END
fi
