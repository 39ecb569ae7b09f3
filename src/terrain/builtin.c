#include "terrain/builtin.h"

#include "base/error.h"

wk_status wk_builtin_terrain(wk_terrain_source *out, wk_camera *view, wk_error *err)
{
    (void)out;
    (void)view;
    return WK_FAIL(err, WK_ERR_INPUT, "there is no built-in terrain; give a place");
}
