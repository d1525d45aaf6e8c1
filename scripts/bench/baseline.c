// Usage: baseline INPUT GENERATIONS OUTPUT. Steps with baseline.comp, and prints the seconds that
// a generation took, the first not counted.
#include "formats/load.h"
#include "formats/save.h"
#include "gl/open.h"
#include "gl/program.h"
#include "gl/texture.h"
#include "os/clock.h"

extern const char glsl_baseline_comp[];

static uint8_t *cell_at(uint8_t *cells, Vec3 size, Vec3 at)
{
    return &cells[((int64_t)at.z * size.y + at.y) * size.x + at.x];
}

static double step(Vec3 size, uint8_t *cells, long generations)
{
    GLuint textures[2];
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        textures[i] = gl_texture_create(GL_TEXTURE_3D);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_R8UI, XYZ(size), 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                     cells);
    }
    double start = 0;
    for (long generation = 0; generation < generations; generation++) {
        glBindImageTexture(0, textures[generation % 2], 0, GL_TRUE, 0, GL_READ_ONLY, GL_R8UI);
        glBindImageTexture(1, textures[1 - generation % 2], 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_R8UI);
        glDispatchCompute((GLuint)howmany(size.x, 8), (GLuint)howmany(size.y, 8),
                          (GLuint)howmany(size.z, 8));
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
        glFinish();
        if (generation == 0)
            start = clock_seconds();
    }
    const double seconds = (clock_seconds() - start) / (double)(generations - 1);
    glBindTexture(GL_TEXTURE_3D, textures[generations % 2]);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, cells);
    return seconds;
}

static bool run(Circuit *circuit, long generations, Error *error)
{
    GlContext *context = gl_context_get((GlRequest){.version = 43, .device = GL_ANY_DEVICE}, error);
    GLuint program;
    if (!context ||
        !gl_build_program(&(ProgramSource){.compute = glsl_baseline_comp}, &program, error))
        return false;
    glUseProgram(program);

    uint8_t *cells = memory_zeroed(vec3_volume(circuit->size), 1);
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);)
        *cell_at(cells, circuit->size, cursor.at) = (uint8_t)cursor.cell;
    printf("%g\n", step(circuit->size, cells, generations));
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);)
        circuit_set(circuit, cursor.at, *cell_at(cells, circuit->size, cursor.at));
    free(cells);
    return gl_check(context, "stepping", error);
}

int main(int argc, char **argv)
{
    Error error = {.message = "usage: baseline INPUT GENERATIONS OUTPUT"};
    Loaded loaded = {0};
    SaveOptions options = {0};
    const long generations = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    const bool done = generations > 1 && load_path(argv[1], &(LoadOptions){0}, &loaded, &error) &&
                      run(loaded.circuit, generations, &error) &&
                      save_choose_format(argv[3], NULL, &options, &error) &&
                      save_path(loaded.circuit, argv[3], &options, &loaded.warnings, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    loaded_free(&loaded);
    gl_shutdown();
    return !done;
}
