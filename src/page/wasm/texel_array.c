// An array of texels as the rows of a texture, which is how glsl/render/portable.glsl reads it.
#include "render/texel_array.h"

#include "gl/texture.h"

enum {
    ROW = 2048 // texels
};

bool texel_array_fill(TexelArray *array, const void *texels, size_t count, Error *error)
{
    const GLsizei full_rows = (GLsizei)(count / ROW), rest = (GLsizei)(count % ROW);
    if (!GL_REQUIRE(GL_MAX_TEXTURE_SIZE, full_rows + 1, error))
        return false;
    const bool is_narrow = array->words == TEXEL_ONE_WORD;
    const GLenum format = is_narrow ? GL_RED_INTEGER : GL_RGBA_INTEGER;
    glActiveTexture(GL_TEXTURE0 + array->unit);
    if (!array->texture || array->count != count) {
        texel_array_free(array);
        array->texture = gl_texture_create(GL_TEXTURE_2D);
        array->count = count;
        glTexImage2D(GL_TEXTURE_2D, 0, is_narrow ? GL_R32UI : GL_RGBA32UI,
                     full_rows ? ROW : MAX(rest, 1), full_rows + 1, 0, format, GL_UNSIGNED_INT,
                     NULL);
    }
    if (full_rows)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ROW, full_rows, format, GL_UNSIGNED_INT, texels);
    if (rest)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, full_rows, rest, 1, format, GL_UNSIGNED_INT,
                        (const uint32_t *)texels + (count - (size_t)rest) * array->words);
    return true;
}

void texel_array_free(TexelArray *array)
{
    glDeleteTextures(1, &array->texture);
}
