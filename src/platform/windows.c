/* platform.h on Windows. Time comes from QueryPerformanceCounter, and paths are UTF-8 when they
 * are valid as such, as kernels' names are. */
#include "platform.h"

#ifdef _WIN32

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#define PSAPI_VERSION 2 /* in kernel32, so there is no other library to link */
#include <windows.h>

#include <psapi.h>
#include <tlhelp32.h>

/* Gives the error of the last call if that `failed`, or else 0; and puts back the host's. */
static int restore_host(DWORD host_error, bool failed) {
    DWORD error = GetLastError() ? GetLastError() : ERROR_WRITE_FAULT;
    SetLastError(host_error);
    return failed ? (int)error : 0;
}

/* ---- Time ---- */

uint64_t tks_os_monotonic_rate(void) {
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)frequency.QuadPart;
}

uint64_t tks_os_monotonic_ns(void) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    uint64_t ticks = (uint64_t)now.QuadPart, rate = tks_os_monotonic_rate();
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

int64_t tks_os_suspended_ns(void) {
    return 0;
}

uint64_t tks_os_unix_ns(void) {
    const uint64_t from_1601_to_1970 = 116444736000000000;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return (((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - from_1601_to_1970) * 100;
}

/* GetThreadTimes moves in steps of 16 ms, which is longer than most kernels. */
bool tks_os_cpu_ns(uint64_t *ns) {
    *ns = 0;
    return false;
}

tks_cpu_clock tks_os_cpu_clock(void) {
    return (tks_cpu_clock){false, 0};
}

bool tks_os_cpu_ns_of(tks_cpu_clock clock, uint64_t *ns) {
    (void)clock;
    return tks_os_cpu_ns(ns);
}

/* Windows does not say whether it trusts the TSC. */
bool tks_os_counter_is_sound(void) {
    return false;
}

void tks_os_back_off(unsigned attempts) {
    Sleep(attempts < 16 ? 0 : 1);
}

/* ---- Memory ---- */

void *tks_os_take_pages(size_t bytes) {
    DWORD host_error = GetLastError();
    void *pages = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    SetLastError(host_error);
    return pages;
}

void tks_os_give_back_pages(void *pages, size_t bytes) {
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}

bool tks_os_page_faults(uint64_t *faults) {
    *faults = 0;
    return false;
}

/* ---- The process and its threads ---- */

uint64_t tks_os_pid(void) {
    return GetCurrentProcessId();
}

void tks_os_identify(tks_identity *identity) {
    DWORD host_error = GetLastError(), size = sizeof identity->host;
    *identity = (tks_identity){.pid = tks_os_pid()};
    identity->random = tks_os_unix_ns() ^ tks_os_monotonic_ns() << 20 ^ identity->pid << 44;
    GetComputerNameA(identity->host, &size);

    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    for (BOOL more = Process32FirstW(all, &process); more; more = Process32NextW(all, &process)) {
        if (process.th32ProcessID != identity->pid)
            continue;
        identity->ppid = process.th32ParentProcessID;
        WideCharToMultiByte(CP_UTF8, 0, process.szExeFile, -1, identity->program,
                            sizeof identity->program - 1, NULL, NULL);
    }
    CloseHandle(all);
    SetLastError(host_error);
}

uint64_t tks_os_thread_id(void) {
    return GetCurrentThreadId();
}

void tks_os_thread_name(char name[TKS_OS_NAME_SIZE]) {
    name[0] = 0;
}

uint64_t tks_os_peak_kib(void) {
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return memory.PeakWorkingSetSize / 1024;
}

uint64_t tks_os_children_ns(void) {
    return 0;
}

const char *tks_os_setting(const char *name) {
    return getenv(name);
}

static _Atomic(DWORD) thread_slot = FLS_OUT_OF_INDEXES;

static const tks_os_hooks *installed_hooks;

static void WINAPI thread_ended(void *thread) {
    installed_hooks->at_thread_end(thread);
}

void tks_os_install_hooks(const tks_os_hooks *hooks) {
    if (installed_hooks)
        return;
    installed_hooks = hooks;
    thread_slot = FlsAlloc(thread_ended);
}

bool tks_os_watch_thread(void *thread) {
    DWORD slot = thread_slot;
    if (slot != FLS_OUT_OF_INDEXES)
        FlsSetValue(slot, thread);
    return true;
}

bool tks_os_thread_lives(uint64_t id) {
    (void)id;
    return true;
}

bool tks_os_find_module(char name[TKS_OS_NAME_SIZE]) {
    DWORD host_error = GetLastError();
    DWORD by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module;
    char path[MAX_PATH];
    name[0] = 0;
    if (GetModuleHandleExA(by_address, (const char *)&installed_hooks, &module) &&
        module != GetModuleHandleA(NULL) && GetModuleFileNameA(module, path, sizeof path)) {
        const char *slash = strrchr(path, '\\');
        snprintf(name, TKS_OS_NAME_SIZE, "%.255s", slash ? slash + 1 : path);
    }
    SetLastError(host_error);
    return !name[0];
}

void tks_os_stop_watching_threads(void) {
    DWORD slot = atomic_exchange(&thread_slot, FLS_OUT_OF_INDEXES);
    if (slot != FLS_OUT_OF_INDEXES)
        FlsFree(slot);
}

/* ---- Files ---- */

static HANDLE handle_of(const tks_file *file) {
    return (HANDLE)file->handle; /* NOLINT(performance-no-int-to-ptr): it was one */
}

static OVERLAPPED position(uint64_t offset) {
    OVERLAPPED at = {0};
    at.Offset = (DWORD)offset;
    at.OffsetHigh = (DWORD)(offset >> 32);
    return at;
}

int tks_os_open(tks_file *file, const char *path, tks_access access) {
    DWORD writing = access == TKS_TO_APPEND ? FILE_APPEND_DATA : GENERIC_WRITE;
    DWORD host_error = GetLastError();
    wchar_t wide[TKS_OS_PATH_SIZE];
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, TKS_OS_PATH_SIZE) ||
        MultiByteToWideChar(CP_ACP, 0, path, -1, wide, TKS_OS_PATH_SIZE))
        handle = CreateFileW(wide, GENERIC_READ | writing,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        *file = (tks_file){.handle = (intptr_t)handle,
                           .regular = GetFileType(handle) == FILE_TYPE_DISK};
    return restore_host(host_error, handle == INVALID_HANDLE_VALUE);
}

tks_file tks_os_stderr(void) {
    return (tks_file){.handle = (intptr_t)GetStdHandle(STD_ERROR_HANDLE)};
}

void tks_os_close(const tks_file *file) {
    CloseHandle(handle_of(file));
}

/* No program closes handles that it did not open, so only the file's deletion is looked for. */
tks_file_state tks_os_check_file(tks_file *file, const char *path, uint64_t *size) {
    (void)path;
    DWORD host_error = GetLastError();
    FILE_STANDARD_INFO info;
    bool known = file->regular && GetFileInformationByHandleEx(handle_of(file), FileStandardInfo,
                                                               &info, sizeof info);
    SetLastError(host_error);
    if (!known)
        return TKS_FILE_OURS;
    *size = (uint64_t)info.EndOfFile.QuadPart;
    return info.DeletePending ? TKS_FILE_REPLACED : TKS_FILE_OURS;
}

bool tks_os_is_ready(const tks_file *file) {
    (void)file;
    return true;
}

static int write_file(const tks_file *file, OVERLAPPED *at, const char *bytes, size_t length) {
    DWORD host_error = GetLastError(), count = 0;
    bool written = WriteFile(handle_of(file), bytes, (DWORD)length, &count, at) && count == length;
    return restore_host(host_error, !written);
}

/* Under Wine an append is a seek and then a write, so only the lock keeps two of them apart. */
int tks_os_write(const tks_file *file, const char *bytes, size_t length) {
    uint64_t size;
    if (file->regular)
        tks_os_lock_file(file, &size);
    int error = write_file(file, NULL, bytes, length);
    if (file->regular)
        tks_os_unlock_file(file);
    return error;
}

int tks_os_write_at(const tks_file *file, uint64_t offset, const char *bytes, size_t length) {
    OVERLAPPED at = position(offset);
    return write_file(file, &at, bytes, length);
}

int tks_os_read_at(const tks_file *file, uint64_t offset, char *bytes, size_t length) {
    DWORD host_error = GetLastError(), count = 0;
    OVERLAPPED at = position(offset);
    bool whole = ReadFile(handle_of(file), bytes, (DWORD)length, &count, &at) && count == length;
    return restore_host(host_error, !whole);
}

int tks_os_truncate(const tks_file *file, uint64_t size) {
    DWORD host_error = GetLastError();
    LARGE_INTEGER end = {.QuadPart = (LONGLONG)size};
    return restore_host(host_error, !SetFilePointerEx(handle_of(file), end, NULL, FILE_BEGIN) ||
                                        !SetEndOfFile(handle_of(file)));
}

/* Windows keeps readers out of locked bytes, so the lock is on a byte past any file's end. */
static const uint64_t locked_byte = (uint64_t)1 << 62;

int tks_os_lock_file(const tks_file *file, uint64_t *size) {
    DWORD host_error = GetLastError();
    OVERLAPPED at = position(locked_byte);
    LARGE_INTEGER end = {.QuadPart = 0};
    LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &at);
    bool known = GetFileSizeEx(handle_of(file), &end);
    *size = (uint64_t)end.QuadPart;
    return restore_host(host_error, !known);
}

void tks_os_unlock_file(const tks_file *file) {
    DWORD host_error = GetLastError();
    OVERLAPPED at = position(locked_byte);
    UnlockFileEx(handle_of(file), 0, 1, 0, &at);
    SetLastError(host_error);
}

/* Only the command reads such files, and it does not run on Windows. */
void *tks_os_map_new_file(const char *path, size_t bytes) {
    (void)path, (void)bytes;
    return NULL;
}

void tks_os_unmap_file(void *mapping, size_t bytes) {
    (void)mapping, (void)bytes;
}

void tks_os_remove_file(const char *path) {
    (void)path;
}

void tks_os_path_prefix(const char *path, char prefix[TKS_OS_PATH_SIZE]) {
    wchar_t folder[TKS_OS_PATH_SIZE];
    bool absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    DWORD length = absolute ? 0 : GetCurrentDirectoryW(TKS_OS_PATH_SIZE, folder);
    if (length && length < TKS_OS_PATH_SIZE &&
        WideCharToMultiByte(CP_UTF8, 0, folder, -1, prefix, TKS_OS_PATH_SIZE - 1, NULL, NULL))
        memcpy(prefix + strlen(prefix), "\\", 2);
    else
        prefix[0] = 0;
}

void tks_os_error_text(int error, char text[TKS_OS_NAME_SIZE]) {
    if (!FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                        (DWORD)error, 0, text, TKS_OS_NAME_SIZE, NULL))
        snprintf(text, TKS_OS_NAME_SIZE, "error %d", error);
    text[strcspn(text, "\r\n")] = 0;
}

#endif
