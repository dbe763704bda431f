/* mt_rand(): Matsumoto and Nishimura's MT19937, with the sequence that PHP has had since 7.1. */
#include "workloads/script/run/builtins.h"

enum { WORDS = SC_TWISTER_WORDS, MIDDLE = 397 };

void sc_seed(sc_twister *twister, uint32_t seed) {
    for (uint32_t i = 0; i < WORDS; i++) {
        twister->words[i] = seed;
        seed = 1812433253U * (seed ^ (seed >> 30)) + i + 1;
    }
    twister->used = 0;
}

/* Each word is twisted just before it is used. */
static uint32_t next_word(sc_twister *twister) {
    uint32_t *words = twister->words;
    uint32_t at = twister->used;
    twister->used = (at + 1) % WORDS;
    uint32_t joined = (words[at] & 0x80000000U) | (words[twister->used] & 0x7FFFFFFFU);
    words[at] = words[(at + MIDDLE) % WORDS] ^ (joined >> 1) ^ (joined & 1 ? 0x9908B0DFU : 0);
    uint32_t word = words[at] ^ (words[at] >> 11);
    word ^= (word << 7) & 0x9D2C5680U;
    word ^= (word << 15) & 0xEFC60000U;
    return word ^ (word >> 18);
}

/* From 0 to `span`, evenly: a draw from the uneven top of the range is made again. */
static uint64_t draw(sc_twister *twister, uint64_t span) {
    bool is_wide = span > UINT32_MAX;
    uint64_t most = is_wide ? UINT64_MAX : UINT32_MAX;
    bool divides_evenly = (span & (span + 1)) == 0;
    for (;;) {
        uint64_t bits = next_word(twister);
        if (is_wide)
            bits |= (uint64_t)next_word(twister) << 32;
        if (divides_evenly)
            return bits & span;
        if (bits < most - most % (span + 1))
            return bits % (span + 1);
    }
}

cb_value sc_mt_rand(sc_machine *machine, const sc_arguments *arguments) {
    if (arguments->count == 0)
        return cb_int(next_word(&machine->twister) >> 1);
    if (arguments->count == 1)
        SC_FAIL(machine, "mt_rand() expects exactly 2 arguments, 1 given");
    int64_t least = sc_integer_argument(machine, arguments, 0);
    int64_t most = sc_integer_argument(machine, arguments, 1);
    if (most < least)
        sc_bad_argument(machine, arguments, 1, "be greater than or equal to argument #1");
    return cb_int(
        (int64_t)((uint64_t)least + draw(&machine->twister, (uint64_t)most - (uint64_t)least)));
}

cb_value sc_mt_srand(sc_machine *machine, const sc_arguments *arguments) {
    sc_seed(&machine->twister,
            arguments->count ? (uint32_t)sc_integer_argument(machine, arguments, 0) : 0);
    return cb_null();
}
