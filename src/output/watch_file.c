#include "watch_file.h"

#include "../record/recorder.h"

/* ---- Paths ---- */

/* False if there is no room. The paths of one timer share its first path's names. */
static bool place_names(tks_watch_file *file, tks_watch_writer *writer, const tks_node *node,
                        uint64_t *place) {
    for (size_t i = 0; node->first != node && i < TKS_GET(file->path_count); i++) {
        if (file->paths[i].node == (uintptr_t)node->first) {
            *place = file->paths[i].name;
            return true;
        }
    }
    size_t bytes = strlen(node->name->id) + strlen(node->name->label) + 2;
    if (writer->name_bytes + bytes > sizeof file->names)
        return false;
    char *to = file->names + writer->name_bytes;
    tks_carve_string(&to, node->name->id);
    tks_carve_string(&to, node->name->label);
    *place = writer->name_bytes;
    writer->name_bytes += bytes;
    return true;
}

static void write_new_paths(tks_watch_file *file, tks_watch_writer *writer, const tks_node *root) {
    const tks_node *node = writer->last_node ? writer->last_node : root;
    for (; node->next; node = node->next) {
        const tks_node *added = node->next;
        uint64_t count = TKS_GET(file->path_count), name;
        if (!added->slot || count >= TKS_WATCHED_PATHS || !place_names(file, writer, added, &name))
            continue;
        file->paths[count] = (tks_watched_path){(uintptr_t)added, (uintptr_t)added->parent, name};
        atomic_store_explicit(&file->path_count, count + 1, memory_order_release);
    }
    writer->last_node = node;
}

/* ---- Kernels ---- */

static void write_identity(tks_watched_kernel *to, const tks_kernel_id *id) {
    size_t length = (size_t)tks_least(id->name.length, sizeof to->name - 1);
    char *name = to->name, *tags = to->tags;
    tks_carve(&name, id->name.bytes, length);
    *name = 0;
    to->tag_bytes = id->tags.length <= sizeof to->tags ? id->tags.length : 0;
    tks_carve(&tags, id->tags.bytes, (size_t)to->tag_bytes);
    to->key = id->key;
    to->has_key = id->has_key;
}

/* Where the clock is a count, a kernel is taken to begin when it is first written here. */
static uint64_t beginning_of(const tks_kernel *kernel, const tks_watched_kernel *old,
                             tks_recorder *recorder, uint64_t now_ns) {
    if (tks_clock.kind == TKS_CLOCK_COUNT || tks_clock.kind == TKS_CLOCK_USERS) {
        bool is_known = old->began_ns && old->sequence == kernel->sequence && kernel->sequence;
        return is_known ? old->began_ns : now_ns;
    }
    uint64_t reading = tks_reading(&recorder->hot);
    return tks_minus(now_ns, tks_ns(tks_scale_at(reading), tks_minus(reading, kernel->start)));
}

static void write_kernels(tks_watch_file *file, tks_recorder *recorder) {
    size_t count = (size_t)tks_least(recorder->kernels.count, TKS_WATCHED_KERNELS);
    tks_scale scale = tks_scale_at(tks_reading(&recorder->hot));
    uint64_t uncharged = TKS_GET(recorder->hot.last) - recorder->kernels.cells.last_edge;
    file->edge_ns = tks_os_monotonic_ns();
    file->kernel_count = count;
    for (size_t i = 0; i < count; i++) {
        bool innermost = i + 1 == count;
        size_t depth = innermost ? recorder->kernels.count - 1 : i;
        const tks_kernel *kernel = &recorder->kernels.open[depth];
        tks_watched_kernel *to = &file->kernels[i];
        to->began_ns = beginning_of(kernel, to, recorder, file->edge_ns);
        to->sequence = kernel->sequence;
        to->depth = depth;
        to->inherited = kernel->inherited;
        to->own_ns = tks_ns(scale, kernel->own_ticks + (innermost ? uncharged : 0));
        to->base = (uintptr_t)kernel->base;
        write_identity(to, &kernel->id);
    }
}

void tks_write_watch_file(tks_watch_file *file, tks_watch_writer *writer, tks_recorder *recorder) {
    write_new_paths(file, writer, &recorder->sums.tree.root);
    TKS_SET(file->whereabouts, (uintptr_t)TKS_GET(tks_top(recorder)->node));
    if (TKS_GET(file->version) && writer->kernel_changes == recorder->kernels.changes)
        return;
    writer->kernel_changes = recorder->kernels.changes;
    file->version++;
    write_kernels(file, recorder);
    file->version++;
}
