/* Names addresses, with binutils: addr2line for functions and lines, nm for functions where there
 * is no debug information, and readelf for where a file's bytes are loaded. */
#include "hotspots.h"
#include "launch.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* ---- Tools ---- */

FILE *output_of_tool(const char *const *argv, FILE *input) {
    FILE *output = new_scratch_file();
    if (input)
        rewind(input);
    launch tool = {.argv = (char *const *)argv, .input = input ? fileno(input) : NO_INPUT};
    pid_t child = start_tool(&tool, fileno(output));
    int status;
    bool has_worked = child && waitpid(child, &status, 0) == child && status == 0;
    if (input)
        fclose(input);
    rewind(output);
    if (has_worked)
        return output;
    fclose(output);
    return NULL;
}

char *next_line_of(FILE *output) {
    static char *line;
    static size_t capacity;
    if (!output || getline(&line, &capacity, output) < 0)
        return NULL;
    line[strcspn(line, "\n")] = 0;
    return line;
}

static void close_output(FILE *output) {
    if (output)
        fclose(output);
}

void require_binutils(void) {
    static const char *const tools[] = {"addr2line", "nm", "readelf"};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        FILE *output = output_of_tool((const char *[]){tools[i], "--version", NULL}, NULL);
        if (!output)
            die("--hotspots needs %s: install binutils", tools[i]);
        fclose(output);
    }
}

/* ---- The map ---- */

size_t module_in(code_map *code, const char *path, uint64_t used_ns) {
    size_t number = number_of(&code->module_numbers, path, strlen(path));
    if (number == code->modules.count)
        PUSH(code->modules, (code_module){intern(&code->names, path), .first_used_ns = used_ns});
    code_module *module = &code->modules.at[number];
    module->first_used_ns = lesser(module->first_used_ns, used_ns);
    return number;
}

size_t address_in(code_map *code, size_t module, uint64_t address) {
    size_t number = number_of(&code->address_numbers, KEY(module, address));
    if (number == code->addresses.count)
        PUSH(code->addresses, (code_address){module, address, .place = NONE});
    return number;
}

void want_address(code_map *code, size_t address) {
    code_address *wanted = &code->addresses.at[address];
    if (!wanted->is_wanted)
        PUSH(code->modules.at[wanted->module].wanted, address);
    wanted->is_wanted = true;
}

static size_t place_in(code_map *code, code_place place) {
    size_t number =
        number_of(&code->place_numbers,
                  KEY((uintptr_t)place.function, (uintptr_t)place.file, (uintptr_t)place.module,
                      (uintptr_t)place.inlined_in, (uintptr_t)place.called_at, place.line));
    if (number == code->places.count)
        PUSH(code->places, place);
    return number;
}

void free_code_map(code_map *code) {
    for (size_t i = 0; i < code->modules.count; i++)
        free(code->modules.at[i].wanted.at);
    free(code->samples.at);
    free(code->modules.at);
    free(code->addresses.at);
    free(code->places.at);
    free_dictionary(&code->names);
    free_dictionary(&code->module_numbers);
    free_dictionary(&code->address_numbers);
    free_dictionary(&code->place_numbers);
}

/* ---- Ranges: a file's sections, and its functions ---- */

typedef struct code_range {
    uint64_t start, size;
    uint64_t loaded_at;   /* of a section */
    const char *function; /* or null */
    bool has_stubs;       /* it is a section that the linker made, to call other modules */
} code_range;

typedef LIST(code_range) range_list;

static int compare_with_range(const void *address, const void *range) {
    const code_range *r = range;
    uint64_t at = *(const uint64_t *)address;
    return at < r->start ? -1 : at - r->start >= r->size;
}

/* The ranges are in order. Null if none holds the address. */
static const code_range *range_of(const range_list *ranges, uint64_t address) {
    if (!ranges->count)
        return NULL;
    return bsearch(&address, ranges->at, ranges->count, sizeof *ranges->at, compare_with_range);
}

/* Those of code. A line reads "[15] .text PROGBITS ADDRESS OFFSET SIZE 00 AX ...". */
static range_list sections_of(const char *path) {
    range_list sections = {0};
    FILE *output = output_of_tool((const char *[]){"readelf", "-SW", path, NULL}, NULL);
    for (char *line; (line = next_line_of(output));) {
        char *rest = strstr(line, " PROGBITS ");
        if (!rest || !strchr(rest, 'X'))
            continue;
        code_range section = {.loaded_at = strtoull(rest + strlen(" PROGBITS "), &rest, 16)};
        section.start = strtoull(rest, &rest, 16);
        section.size = strtoull(rest, &rest, 16);
        section.has_stubs = strstr(line, " .plt") != NULL;
        PUSH(sections, section);
    }
    close_output(output);
    return sections;
}

/* A line reads "ADDRESS SIZE KIND NAME". addr2line would name the symbol before an address, even
 * one that ends short of it. */
static range_list functions_of(code_map *code, const char *path) {
    range_list functions = {0};
    FILE *output = output_of_tool(
        (const char *[]){"nm", "-C", "-n", "-S", "--defined-only", path, NULL}, NULL);
    for (char *rest; (rest = next_line_of(output));) {
        code_range function = {.start = strtoull(rest, &rest, 16)};
        function.size = strtoull(rest, &rest, 16);
        if (strlen(rest) <= strlen(" T ") || !strchr("TtWw", rest[1]) || rest[2] != ' ')
            continue;
        function.function = intern(&code->names, rest + strlen(" T "));
        if (function.size)
            PUSH(functions, function);
    }
    close_output(output);
    return functions;
}

/* ---- Lines ---- */

/* The text reads "FILE:LINE", and may go on " (discriminator 2)". The line is 0 if it is unknown.
 */
static code_place read_frame(code_map *code, const char *function, char *text) {
    char *colon = strrchr(text, ':');
    code_place frame = {.function = strcmp(function, "??") ? function : NULL,
                        .line = colon ? strtoull(colon + 1, NULL, 10) : 0};
    if (frame.line)
        frame.file = intern_bytes(&code->names, text, (size_t)(colon - text));
    return frame;
}

static void note_caller(code_map *code, code_place *place, code_place caller) {
    place->inlined_in = caller.function;
    place->called_at = NULL;
    if (!caller.line)
        return;
    char *called_at = formatted("%s:%" PRIu64, caller.file, caller.line);
    place->called_at = intern(&code->names, called_at);
    free(called_at);
}

/* addr2line repeats each address, and then has two lines for each function there, the innermost
 * first. `places` has room for each address. */
static void read_lines(code_map *code, FILE *output, code_place *places, size_t count) {
    size_t addresses = 0, frames = 0;
    for (char *line; (line = next_line_of(output));) {
        if (!strncmp(line, "0x", 2)) {
            addresses++;
            frames = 0;
            continue;
        }
        const char *function = intern(&code->names, line);
        line = next_line_of(output);
        if (!line || !addresses || addresses > count)
            return;
        code_place frame = read_frame(code, function, line), *place = &places[addresses - 1];
        if (frames++)
            note_caller(code, place, frame);
        else
            *place = frame;
    }
}

static uint64_t as_loaded(const code_map *code, const range_list *sections, size_t index) {
    uint64_t address = code->addresses.at[index].address;
    if (!code->is_sampled)
        return address;
    const code_range *section = range_of(sections, address);
    return section ? address - section->start + section->loaded_at : UINT64_MAX;
}

/* GNU ld puts the lines of the functions that it discards at address 0, from where they may reach
 * into real code. Then its stubs, which come first, have a line too, and no low address can be
 * trusted. So `places` has room for one more than is wanted. */
static void find_lines(code_map *code, const code_module *module, code_place *places) {
    enum { LARGEST_FUNCTION_BYTES = 1 << 20 };
    size_t count = module->wanted.count;
    range_list sections = sections_of(module->path);
    FILE *input = new_scratch_file();
    for (size_t i = 0; i < count; i++)
        fprintf(input, "%" PRIx64 "\n", as_loaded(code, &sections, module->wanted.at[i]));
    size_t stubs = 0;
    while (stubs < sections.count && !sections.at[stubs].has_stubs)
        stubs++;
    if (stubs < sections.count)
        fprintf(input, "%" PRIx64 "\n", sections.at[stubs].loaded_at);
    FILE *output =
        output_of_tool((const char *[]){"addr2line", "-afiCe", module->path, NULL}, input);
    read_lines(code, output, places, count + 1);
    close_output(output);

    if (places[count].line)
        warn("the first MiB of %s gets no lines, as discarded code claims them; link it with lld, "
             "or without --gc-sections",
             module->path);
    for (size_t i = 0; places[count].line && i < count; i++)
        if (as_loaded(code, &sections, module->wanted.at[i]) < LARGEST_FUNCTION_BYTES)
            places[i].line = 0;
    free(sections.at);
}

/* ---- A module ---- */

/* A build may link its compiler anew, and the new file would give wrong names. */
static bool has_changed_since_use(const code_module *module, const struct stat *file) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
#ifdef __APPLE__
    struct timespec changed = file->st_ctimespec;
#else
    struct timespec changed = file->st_ctim;
#endif
    double age_ns =
        (double)(now.tv_sec - changed.tv_sec) * 1e9 + (double)(now.tv_nsec - changed.tv_nsec);
    return age_ns >= 0 && age_ns < (double)minus(monotonic_ns(), module->first_used_ns);
}

static void name_module(code_map *code, const code_module *module) {
    struct stat file;
    bool is_file = module->path[0] == '/' && module->path[1] != '/'; /* "//anon" is none */
    bool is_stale =
        is_file && (stat(module->path, &file) != 0 || has_changed_since_use(module, &file));
    if (is_stale)
        warn("%s changed or went during the run, so its functions are not named", module->path);
    code_place *places = allocate(module->wanted.count + 1, sizeof *places);
    range_list functions = {0};
    if (is_file && !is_stale)
        find_lines(code, module, places);
    if (is_file && !is_stale && !code->is_sampled)
        functions = functions_of(code, module->path);

    const char *name = intern(&code->names, without_folder(module->path));
    for (size_t i = 0; i < module->wanted.count; i++) {
        code_address *address = &code->addresses.at[module->wanted.at[i]];
        const code_range *range = range_of(&functions, address->address);
        code_place place = places[i];
        if (!place.line || !place.function)
            place = (code_place){.function = range ? range->function : address->symbol};
        if (is_stale)
            place.function = NULL;
        place.module = name;
        address->place = place_in(code, place);
    }
    free(functions.at);
    free(places);
}

void name_addresses(code_map *code) {
    for (size_t i = 0; i < code->modules.count; i++)
        if (code->modules.at[i].wanted.count)
            name_module(code, &code->modules.at[i]);
    code->is_named = true;
}
