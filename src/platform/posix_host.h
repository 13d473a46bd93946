/* What the posix files share: keeping the host's state across system calls. */
#ifndef TKS_POSIX_HOST_H
#define TKS_POSIX_HOST_H

#include "platform.h"

#include <errno.h>
#include <pthread.h>

/* What system calls must not disturb. A thread cancelled in one would keep its lock for ever. */
typedef struct host_state {
    int error, cancel;
} host_state;

static inline host_state save_host(void) {
    host_state host = {errno, 0};
#ifndef __ANDROID__ /* which cannot cancel a thread */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host.cancel);
#endif
    return host;
}

/* Gives the error of the last system call if that `failed`, or else 0. */
static inline int restore_host(host_state host, bool failed) {
    int error = errno ? errno : EIO;
#ifndef __ANDROID__
    pthread_setcancelstate(host.cancel, &host.cancel);
#endif
    errno = host.error;
    return failed ? error : 0;
}

#endif
