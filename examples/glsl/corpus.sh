#!/bin/sh
# corpus.sh FOLDER [COUNT]: writes COUNT shaders of varied size there, 300 unless told.
#
# Each chains effects, from 1 to 64 of them spread evenly on a log scale: arithmetic, a branch, a
# loop, a call or an array. The same COUNT always gives the same files.
set -eu
case $#:${2:-300} in 0:* | *:*[!0-9]*)
    echo "usage: $0 FOLDER [COUNT]" >&2
    exit 2
    ;;
esac
mkdir -p -- "$1"
cd -- "$1"

awk -v count="${2:-300}" '
function below(n) {
    state = (state * 16807 + 11) % 2147483647
    return state % n
}

function number() { return "0." (100 + below(900)) }
function mixed() { return "c." swizzles[below(4) + 1] }
function put(line) { print line >file }

function effect(    kind) {
    kind = below(6)
    if (kind == 0) {
        put("    if (c.x > " number() ")\n        c = mix(c, " mixed() ", " number() ");")
        put("    else\n        c += " number() " * sin(" mixed() ");")
    } else if (kind == 1) {
        put("    for (int i = 0; i < " (2 + below(6)) "; i++)")
        put("        c += " number() " * textureLod(picture, c.xy + float(i) * uv, 0.0);")
    } else if (kind == 2) {
        put("    c = tone(" mixed() ", " number() ");")
    } else if (kind == 3) {
        put("    {\n        vec4 taps[2] = vec4[](c, " mixed() ");")
        put("        c = taps[0] * " number() " + taps[1] * taps[1];\n    }")
    } else {
        put("    c = fract(c * " number() " + " mixed() " * settings[" below(8) "]);")
    }
}

function shader(compute,    effects) {
    put("#version 450\nlayout(binding = 0) uniform sampler2D picture;")
    put("layout(binding = 1) uniform Settings { vec4 settings[8]; };")
    if (compute) {
        put("layout(local_size_x = 8, local_size_y = 8) in;")
        put("layout(binding = 2, rgba8) uniform writeonly image2D result;")
    } else {
        put("layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 result;")
    }
    put("\nvec4 tone(vec4 c, float knee) {\n    if (c.w < knee)\n        return c * c;")
    put("    return c / (knee + abs(c));\n}\n\nvoid main() {")
    if (compute)
        put("    vec2 uv = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(result));")
    put("    vec4 c = textureLod(picture, uv, 0.0);")
    for (effects = int(64 ^ (below(1000) / 999)); effects > 0; effects--)
        effect()
    put(compute ? "    imageStore(result, ivec2(gl_GlobalInvocationID.xy), c);" : "    result = c;")
    put("}")
}

BEGIN {
    state = 2024
    split("yzwx zwxy wzyx yxwz", swizzles, " ")
    for (n = 1; n <= count; n++) {
        file = sprintf("effect_%03d.%s", n, n % 4 ? "frag" : "comp")
        shader(n % 4 == 0)
        close(file)
    }
}'
