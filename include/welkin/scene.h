/* A scene is a set of options, each with a default. */
#ifndef WELKIN_SCENE_H
#define WELKIN_SCENE_H

#include <welkin/render.h>
#include <welkin/world.h>

/* A row of the table from which flags, scene-file keys and help all come. */
typedef struct wk_option {
    const char *name;          /* without dashes */
    char letter;               /* its short flag, or 0 */
    const char *form;          /* of the value: "LAT,LON[,HEIGHT]" */
    const char *help;          /* plain sentences */
    const char *default_value; /* as it would be typed; NULL if help gives a rule */
    const char *const *words;  /* that the value may be, for completion */
    int word_count;
    int max_repeats;  /* 0: a second value replaces the first */
    bool is_switch;   /* its flag needs no value, and then means "true" */
    bool reads_file;  /* the value may name a file to read */
    bool writes_file; /* or one to write */
} wk_option;

/* NULL past the last row. */
WK_API const wk_option *wk_option_at(int index);

/* Takes any letter case, and _ for -. A failure suggests the nearest name. */
WK_API wk_status wk_option_find(const char *name, const wk_option **out, wk_error *err);

/* As the option "pass" spells it. */
WK_API const char *wk_pass_name(wk_pass pass);

typedef struct wk_scene wk_scene;

WK_API wk_status wk_scene_create(wk_scene **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_scene_destroy(wk_scene *scene);

/* Sets an option by its name without dashes, to a value as it is typed on the command line. An
 * option that may repeat gains the value. A NULL value restores the default. On failure the scene
 * is unchanged. */
WK_API wk_status wk_scene_set(wk_scene *scene, const char *name, const char *value, wk_error *err);

/* A value that was set, valid until the scene is changed; NULL past the option's last. */
WK_API const char *wk_scene_get(const wk_scene *scene, const char *name, int index);

/* Lets what is set from now on override what was set so far, as flags override a scene file: a
 * list starts anew instead of growing, and look and look-at replace each other without conflict. */
WK_API void wk_scene_begin_overrides(wk_scene *scene);

/* Copies *source, and calls its release when the scene is destroyed or given other terrain, by this
 * call or by the option "terrain". Accepts NULL for none. */
WK_API void wk_scene_set_terrain(wk_scene *scene, const wk_terrain_source *source);

/* Likewise for the options "imagery" and "features". */
WK_API void wk_scene_set_imagery(wk_scene *scene, const wk_imagery_source *source);
WK_API void wk_scene_set_features(wk_scene *scene, const wk_feature_source *source);

/* Adds a value to the option "cloud", with keys like "periodic=1,base=800", or NULL for none. The
 * scene destroys the volume, even after a failure. */
WK_API wk_status wk_scene_add_volume(wk_scene *scene, wk_volume *volume, const char *keys,
                                     wk_error *err);

/* Likewise, with the keys of a PLY file. */
WK_API wk_status wk_scene_add_particles(wk_scene *scene, wk_particle_cloud *cloud, const char *keys,
                                        wk_error *err);

/* Gives the last value of "cloud", which must be a model, one of its fields in place of a file:
 * "hum-field" of the automaton, say. The field's values stand where a volume has its extinction.
 * The scene destroys the volume, even after a failure. */
WK_API wk_status wk_scene_set_cloud_field(wk_scene *scene, const char *key, wk_volume *field,
                                          wk_error *err);

/* Applies defaults and understands the weather. *world belongs to the scene, and is valid until
 * the scene is changed or destroyed. */
WK_API wk_status wk_scene_resolve(wk_scene *scene, const wk_world **world, wk_error *err);

/* Moves the scene to elapsed_s seconds of weather after its start, for every wk_scene_resolve from
 * now on. The time, the sun, the moon and a flight follow. The anchor, the report and a default
 * camera stay those of the start, so nothing jumps. video_s is elapsed_s over the option "speed".
 */
WK_API void wk_scene_seek(wk_scene *scene, double elapsed_s);

/* The same by seconds of video, which also works at a speed of 0. Frame n is at n / fps. */
WK_API void wk_scene_seek_video(wk_scene *scene, double video_s);

/* The options "duration", "fps", "speed", "frames" and "resume". */
typedef struct wk_film {
    double duration_s; /* else that of a flight that is loaded; else NaN */
    double fps, speed;
    int frame_count;             /* of the whole film: by the duration, else by "frames", else 0 */
    int first_frame, last_frame; /* to draw, inclusive; they may lie past the film's end */
    bool resumes;
} wk_film;

WK_API wk_film wk_scene_film(const wk_scene *scene);

/* What the last wk_scene_resolve assumed and warned of, one line each; NULL past the last. */
WK_API const char *wk_scene_assumption(const wk_scene *scene, int index);
WK_API const char *wk_scene_warning(const wk_scene *scene, int index);

/* Likewise the credits and terms that the providers of its data ask to be shown. */
WK_API const char *wk_scene_credit(const wk_scene *scene, int index);

/* The options "device" and "threads". */
WK_API wk_renderer_desc wk_scene_renderer_desc(const wk_scene *scene);

/* The options "extent" and "cell", as far as they are set. */
WK_API wk_grid_desc wk_scene_grid_desc(const wk_scene *scene);

#endif
