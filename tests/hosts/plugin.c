/* A library with a table of its own. PLUGIN names its function; its list is in a folder of that
 * name. */
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#ifdef RELEASE_AT_UNLOAD
__attribute__((destructor)) static void release(void) {
    tks_release();
}
#endif

void PLUGIN(void) {
    TIME_KERNEL(__func__);
    TIME_SCOPE(WORK);
    TIME_SECTION("section");
}
