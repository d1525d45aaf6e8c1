// The calls that write a file.
#include "api/handle.h"
#include "formats/save.h"
#include "image/sheet.h"

static bool is_source(const wwsim_circuit *circuit, const char *path)
{
    return circuit->source_path && path_same_file(circuit->source_path, path);
}

static bool check_path(const char *path, Error *error)
{
    if (!check_given(path, error))
        return false;
    return !path_is_stream(path) || fail_input(error, "the library prints nothing; name a file");
}

static bool write_state(wwsim_circuit *circuit, const char *path, Strings *warnings, Error *error)
{
    const Circuit *cells = handle_cells(circuit, error);
    if (!cells)
        return false;
    SaveOptions options = {.replaced = is_source(circuit, path) ? &circuit->source : NULL};
    if (!save_choose_format(path, NULL, &options, error))
        return false;
    if (options.replaced && !save_check_in_place(cells, path, &options, error))
        return false;
    return save_edited(cells, path, &options, warnings, error);
}

EXPORTED wwsim_status wwsim_save(wwsim_circuit *circuit, const char *path)
{
    CALL_BEGIN(circuit);
    Error error;
    Strings warnings = {0};
    const bool saved = check_path(path, &error) && write_state(circuit, path, &warnings, &error);
    const wwsim_status status = call_finish(circuit, saved, &warnings, &error);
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
    CALL_BEGIN(circuit);
    Error error;
    Image image = {0};
    const bool saved = check_given(path, &error) && write_sheet(circuit, path, &image, &error);
    image_free(&image);
    return call_finish(circuit, saved, NULL, &error);
}
