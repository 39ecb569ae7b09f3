/* Warnings for options that the rest of the scene leaves without effect. */
#include "scene/resolve.h"

#include "base/text.h"

#include <string.h>

static bool is_export(const wk_settings *settings)
{
    const char *dot = settings->output ? strrchr(settings->output, '.') : NULL;
    return dot && wk_is_listed(dot, ".nc .vdb .ply");
}

/* What the option needs and the scene lacks, or NULL. */
static const char *unmet_need(const wk_entry *entry, const wk_resolver *resolver)
{
    const int projection = resolver->settings.projection;
    if (wk_entry_is(entry, "fov") && projection != WK_PERSPECTIVE)
        return "--projection perspective";
    if (wk_entry_is(entry, "extent") && projection != WK_MAP && !is_export(&resolver->settings))
        return "--projection map";
    if (wk_entry_is(entry, "caption") && resolver->settings.has_caption &&
        !(resolver->settings.passes & 1u << WK_PASS_COLOR))
        return "--pass color";
    if (wk_entry_is(entry, "title") && !resolver->settings.has_caption)
        return "--caption";
    if (wk_entry_is(entry, "interval") && !is_export(&resolver->settings))
        return "welkin simulate";
    if (wk_entry_is(entry, "cell") && !is_export(&resolver->settings))
        return "an export to .nc, .vdb or .ply";
    if ((wk_entry_is(entry, "look") || wk_entry_is(entry, "look-at")) && projection == WK_MAP)
        return "--projection perspective, panorama or fisheye";
    if ((wk_entry_is(entry, "samples") || wk_entry_is(entry, "orders")) &&
        resolver->settings.lighting != WK_LIGHTING_PATH)
        return "--lighting path";
    if (strstr(entry->row->option.name, "dome-") && !wk_entry_is(entry, "dome-rings") &&
        resolver->settings.sky != WK_SKY_DOME)
        return "--sky dome, except on an exported dome";
    if (strstr(entry->row->option.name, "terrain-") && resolver->terrain_kind != WK_TERRAIN_FILE)
        return "a terrain file";
    return NULL;
}

void wk_warn_of_unused_options(const wk_scene *scene, const wk_resolver *resolver)
{
    for (int i = 0; i < scene->entry_count; i++) {
        const char *need = unmet_need(&scene->entries[i], resolver);
        if (need)
            wk_note(&resolver->notes->warnings, "--%s has no effect without %s",
                    scene->entries[i].row->option.name, need);
    }
}
