// stb_image_write, built with libdeflate in place of its own compressor and checksum.
#include <libdeflate.h>
#include <stdlib.h>

static unsigned char *compress(const unsigned char *data, int size, int *compressed_size)
{
    enum {
        LEVEL = 3
    };
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        return NULL;
    const size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *compressed = malloc(room);
    if (compressed)
        *compressed_size =
            (int)libdeflate_zlib_compress(compressor, data, (size_t)size, compressed, room);
    libdeflate_free_compressor(compressor);
    return compressed;
}

#define STBIW_ZLIB_COMPRESS(data, size, compressed_size, level)                                    \
    compress(data, size, compressed_size)
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

// Flat colours compress best unfiltered, and trying all five filters on each row is slow. The
// setting is global, so it is made before any thread exists.
__attribute__((constructor)) static void use_no_filter(void)
{
    stbi_write_force_png_filter = 0;
}
