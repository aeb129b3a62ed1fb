/* One image, with its entry first. The rest only satisfies the C library. */
SECTIONS {
  .all 0x100000 : { *(.text._start) *(.text* .rodata* .data* .got* .bss*) }
  .tdata : { *(.tdata* .tbss*) }
  __ehdr_start = .;
  _end = .;
}
