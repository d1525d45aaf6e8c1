// The calls that make a circuit.
#include "api/handle.h"
#include "circuit/limits.h"
#include "os/command_line.h"
#include "synth/open.h"

typedef struct {
    EngineSettings engine;
    LoadOptions loading;
} OpenOptions;

static bool option_cpu_engine(const char *text, void *field, Error *error)
{
    const EngineClass **engine = field;
    *engine = engine_find(text);
    if ((*engine && !(*engine)->uses_gl) || strcmp(text, "auto") == 0)
        return true;
    return fail_input(error, "'%s' is not one of " CPU_ENGINE_NAMES, text);
}

static const Option engine_options[] = {
    {"engine", 0, CPU_ENGINE_NAMES, "", option_cpu_engine, offsetof(EngineSettings, engine)},
    {"threads", 0, "N", "", option_threads, offsetof(EngineSettings, threads)},
    {"memory", 0, "SIZE", "", option_bytes, offsetof(EngineSettings, memory)},
    {0},
};

static const OptionGroup load_groups[] = {
    {"Engine", engine_options, offsetof(OpenOptions, engine)},
    {"Loading", load_option_table, offsetof(OpenOptions, loading)},
    {0},
};

static const OptionGroup create_groups[] = {
    {"Engine", engine_options, offsetof(OpenOptions, engine)},
    {"Rule", (const Option[]){{"neighborhood", 0, "N", "", option_neighborhood}, {0}},
     offsetof(OpenOptions, loading.neighborhood)},
    {0},
};

static bool parse_options(const OptionGroup *groups, const char *const *words, OpenOptions *options,
                          Error *error)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    CommandLine line = {0};
    bool parsed = command_line_parse(groups, words, count, options, &line, error);
    if (parsed && line.operands.count)
        parsed = fail_input(error, "'%s' is not an option", line.operands.items[0]);
    command_line_free(&line);
    return parsed;
}

static wwsim_circuit *load(const char *path, const OpenOptions *options, Strings *warnings,
                           Error *error)
{
    Loaded loaded;
    wwsim_circuit *circuit = NULL;
    if (open_circuit(path, &options->loading, &loaded, error) &&
        load_require_sense(path, &loaded, error)) {
        circuit = handle_create(loaded.circuit, options->engine, error);
        loaded.circuit = NULL;
    }
    if (!circuit) {
        loaded_free(&loaded);
        return NULL;
    }
    strings_append(warnings, &loaded.warnings);
    strings_append(warnings, &loaded.unused_options);
    circuit->source = loaded;
    circuit->source_path = path_resolve(path);
    return circuit;
}

static wwsim_status hand_over(wwsim_circuit *made, wwsim_circuit **circuit, const Strings *warnings,
                              const Error *error)
{
    if (made)
        *circuit = made;
    return call_finish(made, made != NULL, warnings, error);
}

EXPORTED wwsim_status wwsim_load(const char *path, const char *const *options,
                                 wwsim_circuit **circuit)
{
    if (circuit)
        *circuit = NULL;
    CALL_BEGIN(NULL);
    Error error;
    OpenOptions parsed = {0};
    Strings warnings = {0};
    const bool valid = check_given(path, &error) && check_given(circuit, &error) &&
                       parse_options(load_groups, options, &parsed, &error);
    wwsim_circuit *made = valid ? load(path, &parsed, &warnings, &error) : NULL;
    const wwsim_status status = hand_over(made, circuit, &warnings, &error);
    options_release(load_groups, &parsed);
    strings_free(&warnings);
    return status;
}

static wwsim_circuit *create(Vec3 size, const uint8_t *states, const OpenOptions *options,
                             Error *error)
{
    if (!check_size(size, error))
        return NULL;
    if (states &&
        !(limits_check_dense(size, error) && check_states(states, vec3_volume(size), error)))
        return NULL;
    Circuit *cells = circuit_create(size);
    if (options->loading.neighborhood)
        cells->neighborhood = options->loading.neighborhood;
    if (!states || circuit_write(cells, box_of_size(size), states, error))
        return handle_create(cells, options->engine, error);
    circuit_destroy(cells);
    return NULL;
}

EXPORTED wwsim_status wwsim_create(wwsim_vector size, const uint8_t *cells,
                                   const char *const *options, wwsim_circuit **circuit)
{
    if (circuit)
        *circuit = NULL;
    CALL_BEGIN(NULL);
    Error error;
    OpenOptions parsed = {0};
    const bool valid =
        check_given(circuit, &error) && parse_options(create_groups, options, &parsed, &error);
    wwsim_circuit *made = valid ? create(vec3_of(size), cells, &parsed, &error) : NULL;
    return hand_over(made, circuit, NULL, &error);
}

static wwsim_circuit *copy(wwsim_circuit *original, Error *error)
{
    Circuit *cells = handle_copy_cells(original, error);
    if (!cells)
        return NULL;
    wwsim_circuit *circuit = handle_create(cells, original->settings, error);
    if (!circuit)
        return NULL;
    for (size_t port = 0; port < original->probes.count; port++) {
        circuit->probes.items[port] = original->probes.items[port];
        circuit->probes.items[port].count = 0;
    }
    if (original->source_path) {
        circuit->source_path = text_copy(original->source_path);
        circuit->source = loaded_copy_for_saving(&original->source);
    }
    return circuit;
}

EXPORTED wwsim_status wwsim_copy(wwsim_circuit *original, wwsim_circuit **circuit)
{
    if (circuit)
        *circuit = NULL;
    CALL_BEGIN(original);
    Error error;
    wwsim_circuit *made = check_given(circuit, &error) ? copy(original, &error) : NULL;
    if (made)
        *circuit = made;
    return call_finish(original, made != NULL, NULL, &error);
}
