"""Runs a probe on an emulated Cortex-M0, and counts its ROM, its stack and its cycles."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import unicorn  # type: ignore[import-not-found,import-untyped,unused-ignore]
from elftools.elf import elffile  # type: ignore[import-not-found,import-untyped,unused-ignore]

FLASH_BYTES = 0x40000
MESSAGE, DIGEST, STACK_TOP, RAM_END = 0x20000000, 0x20002000, 0x20003FF0, 0x20004000
RETURN_ADDRESS = FLASH_BYTES - 2
MOST_INSTRUCTIONS = 10_000_000
SECTION_IS_LOADED = 2

# Neither package is fully typed.
emulator: Any = unicorn
elf_files: Any = elffile


def cycles(opcode: int, jumped: bool) -> int:
    """The time of the instruction that starts with this halfword, without wait states.

    From the instruction set summary of ARM's Cortex-M0 Technical Reference Manual (DDI 0432).
    """
    if opcode >= 0xE800:  # BL, and every other 32-bit instruction
        return 4
    if opcode & 0xFE00 == 0xBC00:  # POP, where bit 8 is PC
        return (4 if opcode & 0x100 else 1) + (opcode & 0x1FF).bit_count()
    if opcode & 0xFE00 == 0xB400:  # PUSH
        return 1 + (opcode & 0x1FF).bit_count()
    if opcode & 0xF000 == 0xC000:  # LDM and STM
        return 1 + (opcode & 0xFF).bit_count()
    if 0x4800 <= opcode < 0xA000:  # single loads and stores
        return 2
    if opcode & 0xFFC0 == 0x4340:  # MULS, on the slower of the two multipliers
        return 32
    return 3 if jumped or opcode >= 0xE000 else 1


@dataclass(frozen=True)
class Run:
    digest: bytes
    cycles: int
    stack_bytes: int


class Probe:
    """An ELF file whose entry point is `hash(message, length)`, returning a digest."""

    def __init__(self, path: Path) -> None:
        self.flash = bytearray()
        with path.open("rb") as file:
            elf = elf_files.ELFFile(file)
            self.entry: int = elf["e_entry"]
            for section in elf.iter_sections():
                if section["sh_flags"] & SECTION_IS_LOADED and section["sh_size"]:
                    self.flash = self.flash.ljust(section["sh_addr"], b"\0") + section.data()

    def run(self, message: bytes) -> Run:
        arm = emulator.arm_const
        cpu = emulator.Uc(emulator.UC_ARCH_ARM, emulator.UC_MODE_THUMB | emulator.UC_MODE_MCLASS)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M0)
        cpu.mem_map(0, FLASH_BYTES)
        cpu.mem_map(MESSAGE, RAM_END - MESSAGE)
        cpu.mem_write(0, bytes(self.flash))
        cpu.mem_write(MESSAGE, message)
        cpu.reg_write(arm.UC_ARM_REG_R0, DIGEST)
        cpu.reg_write(arm.UC_ARM_REG_R1, MESSAGE)
        cpu.reg_write(arm.UC_ARM_REG_R2, len(message))
        cpu.reg_write(arm.UC_ARM_REG_SP, STACK_TOP)
        cpu.reg_write(arm.UC_ARM_REG_LR, RETURN_ADDRESS | 1)

        trace: list[int] = []
        stack_pointers = {STACK_TOP}

        def on_instruction(_cpu: object, address: int, _size: int, _data: object) -> None:
            # Reading a register is slow, so only after the instructions that can lower SP.
            if trace and lowers_stack(self.opcode(trace[-1])):
                stack_pointers.add(cpu.reg_read(arm.UC_ARM_REG_SP))
            trace.append(address)

        cpu.hook_add(emulator.UC_HOOK_CODE, on_instruction)
        cpu.emu_start(self.entry, RETURN_ADDRESS, count=MOST_INSTRUCTIONS)
        if cpu.reg_read(arm.UC_ARM_REG_PC) != RETURN_ADDRESS:
            raise RuntimeError("the probe did not return")
        steps = pairwise([*trace, RETURN_ADDRESS])
        return Run(
            digest=bytes(cpu.mem_read(DIGEST, 32)),
            cycles=sum(cycles(self.opcode(at), then != at + 2) for at, then in steps),
            stack_bytes=STACK_TOP - min(stack_pointers),
        )

    def opcode(self, address: int) -> int:
        return self.flash[address] | self.flash[address + 1] << 8


def lowers_stack(opcode: int) -> bool:
    """Whether this is SUB SP, PUSH, or an ADD or MOV that can write SP."""
    return opcode >> 8 in (0xB0, 0xB4, 0xB5, 0x44, 0x46)
