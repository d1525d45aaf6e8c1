// Hands each file to a fuzzer's entry point, so that seeds can be replayed without libFuzzer.
#include "os/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        Bytes bytes = {0};
        if (!file_read(argv[i], &bytes, &(Error){0}))
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)bytes.items, bytes.count);
        ARRAY_FREE(bytes);
    }
    return argc < 2;
}
