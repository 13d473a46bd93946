#include "watch.h"

#include "../record/overhead.h"
#include "report.h"
#include "settings.h"

enum { MAX_WATCH_FILES = 1024 }; /* of a process, at one time */

static atomic_uint watch_files;

static void put_new_watch_path(tks_text *path) {
    static atomic_uint made;
    tks_lock(&tks_settings.lock);
    tks_put(path, tks_settings.watch_folder ? tks_settings.watch_folder : ".");
    tks_put(path, "/");
    tks_put_hex(path, tks_get_identity()->random, 16);
    tks_unlock(&tks_settings.lock);
    tks_put(path, "-");
    tks_put_uint(path, ++made);
    tks_text_string(path);
}

static void write_watch_head(tks_watch_file *file, tks_recorder *recorder, uint64_t thread_id) {
    tks_text origin = {0};
    tks_put_origin_keys(&origin, recorder, thread_id);
    if (!origin.failed && origin.length < sizeof file->origin)
        tks_copy_text(file->origin, &origin);
    tks_text_free(&origin);
    file->pid = tks_os_pid();
    file->root = (uintptr_t)&recorder->sums.tree.root;
    file->scope_ps = tks_ns(tks_scale_at(tks_reading(&recorder->hot)), tks_scope_cost());
}

/* Under the recorder's lock, as the end of the process may be closing it. */
static void start_watch(tks_watch *watch, tks_recorder *recorder, uint64_t thread_id) {
    if (watch_files >= MAX_WATCH_FILES)
        return;
    put_new_watch_path(&watch->path);
    if (!watch->path.failed)
        watch->file = tks_os_map_new_file(watch->path.bytes, sizeof *watch->file);
    if (!watch->file) {
        tks_text_free(&watch->path);
        return;
    }
    watch_files++;
    write_watch_head(watch->file, recorder, thread_id);
    tks_write_watch_file(watch->file, &watch->writer, recorder);
    watch->file->magic = TKS_WATCH_MAGIC;
    recorder->hot.whereabouts = &watch->file->whereabouts;
}

void tks_start_watch(tks_watch *watch, tks_recorder *recorder, uint64_t thread_id) {
    tks_lock(&recorder->lock);
    if (!atomic_exchange(&watch->tried, true))
        start_watch(watch, recorder, thread_id);
    tks_unlock(&recorder->lock);
}

void tks_close_watch(tks_watch *watch) {
    watch->tried = true;
    if (watch->path.length)
        tks_os_remove_file(watch->path.bytes);
    tks_text_free(&watch->path);
}

static void unmap_watch(tks_watch *watch, tks_recorder *recorder) {
    recorder->hot.whereabouts = NULL;
    if (watch->file) {
        tks_os_unmap_file(watch->file, sizeof *watch->file);
        watch_files--;
    }
    watch->file = NULL;
}

void tks_end_watch(tks_watch *watch, tks_recorder *recorder) {
    tks_close_watch(watch);
    unmap_watch(watch, recorder);
}

void tks_leave_watch_to_parent(tks_watch *watch, tks_recorder *recorder) {
    unmap_watch(watch, recorder);
    watch->writer = (tks_watch_writer){0};
    watch->tried = false;
    tks_text_clear(&watch->path);
}
