#include "cli/console.h"
#include "cli/options/stepping.h"
#include "cli/summary.h"
#include "gl/open.h"

typedef struct {
    EngineArguments engine;
    bool json;
} EnginesArguments;

static json_t *describe(json_t *identity, bool usable, const char *detail)
{
    json_object_set_new(identity, "usable", json_boolean(usable));
    json_object_set_new(identity, usable ? "device" : "reason", summary_json_text(detail));
    return identity;
}

static json_t *survey_engines(const EngineOptions *options)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        const EngineClass *class = engine_classes[i];
        char device[256];
        Error error;
        const bool usable = engine_is_usable(class, options, device, &error);
        Span reason = span_of(usable ? device : error.message);
        if (!usable)
            span_take_until(&reason, ": "); // the row names the engine already
        json_array_append_new(
            list, describe(json_pack("{ss ss}", "name", class->name, "method", class->summary),
                           usable, reason.at));
    }
    return list;
}

static json_t *survey_devices(void)
{
    json_t *list = json_array();
    for (int32_t number = 0; number < gl_device_count(); number++) {
        Error error;
        char *detail = gl_describe_device(number, &error);
        json_array_append_new(list, describe(json_pack("{si}", "number", number), detail != NULL,
                                             detail ? detail : error.message));
        free(detail);
    }
    return list;
}

static void print_verdict(const json_t *row)
{
    const bool usable = json_is_true(json_object_get(row, "usable"));
    console_print_tinted(stdout, usable ? TINT_GREEN : TINT_RED, usable ? "usable  " : "unusable");
    printf("  %s\n", json_string_value(json_object_get(row, usable ? "device" : "reason")));
}

static void print_text(const json_t *engines, const json_t *devices)
{
    puts("Engines:");
    for (size_t i = 0; i < json_array_size(engines); i++) {
        const json_t *row = json_array_get(engines, i);
        printf("  %-10s%-30s", json_string_value(json_object_get(row, "name")),
               json_string_value(json_object_get(row, "method")));
        print_verdict(row);
    }
    puts(json_array_size(devices) ? "GL devices, for --device:" : "GL devices: EGL lists none");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        printf("  %-10zu", i);
        print_verdict(json_array_get(devices, i));
    }
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const EnginesArguments *arguments = context;
    Pool *pool = pool_create(arguments->engine.threads);
    const SimOptions options = stepping_sim_options(&arguments->engine, pool);
    json_t *engines = survey_engines(&options.run.engine_options), *devices = survey_devices();
    if (arguments->json)
        summary_print_json(
            memory_check(json_pack("{sO sO}", "engines", engines, "devices", devices)), stdout);
    else
        print_text(engines, devices);
    json_decref(engines);
    json_decref(devices);
    pool_destroy(pool);
    return EXIT_DONE;
}

static const Option options[] = {
    {"device", 0, "N", "try the GL engines on this device", option_count,
     offsetof(EnginesArguments, engine.device)},
    {"json", 0, NULL, "print one JSON object", option_flag, offsetof(EnginesArguments, json)},
    {0},
};

const Command command_engines = {
    .name = "engines",
    .operands = "",
    .summary = "List the engines and GL devices, usable or not, and why not",
    .groups = (const OptionGroup[]){{"Options", options, 0}, {0}},
    .examples = (const Example[]){{"wwsim engines", "Try each engine on a tiny circuit."}, {0}},
    .arguments_size = sizeof(EnginesArguments),
    .run = execute,
};
