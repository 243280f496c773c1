/* All that a program under the emulator needs. As on a chip, words are copied only between aligned addresses. */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word_t;

void *memcpy(void *to, const void *from, size_t size)
{
    uint8_t *p = to, *const end = p + size;
    const uint8_t *q = from;
    if (size >= 8 && ((uintptr_t)p ^ (uintptr_t)q) % 4 == 0) {
        while ((uintptr_t)p % 4 != 0)
            *p++ = *q++;
        for (; end - p >= 4; p += 4, q += 4)
            *(word_t *)p = *(const word_t *)q;
    }
    while (p != end)
        *p++ = *q++;
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to <= (uintptr_t)from)
        return memcpy(to, from, size);
    while (size-- > 0)
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    uint8_t *p = to, *const end = p + size;
    if (size >= 8) {
        while ((uintptr_t)p % 4 != 0)
            *p++ = (uint8_t)byte;
        for (; end - p >= 4; p += 4)
            *(word_t *)p = (uint8_t)byte * 0x01010101u;
    }
    while (p != end)
        *p++ = (uint8_t)byte;
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    for (const uint8_t *p = a, *q = b; size > 0; size--, p++, q++) {
        if (*p != *q)
            return *p - *q;
    }
    return 0;
}

size_t strlen(const char *text)
{
    const char *end = text;
    while (*end != '\0')
        end++;
    return (size_t)(end - text);
}
