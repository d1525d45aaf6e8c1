#include "render/film.h"

#include "gl/program.h"
#include "gl/texture.h"

extern const char glsl_screen_vert[], glsl_present_frag[];

bool film_create(Film *film, Error *error)
{
    const ProgramSource source = {.vertex = glsl_screen_vert, .fragment = glsl_present_frag};
    return gl_build_program(&source, &film->program, error);
}

static void release_textures(Film *film)
{
    glDeleteFramebuffers(1, &film->sum);
    glDeleteFramebuffers(1, &film->offscreen);
    glDeleteTextures(FILM_TEXTURES, film->textures);
    *film = (Film){.program = film->program};
}

void film_destroy(Film *film)
{
    release_textures(film);
    glDeleteProgram(film->program);
}

static bool resize(Film *film, int32_t width, int32_t height, Error *error)
{
    release_textures(film);
    if (!GL_REQUIRE(GL_MAX_TEXTURE_SIZE, MAX(width, height), error))
        return fail_within(error, "the picture is too large for this GL device: ");
    glActiveTexture(GL_TEXTURE0);
    for (FilmTexture texture = 0; texture < FILM_TEXTURES; texture++) {
        const bool is_sum = texture <= FILM_GLOW;
        film->textures[texture] = gl_texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, is_sum ? GL_RGBA16F : GL_RGBA8, width, height, 0, GL_RGBA,
                     is_sum ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, NULL);
    }
    glBindTexture(GL_TEXTURE_2D, film->textures[FILM_GLOW]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);

    if (!gl_framebuffer_create(film->textures[FILM_OFFSCREEN], &film->offscreen, error) ||
        !gl_framebuffer_create(film->textures[FILM_PICTURE], &film->sum, error))
        return false;
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D,
                           film->textures[FILM_GLOW], 0);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    film->width = width;
    film->height = height;
    return true;
}

bool film_begin_sample(Film *film, const Camera *camera, int32_t sample, Error *error)
{
    if ((camera->width != film->width || camera->height != film->height) &&
        !resize(film, camera->width, camera->height, error))
        return false;
    glBindFramebuffer(GL_FRAMEBUFFER, film->sum);
    glViewport(0, 0, film->width, film->height);
    if (sample == 0)
        glClear(GL_COLOR_BUFFER_BIT);
    film->samples = sample + 1;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return true;
}

static void bind_input(const Film *film, FilmTexture texture, const char *name)
{
    glActiveTexture(GL_TEXTURE0 + texture);
    glBindTexture(GL_TEXTURE_2D, film->textures[texture]);
    glUniform1i(glGetUniformLocation(film->program, name), (GLint)texture);
}

// A halo is about a cell wide, so it shrinks with distance, and busy wire far away is not blown
// out.
static void set_glow(const Film *film, const Camera *camera)
{
    const double cell = camera_cell_pixels(camera);
    const double radius = fmin(fmax(cell * 0.6, 1), fmax(film->height / 20.0, 2));
    glUniform1i(glGetUniformLocation(film->program, "glow_level"), (GLint)lround(log2(radius)));
    glUniform1f(glGetUniformLocation(film->program, "glow_gain"),
                (float)fmin(fmax(2 / cell, 0.7), 1));
}

static void composite(Film *film, const Shot *shot, const Image *overlay, GLuint framebuffer)
{
    const GLuint program = film->program;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(program);
    bind_input(film, FILM_PICTURE, "picture");
    bind_input(film, FILM_GLOW, "glow");
    glGenerateMipmap(GL_TEXTURE_2D);
    bind_input(film, FILM_OVERLAY, "overlay");
    if (overlay)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, film->width, film->height, GL_RGBA,
                        GL_UNSIGNED_BYTE, overlay->pixels);

    uint8_t rgba[4];
    color_to_rgba(shot->background.color, rgba);
    glUniform4f(glGetUniformLocation(program, "background"), (float)rgba[0] / 255,
                (float)rgba[1] / 255, (float)rgba[2] / 255, (float)rgba[3] / 255);
    glUniform1i(glGetUniformLocation(program, "plain_background"), shot->background.plain);
    glUniform1i(glGetUniformLocation(program, "has_overlay"), overlay != NULL);
    glUniform1f(glGetUniformLocation(program, "samples"), (float)film->samples);
    set_glow(film, &shot->camera);

    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void film_show(Film *film, const Shot *shot, const Image *overlay)
{
    composite(film, shot, overlay, 0);
}

bool film_read_pixels(Film *film, const Shot *shot, const Image *overlay, Image *image,
                      Error *error)
{
    composite(film, shot, overlay, film->offscreen);
    const bool translucent = background_is_translucent(shot->background);

    if (!image_create(image, film->width, film->height, translucent ? 4 : 3, error))
        return false;
    // GL's first row is the lowest.
    for (int32_t row = 0; row < image->height; row++)
        glReadPixels(0, image->height - 1 - row, image->width, 1, translucent ? GL_RGBA : GL_RGB,
                     GL_UNSIGNED_BYTE, image_pixel(image, 0, row));
    return true;
}
