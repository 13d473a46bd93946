#version 450
#extension GL_EXT_control_flow_attributes : require
// One direction of a Gaussian blur. The optimiser unrolls the loop.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Settings {
    vec2 stride;
    float sigma;
};

const int RADIUS = 6;

float weight(int distance) {
    return exp(-0.5 * float(distance * distance) / (sigma * sigma));
}

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int tap = -RADIUS; tap <= RADIUS; tap++) {
        sum += weight(tap) * texture(picture, uv + float(tap) * stride);
        total += weight(tap);
    }
    colour = sum / total;
}
