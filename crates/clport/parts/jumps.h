// Makes each ENTRY a function that jumps through the table of share.cpp.

// A jump leaves the arguments where they are, whatever their types.
#if defined(__x86_64__)
#define JUMP(entry) "endbr64\n jmp *" entry "(%rip)\n"
#elif defined(__aarch64__)
#define JUMP(entry) "hint 34\n adrp x16, " entry "\n ldr x16, [x16, :lo12:" entry "]\n br x16\n"
#else
#error "clport needs a jump through a table for this processor"
#endif

#define ENTRY(index, name)                                                                                             \
    asm(".pushsection .text\n .balign 16\n .globl " #name "\n .type " #name ", @function\n" #name                      \
        ":\n" JUMP("clport_entries+8*" #index) ".size " #name ", .-" #name "\n .popsection");
