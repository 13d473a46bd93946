/* The public types and calls, as the library itself sees them: never compiled out. */
#ifndef TKS_PUBLIC_H
#define TKS_PUBLIC_H

#include "../platform/platform.h"

#ifndef TKS_BUILDING_LIBRARY
#define TKS_BUILDING_LIBRARY
#endif
#include <tickslot/runtime.h>

#endif
