#version 450
// Marches rays through a scene of distance fields. scene() is called from nine places, so inlining
// makes the module many times larger than its source suggests.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Frame {
    mat4 camera;
    vec4 lights[3]; // position, and strength in w
    float seconds;
};

struct Surface {
    float distance;
    vec3 tint;
};

Surface nearer(Surface a, Surface b) {
    if (a.distance < b.distance)
        return a;
    return b;
}

Surface melted(Surface a, Surface b, float width) {
    float share = smoothstep(-width, width, a.distance - b.distance);
    float bulge = width * share * (1.0 - share);
    return Surface(mix(a.distance, b.distance, share) - bulge, mix(a.tint, b.tint, share));
}

float ball(vec3 p, vec3 centre, float radius) {
    return distance(p, centre) - radius;
}

float ring(vec3 p, float radius, float thickness) {
    return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

Surface ground(vec3 p) {
    bool dark = (int(floor(p.x)) + int(floor(p.z))) % 2 == 0;
    return Surface(p.y + 1.0, dark ? vec3(0.2) : vec3(0.8));
}

Surface scene(vec3 p) {
    Surface bouncing = Surface(ball(p, vec3(0.0, sin(seconds), 0.0), 0.6), vec3(0.9, 0.3, 0.2));
    Surface hoop = Surface(ring(p, 1.1, 0.2), vec3(0.2, 0.4, 0.9));
    return nearer(melted(bouncing, hoop, 0.4), ground(p));
}

vec3 normal_at(vec3 p) {
    const vec2 nudge = vec2(0.001, 0.0);
    return normalize(vec3(scene(p + nudge.xyy).distance - scene(p - nudge.xyy).distance,
                          scene(p + nudge.yxy).distance - scene(p - nudge.yxy).distance,
                          scene(p + nudge.yyx).distance - scene(p - nudge.yyx).distance));
}

// How far the ray gets, up to `limit`.
float march(vec3 from, vec3 direction, float limit) {
    float travelled = 0.02;
    for (int i = 0; i < 96 && travelled < limit; i++) {
        float free = scene(from + travelled * direction).distance;
        if (free < 0.001)
            return travelled;
        travelled += free;
    }
    return limit;
}

vec3 shade(vec3 p, vec3 view) {
    vec3 normal = normal_at(p), tint = scene(p).tint, light = 0.05 * tint;
    for (int i = 0; i < lights.length(); i++) {
        float away = distance(lights[i].xyz, p);
        vec3 towards = (lights[i].xyz - p) / away;
        if (march(p, towards, away) < away)
            continue;
        float gloss = pow(max(dot(reflect(view, normal), towards), 0.0), 40.0);
        light += (tint * max(dot(normal, towards), 0.0) + gloss) * lights[i].w / (away * away);
    }
    return light;
}

void main() {
    const float horizon = 40.0;
    vec3 eye = camera[3].xyz, view = normalize(mat3(camera) * vec3(2.0 * uv - 1.0, -1.5));
    float depth = march(eye, view, horizon);
    vec3 light = mix(shade(eye + depth * view, view), vec3(0.6, 0.7, 0.9), depth / horizon);
    colour = vec4(pow(light / (1.0 + light), vec3(1.0 / 2.2)), 1.0);
}
