#include "chip.h"

#include <stdbool.h>
#include <string.h>

#define BYTE(address) (*(volatile uint8_t *)(address))
#define WORD(address) (*(volatile uint32_t *)(address))

#define UART_DATA BYTE(0x10000000)
#define UART_INTERRUPTS BYTE(0x10000001)
#define UART_FIFO BYTE(0x10000002)
#define UART_STATUS BYTE(0x10000005)
#define UART_HAS_BYTE 0x01
#define UART_HAS_ROOM 0x20
#define UART_IRQ 10

#define PLIC_PRIORITY(irq) WORD(0x0C000000 + 4 * (irq))
#define PLIC_ENABLED WORD(0x0C002000)
#define PLIC_CLAIM WORD(0x0C200004)
#define TIME_LOW WORD(0x0200BFF8)
#define TIME_HIGH WORD(0x0200BFFC)
#define ALARM_LOW WORD(0x02004000)
#define ALARM_HIGH WORD(0x02004004)
#define TICKS_PER_MS 10000u
#define RTC_NANOSECONDS WORD(0x00101000)
#define POWER WORD(0x00100000)

#define SEMIHOSTING_WRITEC 3
#define SEMIHOSTING_READC 7

static bool s_stepped;
static uint32_t s_unread;
static uint32_t s_written;

/* Interrupts only end a `wfi`, so any trap is a fault. It ends the emulator with the status 3. */
__asm__(".section .start, \"ax\"\n"
        ".option push\n.option arch, +zicsr\n"
        ".global _start\n_start:\n"
        " la sp, chip_stack_top\n la t0, 1f\n csrw mtvec, t0\n li t0, 0x880\n csrw mie, t0\n call chip_start\n"
        ".balign 4\n1:\n li t0, 0x100000\n li t1, 0x33333\n sw t1, 0(t0)\n j 1b\n"
        ".option norvc\n.balign 16\n"
        /* QEMU 7.2 leaves the byte that it has read just below the stack, and returns what was there before. */
        "semihost:\n slli x0, x0, 0x1f\n ebreak\n srai x0, x0, 7\n lbu a0, -1(sp)\n ret\n"
        ".option pop\n.text\n");

uint32_t semihost(uint32_t operation, const void *argument);
int main(void);

void chip_start(void)
{
    extern char chip_bss[], chip_bss_end[];
    memset(chip_bss, 0, (size_t)(chip_bss_end - chip_bss));
    UART_FIFO = 0xC1;
    UART_INTERRUPTS = UART_HAS_BYTE;
    PLIC_PRIORITY(UART_IRQ) = 1;
    PLIC_ENABLED = 1u << UART_IRQ;
    main();
}

static uint64_t ticks(void)
{
    uint32_t high, low;
    do {
        high = TIME_HIGH;
        low = TIME_LOW;
    } while (high != TIME_HIGH);
    return (uint64_t)high << 32 | low;
}

uint32_t chip_wait(void)
{
    const uint64_t alarm = ticks() + 5 * TICKS_PER_MS;
    ALARM_HIGH = (uint32_t)(alarm >> 32);
    ALARM_LOW = (uint32_t)alarm;
    PLIC_CLAIM = PLIC_CLAIM;
    if (!(UART_STATUS & UART_HAS_BYTE))
        __asm__ volatile("wfi");
    /* Two divisions of 32 bits keep libgcc's of 64 out of the measured flash. */
    const uint64_t sixteenths = ticks() >> 4;
    const uint32_t upper = (uint32_t)(sixteenths >> 16), per_ms = TICKS_PER_MS >> 4;
    return (upper / per_ms << 16) + (upper % per_ms << 16 | (uint16_t)sixteenths) / per_ms;
}

static uint32_t ask_number(void)
{
    uint32_t number = 0;
    for (int shift = 0; shift < 32; shift += 8)
        number |= semihost(SEMIHOSTING_READC, NULL) << shift;
    return number;
}

uint32_t chip_step(void)
{
    for (size_t i = 0; i < sizeof s_written; i++)
        semihost(SEMIHOSTING_WRITEC, (const uint8_t *)&s_written + i);
    s_stepped = true;
    s_written = 0;
    s_unread += ask_number();
    return ask_number();
}

size_t chip_read(uint8_t *bytes, size_t cap)
{
    size_t len = 0;
    while (len < cap && (s_stepped ? s_unread > 0 : UART_STATUS & UART_HAS_BYTE)) {
        while (!(UART_STATUS & UART_HAS_BYTE))
            chip_wait();
        bytes[len++] = UART_DATA;
        s_unread -= s_stepped;
    }
    return len;
}

void chip_write(const uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        while (!(UART_STATUS & UART_HAS_ROOM))
            chip_wait();
        UART_DATA = bytes[i];
    }
    s_written += len;
}

uint32_t chip_seed(void)
{
    return RTC_NANOSECONDS;
}

void chip_restart(void)
{
    POWER = 0x7777;
    for (;;)
        chip_wait();
}
