/* Work in proportion to `steps`, for a program, a shared library or a plugin. */
#ifdef __cplusplus
extern "C" void work(unsigned steps);
#endif

__attribute__((noinline)) void work(unsigned steps) {
    volatile unsigned state = 0;
    for (unsigned i = 0; i < steps; i++)
        if (i % 2)
            state = state + 1;
}
