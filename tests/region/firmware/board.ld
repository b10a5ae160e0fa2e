/* Memory that both emulated boards have. The emulator loads and zeroes RAM itself. */
MEMORY {
    flash (rx) : ORIGIN = 0, LENGTH = 128K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
    .data : { *(.data*) *(.bss*) } > ram
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
