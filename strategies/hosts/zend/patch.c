/* See patch.h. Only this process's private copy of a page changes, and never the file. */
#include "hosts/zend/patch.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__) && defined(__LP64__)
static const bool is_x86_64 = true;
#else
static const bool is_x86_64 = false;
#endif

/* Where a jump fits inside the function, after any endbr64; or NULL. */
static unsigned char *find_place(cb_code *function) {
    static const unsigned char endbr64[] = {0xF3, 0x0F, 0x1E, 0xFA};
    unsigned char *code;
    memcpy(&code, &function, sizeof code);
    Dl_info found;
    ElfW(Sym) *symbol = NULL;
    if (!dladdr1(code, &found, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        found.dli_saddr != code || symbol->st_shndx == SHN_UNDEF) {
        return NULL;
    }
    size_t skipped = memcmp(code, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0;
    return symbol->st_size >= skipped + CB_JUMP_BYTES ? code + skipped : NULL;
}

/* The pages stay executable throughout, so that a refusal of either call leaves code that runs. */
static bool write_code(unsigned char *place, const unsigned char *bytes) {
    size_t offset = (uintptr_t)place % (size_t)sysconf(_SC_PAGESIZE);
    if (mprotect(place - offset, offset + CB_JUMP_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        return false;
    }
    memcpy(place, bytes, CB_JUMP_BYTES);
    mprotect(place - offset, offset + CB_JUMP_BYTES, PROT_READ | PROT_EXEC);
    return true;
}

static const char *apply(cb_patch *patch) {
    unsigned char *place = find_place(patch->function);
    if (!place) {
        return "a function of its collector has no room for a jump";
    }
    /* movabs $replacement, %rax; jmp *%rax */
    unsigned char jump[CB_JUMP_BYTES] = {0x48, 0xB8, [10] = 0xFF, 0xE0};
    memcpy(jump + 2, &patch->replacement, sizeof patch->replacement);
    memcpy(patch->original, place, CB_JUMP_BYTES);
    if (!write_code(place, jump)) {
        return "its code cannot be made writable";
    }
    patch->place = place;
    return NULL;
}

const char *cb_patches_apply(cb_patch *patches, size_t count) {
    const char *fault = is_x86_64 ? NULL : "it is not an x86-64 build";
    for (size_t i = 0; i < count && !fault; i++) {
        fault = apply(&patches[i]);
    }
    if (fault) {
        cb_patches_undo(patches, count);
    }
    return fault;
}

void cb_patches_undo(cb_patch *patches, size_t count) {
    for (cb_patch *patch = patches; patch < patches + count; patch++) {
        if (patch->place) {
            write_code(patch->place, patch->original);
            patch->place = NULL;
        }
    }
}
