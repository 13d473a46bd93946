# shellcheck shell=sh
# The figures that repeat exactly. Source this in the folder that holds the benchmark's programs.

instructions_of() {
    valgrind --tool=callgrind --callgrind-out-file=callgrind.out "$@" >output 2>errors ||
        { cat errors >&2 && return 1; }
    sed -n 's/^summary: //p' callgrind.out
}

# Two runs of different lengths, so that start-up drops out.
instructions_in_a_turn() {
    short=$(instructions_of "$1" "$2" 1000) && long=$(instructions_of "$1" "$2" 3000) &&
        echo $(((long - short + 1000) / 2000))
}

# instructions PROGRAM CASE: in one unit of the case, without those of the loop around it.
instructions() {
    loop=$(instructions_in_a_turn "$1" nothing) && all=$(instructions_in_a_turn "$1" "$2") &&
        echo $(((all - loop) / $(cat output)))
}

# Those of a kernel's beginning and end, without its scopes.
kernel_instructions() {
    with=$(instructions "$1" kernel) && without=$(instructions "$1" twelve-scopes) &&
        echo $((with - without))
}

call_site_bytes() {
    size -A site-on.o site-off.o |
        awk '/:$/ { sign = sign ? -1 : 1 } /^\.text/ { sum += sign * $2 } END { print sum }'
}

# glsl_percent ON OFF SHADERS: how many more instructions the timed build runs.
glsl_percent() {
    on=$(instructions_of "$1" --quiet "$3") && off=$(instructions_of "$2" --quiet "$3") &&
        awk -v on="$on" -v off="$off" 'BEGIN { printf "%.3f\n", 100 * (on - off) / off }'
}
