/*
 * Runs a program for an ATmega2560 with 64 KB of external RAM, on simavr. Three spare registers carry its input, its
 * output and its exit status. program.c is the other end.
 */
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_io.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    GPIOR0 = 0x3E,
    GPIOR1 = 0x4A,
    GPIOR2 = 0x4B
};

/* simavr logs to the standard output, so the program's output has a stream of its own. */
static FILE *s_output;

static uint8_t on_input(avr_t *avr, avr_io_addr_t address, void *context)
{
    return (uint8_t)(address == GPIOR0 ? getchar() : feof(stdin));
}

static void on_output(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *context)
{
    putc(byte, s_output);
}

static void on_exit_status(avr_t *avr, avr_io_addr_t address, uint8_t status, void *context)
{
    exit(status);
}

int main(int argc, char **argv)
{
    s_output = stdout;
    stdout = stderr;
    static elf_firmware_t firmware;
    avr_t *avr = avr_make_mcu_by_name("atmega2560");
    if (argc != 2 || elf_read_firmware(argv[1], &firmware) != 0)
        return 2;
    avr->ramend = 0xFFF0;
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr_register_io_read(avr, GPIOR0, on_input, NULL);
    avr_register_io_read(avr, GPIOR2, on_input, NULL);
    avr_register_io_write(avr, GPIOR1, on_output, NULL);
    avr_register_io_write(avr, GPIOR2, on_exit_status, NULL);
    while (avr_run(avr) == cpu_Running) {
    }
    return 3;
}
