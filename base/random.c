#include "base/random.h"

static const uint64_t GOLDEN_GAMMA = 0x9e3779b97f4a7c15U;

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t takt_random_next(takt_random *random) {
    random->state += GOLDEN_GAMMA;
    return scramble(random->state);
}

uint64_t takt_random_below(takt_random *random, uint64_t bound) {
    __extension__ typedef unsigned __int128 wide;
    return (uint64_t)(((wide)takt_random_next(random) * bound) >> 64);
}

uint64_t takt_hash_pair(uint64_t first, uint64_t second) {
    return scramble(scramble(first + GOLDEN_GAMMA) + (second + 1) * GOLDEN_GAMMA);
}

uint64_t takt_hash_text(const char *text, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
    return scramble(hash);
}
