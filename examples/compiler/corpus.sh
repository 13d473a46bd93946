#!/bin/sh
# corpus.sh [COUNT [SEED]]: prints COUNT random kernels for kc, 200 unless told.
#
# Sizes are spread evenly on a log scale, from 4 to 4,000 statements (LARGEST sets another top), and
# one seed always gives the same text. Each kernel is kernel_N(int a, int b, int c); it ends, and
# with -fwrapv its result is defined in C, so a C compiler can judge what kc makes of it.
set -eu
for number in "${1:-200}" "${2:-1}" "${LARGEST:-4000}"; do
    case $number in *[!0-9]*)
        echo "usage: [LARGEST=STATEMENTS] $0 [COUNT [SEED]]: '$number' is not a number" >&2
        exit 2
        ;;
    esac
done

awk -v count="${1:-200}" -v seed="${2:-1}" -v largest="${LARGEST:-4000}" '
# Our own generator, as rand() differs from one awk to the next.
function below(n) {
    seed = (seed * 48271 + 1) % 2147483647
    return seed % n
}

# Mostly the newest variables, as in real code, so that not all of them stay live.
function variable(    reach) {
    reach = below(8) && in_scope > 6 ? 6 : in_scope
    return names[in_scope - below(reach)]
}

function expression(depth,    kind, left) {
    if (depth == 0)
        return below(4) ? variable() : below(3) ? below(3) : below(100000)
    kind = below(16)
    if (kind == 0 && repeatable != "")
        return repeatable
    left = expression(depth - 1)
    if (kind == 1)
        return substr("-~!", below(3) + 1, 1) "(" left ")"
    if (kind == 2)
        return "(" left (below(2) ? " / " : " % ") "((" variable() " & 255) + 1))"
    if (kind == 3)
        return "(" left (below(2) ? " << " : " >> ") below(32) ")"
    left = left " " operators[below(operator_count) + 1] " "
    return repeatable = "(" left expression(below(depth)) ")"
}

function block(size, indent, depth,    outer, kind, inner, value) {
    outer = in_scope
    for (; size > 0; size--) {
        kind = below(10)
        inner = size > 3 && depth < 3 && kind < 2 ? 2 + below(size < 12 ? size - 3 : 9) : 0
        size -= inner
        if (inner && kind == 0) {
            value = "i" ++serial
            print indent "int " value " = 0;"
            print indent "while (" value " < " (2 + below(3)) ") {"
            block(inner, indent "    ", depth + 1)
            print indent "    " value " = " value " + 1;\n" indent "}"
        } else if (inner) {
            print indent "if (" expression(2) ") {"
            block(int(inner / 2), indent "    ", depth + 1)
            print indent "} else {"
            block(inner - int(inner / 2), indent "    ", depth + 1)
            print indent "}"
        } else if (kind < 5) {
            value = expression(3)
            print indent "int " (names[++in_scope] = "x" ++serial) " = " value ";"
        } else {
            value = kind < 8 ? "sum" : variable()
            print indent value " = " (kind < 8 ? "sum * 31 + " : "") expression(3) ";"
        }
    }
    in_scope = outer
    repeatable = ""
}

BEGIN {
    operator_count = split("+ + + - - * * ^ ^ & | < <= > >= == != && ||", operators, " ")
    for (n = 1; n <= count; n++) {
        in_scope = split("a b c", names, " ")
        serial = 0
        print "int kernel_" n "(int a, int b, int c) {\n    int sum = a ^ b ^ c;"
        block(int(4 * (largest / 4) ^ (below(1000) / 999)), "    ", 0)
        print "    return sum;\n}\n"
    }
}'
