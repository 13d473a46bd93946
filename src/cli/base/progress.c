#include "progress.h"

#include <time.h>
#include <unistd.h>

bool is_capable_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return !(kind && !strcmp(kind, "dumb")) && isatty(descriptor);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

progress start_progress(void) {
    return (progress){seconds() + 0.3, is_capable_terminal(STDERR_FILENO), false};
}

void show_progress(progress *bar, double done, const char *format, ...) {
    static const char full[] = "##############################";
    enum { WIDTH = sizeof full - 1 };
    if (!bar->on_terminal || seconds() < bar->next_s)
        return;
    bar->next_s = seconds() + 0.1;
    bar->drawn = true;
    va_list arguments;
    va_start(arguments, format);
    char *label = formatted_visibly(format, arguments);
    va_end(arguments);
    if (isnan(done))
        fprintf(stderr, "\r%s\033[K", label);
    else
        fprintf(stderr, "\r[%-*.*s] %3.0f%% %s\033[K", WIDTH, (int)(fmin(done, 1) * WIDTH), full,
                100 * fmin(done, 1), label);
    free(label);
}

void end_progress(progress *bar) {
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    bar->drawn = false;
}
