#!/bin/sh
# many-loops.sh [LARGEST]: prints 40 C functions, each a row of from 4 to LARGEST loops. Some passes of
# clang and gcc take more than linear time on them.
awk -v largest="${1:-128}" 'BEGIN {
    for (f = 0; f < 40; f++) {
        step = (f * 17) % 40 # sizes out of order, so that drift does not look like growth
        loops = int(4 * (largest / 4) ^ (step / 39))
        printf "int loops_%d_%d(int *items, int count) {\n    int sum = 0;\n", loops, f
        for (i = 0; i < loops; i++)
            printf "    for (int i = 0; i < count; i++) items[i] = sum = sum * %d + items[i];\n", 2 * i + 3
        print "    return sum;\n}"
    }
}'
