#include "device/gl/context.h"

#include "base/error.h"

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
    out->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (out->display == EGL_NO_DISPLAY || !eglInitialize(out->display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API))
        return false;
    out->context = eglCreateContext(out->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes);
    if (out->context == EGL_NO_CONTEXT)
        out->context =
            eglCreateContext(out->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes + 2);
    if (out->context == EGL_NO_CONTEXT)
        return false;
    if (eglMakeCurrent(out->display, EGL_NO_SURFACE, EGL_NO_SURFACE, out->context) &&
        (allow_software || !draws_in_software()))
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

void wk_gl_context_enter(const wk_gl_context *gl)
{
    eglBindAPI(EGL_OPENGL_API);
    if (eglGetCurrentContext() != gl->context)
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
}

void wk_gl_context_leave(const wk_gl_context *gl)
{
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}
