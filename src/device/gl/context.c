#include "device/gl/context.h"

#include "base/error.h"
#include "device/device.h"

#include <glob.h>
#include <string.h>

#define MAX_DEVICES 16

/* Asking EGL for its devices loads every driver, Mesa's compiler included, which takes longer than
 * a small picture. Linux shows a GPU as one of these nodes. */
static bool has_gpu_node(void)
{
    glob_t found;
    const bool any = glob("/dev/{dri/renderD*,nvidia[0-9]*,dxg}", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return any;
}

static bool is_software(EGLDeviceEXT device)
{
    return epoxy_extension_in_string(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS),
                                     "EGL_MESA_device_software");
}

/* Mesa falls back to these on a display device that it cannot accelerate. */
static bool draws_in_software(void)
{
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return !renderer || strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
}

static bool open_device(EGLDeviceEXT device, bool allow_software, wk_gl_context *out)
{
    /* Unless it is asked to, a driver says nothing of a reset, and draws on from wiped buffers. */
    static const EGLint wishes[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                    EGL_LOSE_CONTEXT_ON_RESET,
                                    EGL_CONTEXT_MAJOR_VERSION,
                                    4,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
    /* Displays are shared by the whole process, so none is ever terminated. */
    *out =
        (wk_gl_context){.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL)};
    const EGLenum api = eglQueryAPI();
    if (out->display == EGL_NO_DISPLAY || !eglInitialize(out->display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API))
        return false;
    out->context = eglCreateContext(out->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes);
    if (out->context == EGL_NO_CONTEXT)
        out->context =
            eglCreateContext(out->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes + 2);
    eglBindAPI(api);
    if (out->context == EGL_NO_CONTEXT)
        return false;
    if (wk_gl_context_enter(out) && (allow_software || !draws_in_software()))
        return true;
    wk_gl_context_destroy(out);
    return false;
}

wk_status wk_gl_context_create(bool allow_software, wk_gl_context *out, wk_error *err)
{
    if (!allow_software && !has_gpu_node())
        return WK_FAIL(err, WK_ERR_DEVICE, "no GPU");
    /* libepoxy aborts on any call that has no library or driver behind it. */
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base") ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_base"))
        return WK_FAIL(err, WK_ERR_DEVICE, "device is gpu, but no EGL driver is installed");

    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    for (int software = 0; software <= (int)allow_software; software++)
        for (int i = 0; i < count; i++)
            if (is_software(devices[i]) == software && open_device(devices[i], allow_software, out))
                return WK_OK;
    return WK_FAIL(err, WK_ERR_DEVICE, "device is gpu, but no EGL device offers OpenGL 4.3");
}

void wk_gl_context_destroy(wk_gl_context *gl)
{
    wk_gl_context_leave(gl);
    eglDestroyContext(gl->display, gl->context);
}

static bool make_current(const wk_gl_context *gl)
{
    return eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
}

bool wk_gl_context_enter(wk_gl_context *gl)
{
    if (gl->is_entered)
        return true;
    gl->before.api = eglQueryAPI();
    gl->before.display = eglGetCurrentDisplay();
    gl->before.draw = eglGetCurrentSurface(EGL_DRAW);
    gl->before.read = eglGetCurrentSurface(EGL_READ);
    gl->before.context = eglGetCurrentContext();
    gl->before.glx = (wk_glx_binding){0};
    eglBindAPI(EGL_OPENGL_API);
    gl->is_entered = make_current(gl);
    if (!gl->is_entered) {
        gl->before.glx = wk_glx_step_aside();
        gl->is_entered = make_current(gl);
    }
    if (!gl->is_entered) {
        wk_glx_step_back(&gl->before.glx);
        eglBindAPI(gl->before.api);
    }
    return gl->is_entered;
}

void wk_gl_context_leave(wk_gl_context *gl)
{
    if (!gl->is_entered)
        return;
    gl->is_entered = false;
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(gl->before.api);
    if (gl->before.context != EGL_NO_CONTEXT)
        eglMakeCurrent(gl->before.display, gl->before.draw, gl->before.read, gl->before.context);
    wk_glx_step_back(&gl->before.glx);
}

wk_status wk_gl_context_check_host(wk_error *err)
{
    const char *version = wk_gl_is_loaded() ? (const char *)glGetString(GL_VERSION) : NULL;
    if (!version)
        return WK_FAIL(err, WK_ERR_DEVICE, "shares_opengl is set, but no context is current");
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 30)
        return WK_FAIL(err, WK_ERR_DEVICE,
                       "the host's context is %s; expected desktop OpenGL 3.0 or later", version);
    return WK_OK;
}

wk_status wk_gl_context_check_computing(bool allow_software, wk_error *err)
{
    GLint slots = 0;
    if (epoxy_gl_version() >= 43)
        glGetIntegerv(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, &slots);
    if (slots < WK_BUFFER_COUNT)
        return WK_FAIL(err, WK_ERR_DEVICE,
                       "device is gpu, but the host's context is %s; expected OpenGL 4.3 with %d "
                       "storage blocks",
                       (const char *)glGetString(GL_VERSION), WK_BUFFER_COUNT);
    return allow_software || !draws_in_software() ? WK_OK : WK_FAIL(err, WK_ERR_DEVICE, "no GPU");
}
