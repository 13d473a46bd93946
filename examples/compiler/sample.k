// The kernels that `make demo` compiles. The language is a part of C.

int gcd(int a, int b) {
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// A row of five taps, 1 4 6 4 1, with the result kept to a byte.
int blur_h(int p0, int p1, int p2, int p3, int p4) {
    int edge = 1;
    int near = 4 * edge;
    int centre = near + 2;
    int weight = 2 * edge + 2 * near + centre;
    int sum = p0 * edge + p1 * near + p2 * centre + p3 * near + p4 * edge;
    int mean = (sum + weight / 2) / weight;
    if (mean < 0)
        return 0;
    if (mean > 255)
        return 255;
    return mean;
}

// How many points of a size by size grid stay in the Mandelbrot set, in 12-bit fixed point.
int mandelbrot(int size, int limit) {
    int one = 1 << 12;
    int inside = 0;
    int row = 0;
    while (row < size) {
        int cy = row * 2 * one / size - one;
        int column = 0;
        while (column < size) {
            int cx = column * 3 * one / size - 2 * one;
            int x = 0;
            int y = 0;
            int steps = 0;
            while (steps < limit && x * x + y * y <= 4 * one * one) {
                int next_x = (x * x - y * y) / one + cx;
                y = 2 * x * y / one + cy;
                x = next_x;
                steps = steps + 1;
            }
            if (steps == limit)
                inside = inside + 1;
            column = column + 1;
        }
        row = row + 1;
    }
    return inside;
}
