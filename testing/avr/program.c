/* Gives a program on the emulated AVR its standard streams and an exit status. emulator.c is the other end. */
#include <avr/io.h>
#include <stdio.h>
#include <stdlib.h>

static int get(FILE *stream)
{
    const uint8_t byte = GPIOR0;
    return GPIOR2 ? _FDEV_EOF : byte;
}

static int put(char byte, FILE *stream)
{
    GPIOR1 = byte;
    return 0;
}

__attribute__((constructor)) static void open_streams(void)
{
    static FILE stream = FDEV_SETUP_STREAM(put, get, _FDEV_SETUP_RW);
    stdin = stdout = stderr = &stream;
}

void __wrap_exit(int status)
{
    GPIOR2 = status;
}

/* A failed assertion ends here, and so does undefined behaviour. */
void __wrap_abort(void)
{
    puts("Aborted.");
    GPIOR2 = 1;
}
