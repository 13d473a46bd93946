/* turns COMMAND...: runs the shell commands by turns of 10 ms until all have ended, and prints
 * their processor times in seconds on one line.
 *
 * Short turns make a slow moment of the machine slow all commands alike. The system's scheduler is
 * not left to give them, as it is uneven: it switches away more often from a program that asks for
 * its processor time, and each switch costs that program its caches. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURN_US = 10000, MAX_COMMANDS = 16 };

typedef struct runner {
    const char *command;
    pid_t pid; /* 0 once it has ended */
    double seconds;
} runner;

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void wait_for_stop_or_end(runner *each) {
    int status;
    struct rusage used;
    bool found = each->pid > 0 && wait4(each->pid, &status, WUNTRACED, &used) > 0;
    if (found && WIFSTOPPED(status))
        return;
    if (!found || status) {
        fprintf(stderr, "turns: failed: %s\n", each->command);
        exit(1);
    }
    each->pid = 0;
    each->seconds = seconds(used.ru_utime) + seconds(used.ru_stime);
}

/* The command must begin with `exec`, as only the shell's own process is stopped. */
static runner start_stopped(const char *command) {
    runner started = {command, fork(), 0};
    if (!started.pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        raise(SIGSTOP);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(1);
    }
    wait_for_stop_or_end(&started);
    return started;
}

static void give_turn(runner *each) {
    kill(each->pid, SIGCONT);
    usleep(TURN_US);
    kill(each->pid, SIGSTOP);
    wait_for_stop_or_end(each);
}

int main(int argc, char **argv) {
    int count = argc - 1;
    if (count < 1 || count > MAX_COMMANDS) {
        fputs("usage: turns COMMAND...\n", stderr);
        return 2;
    }
    runner runners[MAX_COMMANDS];
    for (int i = 0; i < count; i++)
        runners[i] = start_stopped(argv[i + 1]);
    for (int left = count, i = 0; left; i = (i + 1) % count) {
        if (!runners[i].pid)
            continue;
        give_turn(&runners[i]);
        left -= !runners[i].pid;
    }
    for (int i = 0; i < count; i++)
        printf("%f%c", runners[i].seconds, i + 1 < count ? ' ' : '\n');
    return 0;
}
