#include "base/error.h"
#include "io/vdb/vdb.h"

#include <dlfcn.h>

wk_status wk_vdb_load(const wk_vdb_calls **out, wk_error *err)
{
    /* The loader looks along the run path of the program or of libwelkin-io. */
    void *library = dlopen(WK_VDB_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    union {
        void *symbol;
        const wk_vdb_calls *(*function)(void);
    } bridge = {library ? dlsym(library, "wk_vdb_bridge") : NULL};
    if (!bridge.symbol)
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "this welkin has no OpenVDB (%.200s); expected one built with libopenvdb-dev",
            dlerror());
    *out = bridge.function();
    return WK_OK;
}
