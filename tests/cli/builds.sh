# shellcheck shell=sh
# The traces of a small C++ build, with known costs.
. tests/cli/traces.sh

# a_build FOLDER [MORE [NOISE]]: with MORE, b.cpp's b.h includes big.h too, which takes so long.
a_build() {
    more=${2:-0} noise=${3:-0}
    mkdir -p "$1"
    {
        header /inc/part.h 20 110 && header /inc/lib/../big.h 10 120 && header ./a.h 0 150
        span InstantiateClass 210 220 'list<int>' && span InstantiateClass 205 230 'list<list<int>>'
        span InstantiateFunction 200 240 'sort<int>'
        span Frontend 0 300
        span SROAPass 300 310 _Z4sortIiEvT_ && span SROAPass 310 311 _Z4oncev && span ModuleToFunctionPassAdaptor 300 311
        span OptFunction 320 350 _Z4sortIiEvT_
        span Backend 300 $((400 + noise))
    } | traced >"$1/a.cpp.json"
    {
        [ "$more" = 0 ] || header /inc/big.h 1 $((1 + more + noise))
        header b.h 0 $((10 + more + noise))
        header /inc/part.h 1010 1100 && header /inc/big.h 1000 1105
        span InstantiateClass 1200 1207 'list<int>'
        span Frontend 0 $((1300 + more))
        span OptFunction $((1300 + more)) $((1305 + more)) _Z4sortIcEvT_
        span Backend $((1300 + more)) $((1320 + more))
    } | traced >"$1/b.cpp.json"
}

# runs_of MORE LOG: five runs of that build.
runs_of() {
    for number in 0 1 2 3 4; do
        a_build "run$number" "$1" $((number % 2))
        run import "run$number" -o -
        sed "s/^{\"v\":1,/&\"run\":\"$number\",/" out
    done >"$2"
}
