// What lies behind a wwsim_circuit, and what the calls of wwsim.h share.
#pragma once

#include "api/wwsim.h"
#include "formats/load.h"
#include "sim/sampler.h"

#define EXPORTED __attribute__((visibility("default")))

typedef struct {
    const EngineClass *engine;
    int32_t threads;
    uint64_t memory;
} EngineSettings;

typedef struct {
    bool is_chosen;
    uint64_t first, count;  // the last step's firings, in the port's trace
    uint64_t counted_until; // a firing before this generation has been counted already
} PortFirings;

struct wwsim_circuit {
    EngineSettings settings;
    Pool *pool;
    Sim *sim;
    bool has_failed; // the Sim may no longer be used
    double deadline; // of the present step

    ARRAY(PortFirings) probes; // by port
    bool probes_changed;
    Readout readout; // what is sampled
    Sampler sampler; // all zeroes if nothing is

    // The file that it came from, so that saving over it loses nothing. `source` has no circuit.
    char *source_path;
    Loaded source;
};

// Both take over `cells`. Unless it fails, the second replaces the handle's Sim, with one that can
// watch `tapped` if that is not NULL, and ends any sampling.
wwsim_circuit *handle_create(Circuit *cells, EngineSettings settings, Error *error);
bool handle_restart(wwsim_circuit *circuit, Circuit *cells, const Readout *tapped, Error *error);
bool handle_check(const wwsim_circuit *circuit, Error *error);
bool handle_check_port(const wwsim_circuit *circuit, size_t port, Error *error);
// Passes on whether a call to the Sim worked, and remembers if it did not.
bool handle_note(wwsim_circuit *circuit, bool worked);
// Checks the handle, and gives its present cells; or NULL.
const Circuit *handle_cells(wwsim_circuit *circuit, Error *error);
Circuit *handle_copy_cells(wwsim_circuit *circuit, Error *error);

// Ends a call. `circuit` may be NULL, and `warnings` too.
wwsim_status call_finish(const wwsim_circuit *circuit, bool worked, const Strings *warnings,
                         const Error *error);

// Begins a call that allocates. If even a small allocation fails, this returns from the call, and
// `circuit` is spoilt unless it is NULL.
#define CALL_BEGIN(circuit)                                                                        \
    Rescue rescue __attribute__((cleanup(rescue_leave)));                                          \
    rescue_enter(&rescue);                                                                         \
    if (setjmp(rescue.place))                                                                      \
    return call_abandon(circuit)

wwsim_status call_abandon(wwsim_circuit *circuit);

#define check_given(argument, error) ((argument) || fail_input(error, #argument " is NULL"))
// `kind` is what is numbered, such as "port".
bool check_number(const char *kind, size_t number, size_t count, Error *error);

static inline Vec3 vec3_of(wwsim_vector vector)
{
    return vec3(vector.x, vector.y, vector.z);
}

static inline wwsim_vector vector_of(Vec3 at)
{
    return (wwsim_vector){at.x, at.y, at.z};
}

// For a size that the caller gave.
bool check_size(Vec3 size, Error *error);
bool check_inside(Vec3 whole, Vec3 origin, Vec3 size, Error *error);
bool check_states(const uint8_t *cells, uint64_t count, Error *error);
