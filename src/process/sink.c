#include "sink.h"

#include "../base/warn.h"

char *tks_sink_path(const char *path) {
    char prefix[TKS_OS_PATH_SIZE];
    tks_os_path_prefix(path, prefix);
    size_t path_size = strlen(path) + 1, prefix_size = strlen(prefix) + 1;
    char *both = tks_alloc(path_size + prefix_size);
    if (both) {
        memcpy(both, path, path_size);
        memcpy(both + path_size, prefix, prefix_size);
    }
    return both;
}

static void put_path(tks_text *text, const tks_sink *sink, const char *file_in_folder) {
    for (const char *at = sink->path; at && *at; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            tks_put_uint(text, tks_os_pid());
            at++;
        } else {
            tks_put_bytes(text, at, 1);
        }
    }
    tks_put(text, sink->path && *file_in_folder ? "/" : "");
    tks_put(text, file_in_folder);
}

void tks_sink_complain(tks_sink *sink, const char *file_in_folder, const char *cause) {
    if (sink->complained)
        return;
    sink->complained = true;
    tks_text path = {0};
    put_path(&path, sink, file_in_folder);
    tks_warn("cannot write", tks_text_string(&path), cause);
    tks_text_free(&path);
}

bool tks_sink_check(tks_sink *sink, const char *file_in_folder, int error) {
    if (error) {
        char cause[TKS_OS_NAME_SIZE];
        tks_os_error_text(error, cause);
        tks_sink_complain(sink, file_in_folder, cause);
    }
    return !error;
}

bool tks_sink_open_in(tks_sink *sink, tks_file *file, const char *file_in_folder,
                      tks_access access) {
    tks_text path = {0};
    tks_put(&path, sink->path ? sink->path + strlen(sink->path) + 1 : "");
    put_path(&path, sink, file_in_folder);
    const char *whole = tks_text_string(&path);
    bool opened =
        !path.failed && tks_sink_check(sink, file_in_folder, tks_os_open(file, whole, access));
    tks_text_free(&path);
    return opened;
}

/* A file that will not open is tried again each time: a build may yet make its folder. */
bool tks_sink_open(tks_sink *sink, tks_access access) {
    if (sink->path && !sink->open) {
        bool opened = tks_sink_open_in(sink, &sink->file, "", access);
        sink->openings += opened;
        sink->open = opened;
    }
    return sink->open;
}

void tks_sink_close(tks_sink *sink) {
    bool was_open = sink->open;
    sink->open = false;
    if (was_open)
        tks_os_close(&sink->file);
}

bool tks_sink_append(tks_sink *sink, const tks_text *text) {
    tks_lock(&sink->lock);
    bool wanted = sink->path;
    if (!text->failed && tks_sink_open(sink, TKS_TO_APPEND))
        tks_sink_check(sink, "", tks_os_write(&sink->file, text->bytes, text->length));
    tks_unlock(&sink->lock);
    return wanted;
}
