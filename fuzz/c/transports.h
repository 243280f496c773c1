/* The far end of each transport, which frames what it likes and knows the link's nonces and sequence numbers. */
#pragma once

#include "fuzz.h"
#include "lab.h"

typedef struct {
    /** Starts a new connection, as far as the point where the far end must say hello. */
    void (*connect)(lab_link_core_t *core, uint32_t now);
    /** Delivers one packet, framed correctly. */
    void (*deliver)(lab_link_core_t *core, fuzz_bytes_t packet, uint32_t now);
    /** Delivers one frame whose header is the input's, inside a correct checksum or mask. */
    void (*forge)(lab_link_core_t *core, fuzz_bytes_t frame, uint32_t now);
    /** Delivers bytes as they are. */
    void (*pour)(lab_link_core_t *core, fuzz_bytes_t bytes, uint32_t now);
    /** Lets time pass, and takes about this many bytes from the link. */
    void (*drain)(lab_link_core_t *core, size_t room, uint32_t now);
} transport_t;

extern const transport_t serial_transport, server_transport, client_transport, packet_transport;
