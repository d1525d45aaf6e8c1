// The calls that write a file.
#include "api/handle.h"
#include "circuit/ports.h"
#include "formats/save.h"
#include "image/sheet.h"

static bool is_source(const wwsim_circuit *circuit, const char *path)
{
    return circuit->source_path && path_same_file(circuit->source_path, path);
}

static bool write_state(const wwsim_circuit *circuit, Circuit *cells, const char *path,
                        Strings *warnings, Error *error)
{
    SaveOptions options = {.replaced = is_source(circuit, path) ? &circuit->source : NULL};
    if (!save_choose_format(path, NULL, &options, error) || !ports_drop_loose(cells, error))
        return false;
    if (options.replaced && !save_check_in_place(cells, path, &options, error))
        return false;
    if (cells->ports.count < circuit->probes.count)
        strings_add(warnings, "ports whose wire is gone were left out");
    char *dropped = save_describe_loss(cells, options.format);
    if (dropped)
        strings_add(warnings, ".%s does not keep %s", options.format->name, dropped);
    free(dropped);
    return save_path(cells, path, &options, warnings, error);
}

EXPORTED wwsim_status wwsim_save(wwsim_circuit *circuit, const char *path)
{
    Error error;
    Strings warnings = {0};
    const Circuit *cells = check_given(path, &error) ? handle_cells(circuit, &error) : NULL;
    Circuit *copy = cells ? circuit_copy(cells, &error) : NULL;
    const bool saved = copy && write_state(circuit, copy, path, &warnings, &error);
    const wwsim_status status = call_finish(circuit, saved, &warnings, &error);
    circuit_destroy(copy);
    strings_free(&warnings);
    return status;
}

static bool write_sheet(wwsim_circuit *circuit, const char *path, Image *image, Error *error)
{
    const Circuit *cells = handle_cells(circuit, error);
    if (!cells)
        return false;
    if (!path_ends_with(path, ".png"))
        return fail_input(error, "%s is not a .png", path);
    if (is_source(circuit, path))
        return fail_input(error, "%s is the circuit's own file; write to another", path);
    const Slicing all = {.axis = AXIS_Z, .layers = cells->size.z};
    return sheet_draw(cells, &all, image, error) && image_save_png(image, NULL, path, error);
}

EXPORTED wwsim_status wwsim_save_sheet(wwsim_circuit *circuit, const char *path)
{
    Error error;
    Image image = {0};
    const bool saved = check_given(path, &error) && write_sheet(circuit, path, &image, &error);
    image_free(&image);
    return call_finish(circuit, saved, NULL, &error);
}
