#include "sdl.h"

#include <dlfcn.h>
#include <unistd.h>

#define LIBRARY "libSDL2-2.0.so.0"
#define WITHOUT_DISPLAY "Without one, welkin render draws to a file"

struct sdl_functions sdl;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static wk_status load(wk_error *err)
{
#define SDL_ROW(name) {"SDL_" #name, &sdl.name},
    static const struct {
        const char *name;
        void *member;
    } rows[] = {SDL_FUNCTIONS(SDL_ROW)};
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    for (int i = 0; i < COUNT(rows); i++) {
        void *function = library ? dlsym(library, rows[i].name) : NULL;
        if (!function)
            return FAIL(err, WK_ERR_DEVICE,
                        "view needs SDL 2.0.16 or later, as in the package libsdl2-2.0-0: %.300s",
                        dlerror());
        memcpy(rows[i].member, &function, sizeof function);
    }
    return WK_OK;
}

/* Without a GPU, OpenGL would be done in software, far more slowly than SDL's own. */
static bool has_gpu(void)
{
    return access("/dev/dri", F_OK) == 0 || access("/dev/nvidiactl", F_OK) == 0;
}

wk_status sdl_start(wk_error *err)
{
    const char *x11 = variable("DISPLAY"), *wayland = variable("WAYLAND_DISPLAY");
    const char *driver = variable("SDL_VIDEODRIVER");
    if (!x11 && !wayland && !driver)
        return FAIL(err, WK_ERR_DEVICE,
                    "view needs a display, but DISPLAY and WAYLAND_DISPLAY are not set. %s",
                    WITHOUT_DISPLAY);
    TRY(load(err));

    /* Left to itself, SDL would go on to a driver that shows nothing. */
    if (!driver)
        setenv("SDL_VIDEODRIVER", x11 ? "x11" : "wayland", 1);
    sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (sdl.Init(SDL_INIT_VIDEO) != 0)
        return FAIL(err, WK_ERR_DEVICE, "view cannot open the display %.200s: %.200s. %s",
                    driver ? driver
                    : x11  ? x11
                           : wayland,
                    sdl.GetError(), WITHOUT_DISPLAY);
    if (!has_gpu() && strcmp(sdl.GetCurrentVideoDriver(), "x11") == 0) {
        sdl.SetHint(SDL_HINT_RENDER_DRIVER, "software");
        sdl.SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    sdl.StopTextInput();
    return WK_OK;
}
