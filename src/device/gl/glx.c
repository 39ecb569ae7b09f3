#include "device/gl/glx.h"

#include "base/numbers.h"

#include <dlfcn.h>
#include <stddef.h>

/* The first two may have GLX. */
static const char *const libraries[] = {"libGLX.so.0", "libGL.so.1", "libEGL.so.1"};

static void *first_loaded(int count)
{
    void *library = NULL;
    for (int i = 0; i < count && !library; i++)
        library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
    return library;
}

bool wk_gl_is_loaded(void)
{
    void *library = first_loaded(WK_COUNT(libraries));
    if (library)
        dlclose(library);
    return library != NULL;
}

wk_glx_binding wk_glx_step_aside(void)
{
    wk_glx_binding binding = {0};
    void *library = first_loaded(2);
    if (!library)
        return binding;
    void *(*context)(void) = dlsym(library, "glXGetCurrentContext");
    void *(*display)(void) = dlsym(library, "glXGetCurrentDisplay");
    unsigned long (*draw)(void) = dlsym(library, "glXGetCurrentDrawable");
    unsigned long (*read)(void) = dlsym(library, "glXGetCurrentReadDrawable");
    binding.make_current = dlsym(library, "glXMakeContextCurrent");
    if (context && display && draw && read && binding.make_current && context()) {
        binding = (wk_glx_binding){display(), context(), draw(), read(), binding.make_current};
        binding.make_current(binding.display, 0, 0, NULL);
    }
    dlclose(library);
    return binding;
}

void wk_glx_step_back(const wk_glx_binding *binding)
{
    if (binding->context)
        binding->make_current(binding->display, binding->draw, binding->read, binding->context);
}
