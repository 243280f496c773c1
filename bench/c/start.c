/* Linux's system calls, which the emulator serves. */
__asm__(".global _start, print\n"
        "_start:\n"
        ".option push\n.option norelax\n la gp, __global_pointer$\n.option pop\n"
        " call main\n li a7, 93\n ecall\n"
        "print:\n mv a2, a1\n mv a1, a0\n li a0, 1\n li a7, 64\n ecall\n ret\n");
