/* What every fuzz target shares: checks, exact buffers, and inputs that are a list of steps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define CHECK(condition)                                                                                               \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: CHECK failed: %s\n", __FILE__, __LINE__, #condition), abort()))

/** Says once that an input has come this far. The tests fail without it, as seeds that go stale fail nothing else. */
#define REACHED(label, condition)                                                                                      \
    do {                                                                                                               \
        static bool s_told;                                                                                            \
        if (!s_told && (condition)) {                                                                                  \
            s_told = fputs("reached: " label "\n", stderr) >= 0;                                                       \
        }                                                                                                              \
    } while (0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *at;
    size_t len;
} fuzz_bytes_t;

/** Takes the first byte off, or gives 0 if there is none. */
static inline uint8_t fuzz_byte(fuzz_bytes_t *bytes)
{
    if (bytes->len == 0) {
        return 0;
    }
    bytes->len--;
    return *bytes->at++;
}

/** A copy on the heap with nothing to spare, so that ASan sees a read past either end. The caller frees it. */
static inline uint8_t *fuzz_copy(fuzz_bytes_t bytes)
{
    return memcpy(malloc(bytes.len), bytes.at, bytes.len);
}

/** Takes the next step off an input. A mark ends it, as a length would not survive an inserted byte. See steps.ts. */
static inline fuzz_bytes_t fuzz_step(fuzz_bytes_t *input)
{
    static const uint8_t mark[] = {0xF5, 0xC0, 0xDE};
    const uint8_t *end = memmem(input->at, input->len, mark, sizeof mark);
    const fuzz_bytes_t step = {input->at, end ? (size_t)(end - input->at) : input->len};
    const size_t taken = step.len + (end ? sizeof mark : 0);
    input->at += taken;
    input->len -= taken;
    return step;
}
