/* The emitters that a host adds to a scene. */
#include "base/error.h"
#include "particles/emitter.h"
#include "scene/scene.h"

wk_status wk_scene_add_emitter(wk_scene *scene, const wk_emitter *emitter, wk_error *err)
{
    if (!emitter) {
        scene->emitter_count = 0;
        return WK_OK;
    }
    WK_TRY(wk_emitter_check(emitter, err));
    if (scene->emitter_count == WK_MAX_EMITTERS)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "there are too many emitters; expected at most %d",
                       WK_MAX_EMITTERS);
    scene->emitters[scene->emitter_count++] = *emitter;
    return WK_OK;
}
