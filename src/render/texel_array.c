#include "render/texel_array.h"

bool texel_array_fill(TexelArray *array, const void *texels, size_t count, Error *error)
{
    if (!GL_REQUIRE(GL_MAX_TEXTURE_BUFFER_SIZE, (int64_t)count, error))
        return false;
    if (!array->texture) {
        glGenBuffers(1, &array->buffer);
        glGenTextures(1, &array->texture);
    }
    array->count = count;
    glBindBuffer(GL_TEXTURE_BUFFER, array->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(MAX(count, 1) * array->words * sizeof(uint32_t)),
                 count ? texels : NULL, GL_DYNAMIC_DRAW);
    glActiveTexture(GL_TEXTURE0 + array->unit);
    glBindTexture(GL_TEXTURE_BUFFER, array->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, array->words == TEXEL_ONE_WORD ? GL_R32UI : GL_RGBA32UI,
                array->buffer);
    return true;
}

void texel_array_free(TexelArray *array)
{
    glDeleteTextures(1, &array->texture);
    glDeleteBuffers(1, &array->buffer);
}
