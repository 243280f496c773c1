/*
 * An ATmega328P at 16 MHz on simavr, with its UART on file descriptor 3. It never runs ahead of the real clock.
 * It takes a command on each line of its input, and answers with a line: "reset", or "stack" for the peak.
 */
#include <poll.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define UART_FD 3
#define CYCLES_PER_MS 16000
#define PAINT 0xA5
#define RAM_START 0x100
#define UCSR0B 0xC1
#define RXEN0 0x10

static uint8_t s_output[256];
static size_t s_output_len;
static bool s_is_full;

static void on_output(avr_irq_t *irq, uint32_t byte, void *context)
{
    s_output[s_output_len++] = (uint8_t)byte;
}

static void on_flow(avr_irq_t *irq, uint32_t value, void *is_full)
{
    s_is_full = is_full != NULL;
}

static long now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
    /* simavr logs to the standard output. */
    const int answers = dup(1);
    dup2(2, 1);
    static elf_firmware_t firmware;
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    if (argc != 3 || elf_read_firmware(argv[1], &firmware) != 0)
        return 2;
    firmware.frequency = CYCLES_PER_MS * 1000;
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    const int stack_bottom = RAM_START + atoi(argv[2]);
    memset(avr->data + RAM_START, PAINT, avr->ramend + 1 - RAM_START);

    uint32_t flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_output, NULL);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XON, on_flow, NULL);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XOFF, on_flow, &s_is_full);

    for (;;) {
        const long start = now_us();
        struct pollfd fds[] = {{.fd = 0, .events = POLLIN}, {.fd = UART_FD, .events = POLLIN}};
        poll(fds, 2, 0);
        if (fds[0].revents) {
            char command[16];
            if (read(0, command, sizeof command) <= 0)
                return 0;
            if (command[0] == 'r') {
                avr_reset(avr);
                s_is_full = false;
            }
            int lowest = stack_bottom;
            while (avr->data[lowest] == PAINT)
                lowest++;
            dprintf(answers, "%d\n", avr->ramend + 1 - lowest);
        }
        /* simavr hands these to the firmware at the baud rate, which is 11 bytes a millisecond. */
        uint8_t byte;
        while (!s_is_full && (avr->data[UCSR0B] & RXEN0) && poll(fds + 1, 1, 0) == 1 && read(UART_FD, &byte, 1) == 1)
            avr_raise_irq(uart + UART_IRQ_INPUT, byte);
        for (const avr_cycle_count_t begun = avr->cycle; avr->cycle - begun < CYCLES_PER_MS;) {
            if (avr_run(avr) != cpu_Running)
                return 3;
        }
        if (s_output_len > 0 && write(UART_FD, s_output, s_output_len) < 0)
            return 0;
        s_output_len = 0;
        const long spare = start + 1000 - now_us();
        if (spare > 0)
            usleep((useconds_t)spare);
    }
}
