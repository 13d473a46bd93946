/* The file through which `tickslot record` sees where a thread is, and was when it died.
 *
 * The command names a folder in TICKSLOT_WATCH_. Each lane maps one file there, and keeps it up to
 * date with plain stores, so the host needs no signal handler and no thread. It removes the file
 * when its open kernels have been logged. So a file that outlasts its process holds its last words.
 *
 * This is private between the library and the command. Any change to it must change the magic word,
 * as the command passes over a file with another. Every number is 64 bits, so that a 32-bit program
 * lays it out alike. A reader must trust nothing in it: a crash may have spoilt it. */
#ifndef TKS_WATCH_FILE_H
#define TKS_WATCH_FILE_H

#include "../platform/platform.h"

struct tks_node;
struct tks_recorder;

#define TKS_WATCH_MAGIC UINT64_C(0x3268637461776B74) /* "tkwatch2" */

enum {
    TKS_WATCHED_KERNELS = 16,
    TKS_WATCHED_TEXT = 2048,
    TKS_WATCHED_PATHS = 1536,
    TKS_WATCHED_NAME_BYTES = 32768
};

typedef struct tks_watched_kernel {
    uint64_t sequence;  /* 0 if it is unnamed */
    uint64_t depth;     /* how many kernels are around it, the unnamed one included */
    uint64_t inherited; /* it began in the process that forked this one */
    uint64_t key, has_key;
    uint64_t began_ns; /* by the system's monotonic clock */
    uint64_t own_ns;   /* its record's wall_ns up to `edge_ns`, in the unit of the clock */
    uint64_t base;     /* the node that was on top when it began */
    uint64_t tag_bytes;
    char name[TKS_WATCHED_TEXT]; /* cut if it is longer */
    char tags[TKS_WATCHED_TEXT]; /* as a tks_kernel_id has them; none if they do not all fit */
} tks_watched_kernel;

/* A node of the call tree, known by its address. */
typedef struct tks_watched_path {
    uint64_t node, parent;
    uint64_t name; /* where in `names` its id is; its label follows the id's zero */
} tks_watched_path;

typedef struct tks_watch_file {
    tks_cell magic; /* written last */
    uint64_t pid, root, scope_ps;
    char origin[TKS_WATCHED_TEXT]; /* the keys that its records share: ,"pid":1,... or "" */

    tks_cell whereabouts; /* the node on top; it is not in `paths` if that is full */
    tks_cell path_count;  /* those below it, and their names, no longer change */

    tks_cell version; /* odd while what follows is being changed */
    uint64_t edge_ns; /* when a kernel last began or ended, by the system's monotonic clock */
    uint64_t kernel_count;
    /* The unnamed kernel, then those inside it. If there are more, the last is the innermost. */
    tks_watched_kernel kernels[TKS_WATCHED_KERNELS];

    tks_watched_path paths[TKS_WATCHED_PATHS]; /* parents first */
    char names[TKS_WATCHED_NAME_BYTES];
} tks_watch_file;

/* What the writer remembers, so that it writes only what has changed. */
typedef struct tks_watch_writer { /* starts as zeros */
    const struct tks_node *last_node;
    size_t name_bytes;
    uint64_t kernel_changes;
} tks_watch_writer;

/* For the recorder's owner. Brings all but the first three lines of the file up to date. */
void tks_write_watch_file(tks_watch_file *file, tks_watch_writer *writer,
                          struct tks_recorder *recorder);

#endif
