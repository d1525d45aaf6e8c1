/* Variables that start at 0 are in the image too, so it can be loaded over another program. */
ENTRY(start)

devices = 0x80000000;
end_of_ram = 8K;

SECTIONS {
    .image 0 : {
        KEEP(*(.start))
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
        *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*)
        . = ALIGN(4);
    }
    ASSERT(. <= end_of_ram - 512, "the program leaves less than 512 bytes of the 8 KiB for its stack")
}
