/* Private to this component. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* CRC-32/ISO-HDLC, four bits at a time. It goes on from the CRC of the bytes `before`. */
static inline uint32_t wire_crc32_after(uint32_t before, const uint8_t *bytes, size_t len)
{
    static const uint32_t nibbles[16] = {
        0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4, 0x4DB26158, 0x5005713C,
        0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C, 0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C,
    };
    uint32_t crc = ~before;
    for (size_t i = 0; i < len; i++) {
        crc ^= bytes[i];
        crc = nibbles[crc & 15] ^ (crc >> 4);
        crc = nibbles[crc & 15] ^ (crc >> 4);
    }
    return ~crc;
}

static inline uint32_t wire_crc32(const uint8_t *bytes, size_t len)
{
    return wire_crc32_after(0, bytes, len);
}
