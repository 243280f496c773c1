/* rv32.ts places the stack, and gives chip_stack_top. */
ENTRY(_start)
SECTIONS
{
    . = 0x80000000;
    .text : { KEEP(*(.start)) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) }
    /* QEMU translates a page again whenever it is written. */
    . = ALIGN(4096);
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { chip_bss = .; *(.sbss .sbss.* .bss .bss.* COMMON) chip_bss_end = .; }
}
