#include "device/gl/layout.h"

#include <string.h>

bool wk_gl_layout_learn(GLuint program, wk_gl_layout *layout)
{
    static const GLenum asked[] = {GL_BLOCK_INDEX, GL_OFFSET, GL_ARRAY_SIZE, GL_ARRAY_STRIDE};
    GLint uniforms = 0;
    glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniforms);
    *layout = (wk_gl_layout){0};
    int scalars = 0;
    for (GLint i = 0; i < uniforms; i++) {
        GLint found[4] = {-1};
        glGetProgramResourceiv(program, GL_UNIFORM, (GLuint)i, 4, asked, 4, NULL, found);
        for (int k = 0; found[0] >= 0 && k < found[2]; k++, scalars++) {
            const int word = (found[1] + k * found[3]) / 4;
            if (word >= WK_BLOCK_WORDS)
                return false;
            layout->is_scalar[word] = true;
        }
    }
    return scalars == WK_PARAMS_WORDS;
}

void wk_gl_layout_spread(const wk_gl_layout *layout, const wk_params *params,
                         int32_t block[WK_BLOCK_WORDS])
{
    const char *next = (const char *)params;
    for (int word = 0; word < WK_BLOCK_WORDS; word++) {
        block[word] = 0;
        if (layout->is_scalar[word]) {
            memcpy(&block[word], next, 4);
            next += 4;
        }
    }
}
