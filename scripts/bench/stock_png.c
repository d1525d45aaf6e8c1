// Usage: stock_png INPUT FRAMES OUTPUT. Prints the seconds that stb_image_write, as it comes and on
// one thread, needs to write the input's first layer so many times.
#include "formats/load.h"
#include "image/slice.h"
#include "os/clock.h"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

int main(int argc, char **argv)
{
    Error error = {.message = "usage: stock_png INPUT FRAMES OUTPUT"};
    Loaded loaded;
    if (argc != 4 || !load_path(argv[1], &(LoadOptions){0}, &loaded, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    Image image;
    if (!slice_draw(loaded.circuit, &(Slicing){.axis = AXIS_Z, .layers = 1, .scale = 1}, false,
                    &image, &error))
        return 1;
    bool written = true;
    const double start = clock_seconds();
    for (long frames = strtol(argv[2], NULL, 10); frames > 0 && written; frames--)
        written =
            stbi_write_png(argv[3], image.width, image.height, image.channels, image.pixels, 0);
    printf("%g\n", clock_seconds() - start);
    image_free(&image);
    loaded_free(&loaded);
    return !written;
}
