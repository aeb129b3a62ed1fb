# The boot sector: enters long mode, reads the guest from the disk to 1 MiB, and calls it.
.intel_syntax noprefix
.code16
    cli
    xor ax, ax; mov ds, ax
    in al, 0x92; or al, 2; out 0x92, al               # the A20 gate
    mov dword ptr [0x1000], 0x2003                    # map the first GiB to itself
    mov dword ptr [0x2000], 0x83
    mov eax, 0x1000; mov cr3, eax
    mov eax, 0x40620; mov cr4, eax                    # PAE, SSE and XSAVE
    mov ecx, 0xc0000080; rdmsr; or eax, 0x100; wrmsr  # long mode
    lgdt [gdt]
    mov eax, 0x80000023; mov cr0, eax
    ljmp 8, offset long_mode

.code64
long_mode:
    xor ecx, ecx; xor edx, edx; mov eax, 0xe7; xsetbv # the state of AVX-512
    cld
    mov edi, 0x100000
    mov ebx, 1
next_sector:
    mov dx, 0x1f2; mov al, 1; out dx, al              # one sector, at the address in ebx
    inc edx; mov al, bl; out dx, al
    inc edx; mov al, bh; out dx, al
    inc edx; mov al, 0; out dx, al
    inc edx; mov al, 0xe0; out dx, al
    inc edx; mov al, 0x20; out dx, al                 # read
busy:
    in al, dx; and al, 0x88; cmp al, 8; jne busy
    mov dx, 0x1f0; mov ecx, 256; rep insw
    inc ebx; cmp ebx, SECTORS; jbe next_sector

    mov esp, 0x4000000; mov eax, 0x100000; call rax

gdt: .word 15; .long gdt; .word 0; .quad 0x00209a0000000000
.org 510
.word 0xaa55
