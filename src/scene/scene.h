/* The inside of a scene, for the code that resolves it and for libwelkin-io. */
#ifndef WK_SCENE_SCENE_H
#define WK_SCENE_SCENE_H

#include "base/notes.h"
#include "forecast/outlook.h"
#include "scene/options.h"

#include <welkin/particles.h>

/* One value of one option. */
typedef struct wk_entry {
    const wk_option_row *row;
    char *value;
    char *content;            /* of the text file that value names, once loaded; else NULL */
    wk_volume *volume;        /* that a value of "cloud" names, once loaded; else NULL */
    struct wk_series *series; /* in its place, if it has several times */
    struct wk_model_run *run; /* or the model that the value names */
    wk_notes *notes;          /* from loading that; may be NULL */
    wk_route *route;          /* that "flight" names, once loaded; else NULL */
    bool has_genus;           /* if the loaded file names it */
    wk_genus genus;
    bool is_given_data;  /* it holds a volume, particles or a field from the caller */
    bool is_overridable; /* it was set before wk_scene_begin_overrides */
} wk_entry;

typedef struct wk_start wk_start;

struct wk_scene {
    wk_entry *entries; /* in the order set; every value is valid */
    int entry_count;

    wk_terrain_source terrain; /* read is NULL if there is none */
    wk_notes terrain_notes;    /* from opening it */
    wk_terrain_source builtin; /* made when first needed */
    wk_camera builtin_views[2];

    wk_outlook outlook;     /* from the files of "weather"; read is NULL if there is none */
    wk_notes outlook_notes; /* from opening them */

    wk_imagery_source imagery; /* for these too, read is NULL if there is none */
    wk_feature_source features;
    wk_notes imagery_notes, feature_notes;

    wk_emitter emitters[WK_MAX_EMITTERS];
    int emitter_count;

    wk_camera moved; /* in place of the options' camera */
    bool is_moved;

    double elapsed_s, video_s; /* as sought; one may be NaN, and then follows from the other */
    bool was_sought;           /* since it was last resolved */
    bool leaves_models_out;    /* when it is resolved, as a simulation runs its own */
    wk_start *start;           /* what holds at every time; NULL after any change */
    wk_world world;
    wk_notes notes;
};

/* To be called on every change to a scene. */
void wk_scene_forget_start(wk_scene *scene);

/* Or this, if only the option "quality" has changed. */
void wk_scene_restate_quality(wk_scene *scene);

/* Copies *outlook, and releases it when the scene is destroyed or given other weather. Either
 * argument may be NULL for none. */
void wk_scene_set_outlook(wk_scene *scene, const wk_outlook *outlook, const wk_notes *notes);

bool wk_entry_is(const wk_entry *entry, const char *name);

/* Its texts are valid until the scene is changed. */
wk_settings wk_scene_settings(const wk_scene *scene);

/* Where the middle of a terrain file with no position of its own lies. */
wk_place wk_height_map_centre(const wk_settings *settings);

#endif
