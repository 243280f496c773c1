/* All that firmware has of QEMU's `virt` machine: a 16550 UART, a clock, a seed and a reset. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Sleeps until a byte arrives, or for 5 ms. Gives the milliseconds since the start. */
uint32_t chip_wait(void);

/**
 * In place of chip_wait(), on a clock that the test moves: waits for the test's next step, and gives its time.
 * chip_read() then gives exactly that step's bytes, so a run is the same however busy the computer is.
 */
uint32_t chip_step(void);

/** Gives up to `cap` bytes that have arrived. */
size_t chip_read(uint8_t *bytes, size_t cap);

void chip_write(const uint8_t *bytes, size_t len);

/** Another number at each start. */
uint32_t chip_seed(void);

void chip_restart(void);
