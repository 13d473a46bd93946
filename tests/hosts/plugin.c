/* A library with a table of its own. PLUGIN names its function; its list is in a folder of that
 * name. */
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

void PLUGIN(void) {
    TIME_KERNEL(__func__);
    TIME_SCOPE(WORK);
    TIME_SECTION("section");
}
