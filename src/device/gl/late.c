#include "device/gl/late.h"

/* The targets are those that a host's state is saved for. */
void wk_gl_read_late(wk_gl_late *late, int frame, size_t offset, size_t words, void *to)
{
    const GLintptr first = (GLintptr)offset * 4;
    const GLsizeiptr bytes = (GLsizeiptr)words * 4;
    if (!late->buffer) {
        glGenBuffers(1, &late->buffer);
        glBindBuffer(GL_UNIFORM_BUFFER, late->buffer);
        glBufferData(GL_UNIFORM_BUFFER, bytes, NULL, GL_STREAM_READ);
    }
    glBindBuffer(GL_UNIFORM_BUFFER, late->buffer);
    if (late->frame > 0 && late->frame == frame - 1)
        glGetBufferSubData(GL_UNIFORM_BUFFER, 0, bytes, to);
    else
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, first, bytes, to);
    glCopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_UNIFORM_BUFFER, first, 0, bytes);
    late->frame = frame;
}
