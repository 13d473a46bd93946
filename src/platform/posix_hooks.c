/* platform.h on POSIX systems: the ends of threads, fork, and the module that holds the library. */
#include "platform.h"

#ifndef _WIN32

#include "posix_host.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <dlfcn.h>
#include <mach-o/loader.h>
#else
#include <link.h>
#endif
#ifdef __linux__
#include <sys/syscall.h>
#endif

/* ---- The end of a thread ---- */

/* The host's destructors may time things after ours has run, so ours asks for further rounds. POSIX
 * promises four, and sanitizers take the last for themselves. */
enum { DESTRUCTOR_ROUNDS = 3 };

static const tks_os_hooks *installed_hooks;
static pthread_key_t thread_key;
static atomic_bool have_thread_key;
static TKS_THREAD_LOCAL unsigned rounds_done;

static void run_destructor_round(void *thread) {
    if (thread != &thread_key)
        installed_hooks->at_thread_end(thread);
    if (++rounds_done < DESTRUCTOR_ROUNDS)
        pthread_setspecific(thread_key, &thread_key);
}

void tks_os_install_hooks(const tks_os_hooks *hooks) {
    static atomic_bool installed;
    if (atomic_exchange(&installed, true))
        return;
    host_state host = save_host();
    installed_hooks = hooks;
    have_thread_key = !pthread_key_create(&thread_key, run_destructor_round);
    pthread_atfork(hooks->before_fork, hooks->after_fork_in_parent, hooks->after_fork_in_child);
    restore_host(host, false);
}

bool tks_os_watch_thread(void *thread) {
    if (rounds_done == DESTRUCTOR_ROUNDS)
        return false;
    host_state host = save_host();
    if (have_thread_key)
        pthread_setspecific(thread_key, thread);
    restore_host(host, false);
    return true;
}

void tks_os_stop_watching_threads(void) {
    if (atomic_exchange(&have_thread_key, false))
        pthread_key_delete(thread_key);
}

bool tks_os_thread_lives(uint64_t id) {
#if defined(__linux__) && !defined(TKS_PLAIN_POSIX)
    host_state host = save_host();
    bool failed = syscall(SYS_tgkill, (long)getpid(), (long)id, 0L) != 0;
    return restore_host(host, failed) != ESRCH;
#else
    (void)id;
    return true;
#endif
}

/* ---- The module ---- */

static void copy_file_name(char name[TKS_OS_NAME_SIZE], const char *path) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    size_t length = strnlen(file, TKS_OS_NAME_SIZE - 1);
    memcpy(name, file, length);
    name[length] = 0;
}

#ifdef __APPLE__

bool tks_os_find_module(char name[TKS_OS_NAME_SIZE]) {
    Dl_info module;
    name[0] = 0;
    if (!dladdr(&thread_key, &module))
        return false;
    if (((const struct mach_header *)module.dli_fbase)->filetype == MH_EXECUTE)
        return true;
    copy_file_name(name, module.dli_fname);
    return false;
}

#else

typedef struct module_search {
    char *name;
    bool past_the_program; /* which comes first */
} module_search;

static int look_in_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    module_search *search = context;
    uintptr_t address = (uintptr_t)&thread_key - module->dlpi_addr;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type != PT_LOAD ||
            address - module->dlpi_phdr[i].p_vaddr >= module->dlpi_phdr[i].p_memsz)
            continue;
        if (search->past_the_program)
            copy_file_name(search->name, module->dlpi_name);
        return 1;
    }
    search->past_the_program = true;
    return 0;
}

bool tks_os_find_module(char name[TKS_OS_NAME_SIZE]) {
    module_search search = {name, false};
    name[0] = 0;
    return dl_iterate_phdr(look_in_module, &search) && !search.past_the_program;
}

#endif
#endif
