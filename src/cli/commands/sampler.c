/* Takes samples with perf. It is attached to the command itself, and the programs that we then
 * start inherit that. So they are started, ended and measured as they are without it.
 *
 * perf takes orders on a socket, and answers each there. */
#include "hotspots.h"
#include "launch.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* perf adds ":u" to this name if it may not sample the system's own code. */
#define EVENT_NAME "tickslot"

/* ---- Starting ---- */

/* False if perf has ended. */
static bool give_order(const sampler *running, const char *order) {
    char answer[16];
    return send(running->control, order, strlen(order), MSG_NOSIGNAL) > 0 &&
           recv(running->control, answer, sizeof answer, 0) > 0;
}

static _Noreturn void explain_refusal(void) {
    if (!output_of_tool((const char *[]){"perf", "--version", NULL}, NULL))
        die("--hotspots needs perf: install linux-perf or linux-tools, or use --clock blocks");
    die("perf cannot sample here: set kernel.perf_event_paranoid to 2 or less, give a container "
        "CAP_PERFMON, and have perf 5.12 or later; or use --clock blocks");
}

sampler start_sampler(void) {
    sampler running = {.folder = new_temporary_folder("samples")};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        die("cannot make a socket for perf");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    running.control = ends[0];
    phrase event = phrase_of("--event=cpu-clock/period=%d,name=" EVENT_NAME "/", TKS_SAMPLE_NS);
    phrase control = phrase_of("--control=fd:%d,%d", ends[1], ends[1]);
    phrase target = phrase_of("--pid=%ld", (long)getpid());
    char *output = formatted("--output=%s/samples", running.folder->path);
    char *argv[] = {"perf",           "record",
                    event.text,       "--clockid=monotonic",
                    "--no-buildid",   "--no-buildid-cache",
                    "--no-bpf-event", "--delay=-1",
                    control.text,     target.text,
                    output,           NULL};
    running.perf = start_tool(&(launch){.argv = argv, .input = NO_INPUT}, NO_OUTPUT);
    close(ends[1]);
    free(output);
    if (!give_order(&running, "enable\n"))
        explain_refusal();
    return running;
}

/* ---- Where each process has its code ---- */

typedef struct code_mapping {
    uint64_t start, size, offset;
    const char *path;
} code_mapping;

typedef LIST(code_mapping) mapping_list;

typedef struct script_reader {
    code_map *code;
    dictionary pids;
    LIST(mapping_list) processes;
} script_reader;

/* It is good until the next call. */
static mapping_list *mappings_of(script_reader *reader, uint64_t pid) {
    size_t number = number_of(&reader->pids, KEY(pid));
    if (number == reader->processes.count)
        PUSH(reader->processes, (mapping_list){0});
    return &reader->processes.at[number];
}

/* The number that follows the mark, past which `rest` is moved; or 0. */
static uint64_t number_after(char **rest, const char *mark, int base) {
    char *found = strstr(*rest, mark);
    return found ? strtoull(found + strlen(mark), rest, base) : 0;
}

/* "... [0x7f4d680d2000(0x156000) @ 0x26000 fe:00 332835 0]: r-xp /lib/libc.so.6" */
static void read_mapping(script_reader *reader, uint64_t pid, char *rest) {
    code_mapping mapping = {.start = number_after(&rest, "[", 16)};
    mapping.size = number_after(&rest, "(", 16);
    mapping.offset = number_after(&rest, "@", 16);
    const char *end = strstr(rest, "]: ");
    const char *blank = end ? strchr(end + strlen("]: "), ' ') : NULL;
    if (!blank)
        return;
    mapping.path = intern(&reader->code->names, blank + 1);
    mapping_list *own = mappings_of(reader, pid);
    PUSH(*own, mapping);
}

/* "...(PID:THREAD):(PARENT:THREAD)" */
static void read_fork(script_reader *reader, char *rest) {
    uint64_t pid = number_after(&rest, "(", 10), parent = number_after(&rest, "(", 10);
    if (pid == parent)
        return;
    mapping_list inherited = *mappings_of(reader, parent), *own = mappings_of(reader, pid);
    own->count = 0;
    for (size_t i = 0; i < inherited.count; i++)
        PUSH(*own, inherited.at[i]);
}

/* The newest mapping counts. */
static code_mapping mapping_at(script_reader *reader, uint64_t pid, uint64_t address) {
    const mapping_list *own = mappings_of(reader, pid);
    for (size_t i = own->count; i--;)
        if (address - own->at[i].start < own->at[i].size)
            return own->at[i];
    return (code_mapping){.path = address >> 63 ? SYSTEM_MODULE : "[unknown]"};
}

/* ---- Stopping, and reading the samples ---- */

/* "EVENT:  5581b4aeb1c3 main" */
static void read_sample(script_reader *reader, uint64_t pid, code_sample taken, char *rest) {
    code_map *code = reader->code;
    code->with_system &= !begins_with(rest, EVENT_NAME ":u");
    uint64_t at = number_after(&rest, " ", 16);
    code_mapping in = mapping_at(reader, pid, at);
    size_t module = module_in(code, in.path, taken.time_ns);
    taken.address = address_in(code, module, at - in.start + in.offset);
    if (*rest && strcmp(rest + 1, "[unknown]") != 0)
        code->addresses.at[taken.address].symbol = intern(&code->names, rest + 1);
    PUSH(code->samples, taken);
}

/* "4711/4712  4865.369082671: EVENT" */
static void read_event(script_reader *reader, char *rest) {
    uint64_t pid = number_after(&rest, "", 10);
    code_sample event = {.thread = number_after(&rest, "/", 10), .address = NONE};
    event.time_ns = number_after(&rest, "", 10) * 1000000000;
    event.time_ns += number_after(&rest, ".", 10);
    rest += strspn(rest, ": ");
    if (begins_with(rest, EVENT_NAME))
        read_sample(reader, pid, event, rest);
    else if (begins_with(rest, "PERF_RECORD_MMAP2"))
        read_mapping(reader, pid, rest);
    else if (begins_with(rest, "PERF_RECORD_FORK"))
        read_fork(reader, rest);
    else if (begins_with(rest, "PERF_RECORD_EXIT") || begins_with(rest, "PERF_RECORD_COMM exec"))
        PUSH(reader->code->samples, event);
}

static int compare_samples(const void *left, const void *right) {
    const code_sample *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->time_ns, b->time_ns);
}

static void read_samples(code_map *code, FILE *script) {
    script_reader reader = {.code = code};
    code->with_system = true;
    for (char *line; (line = next_line_of(script));)
        read_event(&reader, line);
    SORT(code->samples, compare_samples);
    for (size_t i = 0; i < reader.processes.count; i++)
        free(reader.processes.at[i].at);
    free(reader.processes.at);
    free_dictionary(&reader.pids);
}

void stop_sampler(sampler *running, code_map *code) {
    give_order(running, "stop\n");
    waitpid(running->perf, NULL, 0);
    close(running->control);
    char *input = formatted("--input=%s/samples", running->folder->path);
    FILE *script = output_of_tool(
        (const char *[]){"perf", "script", input, "--ns", "--hide-call-graph", "--show-mmap-events",
                         "--show-task-events", "--fields=pid,tid,time,event,ip,sym", NULL},
        NULL);
    free(input);
    remove_private_folder(running->folder);
    if (!script) {
        warn("perf's samples of this run could not be read; is TMPDIR full?");
        return;
    }
    read_samples(code, script);
    fclose(script);
}
