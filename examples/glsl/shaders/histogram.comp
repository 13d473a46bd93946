#version 450
// Counts an image's pixels by brightness: in shared memory first, then once for each group.

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) uniform readonly image2D picture;
layout(binding = 1) buffer Histogram {
    uint bins[256];
};

shared uint group_bins[256];

void main() {
    uint mine = gl_LocalInvocationIndex;
    group_bins[mine] = 0;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(picture)))) {
        float brightness = dot(imageLoad(picture, pixel).rgb, vec3(0.2126, 0.7152, 0.0722));
        atomicAdd(group_bins[min(uint(256.0 * brightness), 255u)], 1u);
    }
    barrier();

    if (group_bins[mine] != 0)
        atomicAdd(bins[mine], group_bins[mine]);
}
