// What the compute and vertex engines share: the grid as bit-packed 3D images, and its probes.
#pragma once

#include "engines/gpu/gpu.h"
#include "engines/gpu/work_shape.h"
#include "engines/planes.h"
#include "gl/program.h"
#include "glsl/step/bindings.h"

enum {
    TEXEL_CELLS = 128,
    MOST_HEAD_IMAGES = 3,
};

typedef struct Volume Volume;

// How an engine runs its shaders.
typedef struct {
    int32_t head_images;
    bool sleeps; // it leaves out the parts of the grid that are far from any electron
    ProgramSource probe, digest;

    // Prepares `step` for the volume's shape. The images do not depend on that, so it can change
    // between any two generations.
    bool (*take_shape)(Volume *volume, Error *error);
    // For these two the images are bound, and a barrier follows.
    void (*step)(Volume *volume);
    // Runs the current program, the probe or the digest, in so many invocations.
    void (*launch)(size_t invocations);
} VolumePasses;

struct Volume {
    GpuEngine gpu;
    const VolumePasses *passes;
    AxisOrder order;
    Vec3 texels;
    const WorkShape *shape; // of `step_program`
    ShapeTuner tuner;
    PlaneLayout layout;
    GLuint wire;
    // The heads now, then those of earlier generations. The last is the next to be written.
    GLuint heads[MOST_HEAD_IMAGES];
    uint64_t *staging[2]; // heads and tails on the host

    GLuint framebuffer;    // through which one texel is read
    GLuint probes, record; // textures, while any probe is watched
    GLuint digest;         // a texture
    GLuint step_program, probe_program, digest_program;
};

bool volume_create(Volume *volume, const VolumePasses *passes, Error *error);
// For `take_shape`: replaces `step_program`, and leaves it in use. It adds what rule.glsl needs.
bool volume_build_step(Volume *volume, ProgramSource source, Error *error);
// The texel that holds a probe.
Vec3 volume_texel_of(const Volume *volume, uint32_t probe);
// On a modest GPU, for an engine that takes `nanoseconds` a texel.
Forecast volume_forecast(const Workload *workload, double nanoseconds);

// These fit EngineClass.
bool volume_write(Engine *engine, Error *error);
bool volume_read(Engine *engine, Error *error);
Cell volume_peek(Engine *engine, uint32_t probe);
bool volume_pulse(Engine *engine, uint32_t probe, Error *error);
bool volume_watch(Engine *engine, Error *error);
bool volume_advance(Engine *engine, Batch *batch, Error *error);
uint64_t volume_fingerprint(Engine *engine);
void volume_destroy(Engine *engine);
