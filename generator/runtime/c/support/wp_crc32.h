/* Private to this component. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* CRC-32/ISO-HDLC. It goes on from the CRC of the bytes `before`. It has no table, which an AVR would keep in RAM. */
static inline uint32_t wire_crc32_after(uint32_t before, const uint8_t *bytes, size_t len)
{
    uint32_t crc = ~before;
    while (len-- > 0) {
        crc ^= *bytes++;
        for (uint8_t bit = 0; bit < 8; bit++) {
            crc = crc & 1 ? (crc >> 1) ^ 0xEDB88320u : crc >> 1;
        }
    }
    return ~crc;
}

static inline uint32_t wire_crc32(const uint8_t *bytes, size_t len)
{
    return wire_crc32_after(0, bytes, len);
}
