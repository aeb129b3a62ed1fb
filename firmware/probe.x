/* A probe is one function and all that it needs: no vector table and no start-up code. */
INCLUDE memory.x
ENTRY(hash)
SECTIONS {
  .text : { *(.text .text.*) } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .data : { *(.data .data.* .bss .bss.*) } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
ASSERT(SIZEOF(.data) == 0, "a probe's RAM must all be on the stack, where it is measured");
