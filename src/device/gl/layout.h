/* Kernels read wk_params from a uniform block, which GPUs cache best and llvmpipe compiles five
 * times as fast as a storage block. Its layout, std140, has C's scalars in C's order, with gaps. */
#ifndef WK_DEVICE_GL_LAYOUT_H
#define WK_DEVICE_GL_LAYOUT_H

#include "device/device.h"

#include <epoxy/gl.h>

#define WK_PARAMS_WORDS ((int)(sizeof(wk_params) / 4))

/* Twice the uniform block that OpenGL guarantees, and half of what desktop drivers offer. */
#define WK_BLOCK_WORDS 8192

typedef struct wk_gl_layout {
    bool is_scalar[WK_BLOCK_WORDS]; /* else the word is a gap */
} wk_gl_layout;

/* Asks a program that uses the block. False if its scalars are not those of wk_params. */
bool wk_gl_layout_learn(GLuint program, wk_gl_layout *layout);

void wk_gl_layout_spread(const wk_gl_layout *layout, const wk_params *params,
                         int32_t block[WK_BLOCK_WORDS]);

#endif
