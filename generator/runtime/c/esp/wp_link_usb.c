/*
 * Frames go to the driver, past stdout and its translation of newlines. The console would write to the port's FIFO on
 * its own, also in the middle of a frame, so it is sent through the driver too, where each write stays whole.
 */
#include "sdkconfig.h"

#ifdef CONFIG_SOC_USB_SERIAL_JTAG_SUPPORTED

#include "wp_link_usb.h"

#include "driver/usb_serial_jtag.h"
#include "esp_idf_version.h"

#if !defined(CONFIG_VFS_SUPPORT_IO) ||                                                                                 \
    !(defined(CONFIG_ESP_CONSOLE_USB_SERIAL_JTAG) || defined(CONFIG_ESP_CONSOLE_SECONDARY_USB_SERIAL_JTAG))
#define CONSOLE_USE(how) ((void)0)
#elif ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 3, 0)
#include "driver/usb_serial_jtag_vfs.h"
#define CONSOLE_USE(how) usb_serial_jtag_vfs_use_##how()
#else
#include "esp_vfs_dev.h"
#define CONSOLE_USE(how) esp_vfs_usb_serial_jtag_use_##how()
#endif

/* Each holds more than the frames that may be under way. The driver drops what arrives when its buffer is full. */
#define DRIVER_BUFFER_SIZE 2048

static size_t read_some(int number, uint8_t *bytes, size_t cap, TickType_t wait)
{
    (void)number;
    const int len = usb_serial_jtag_read_bytes(bytes, (uint32_t)cap, wait);
    return len > 0 ? (size_t)len : 0;
}

/* While no host reads the port, the buffer stays full. The frame then waits, and the link times out as on a cut cable.
 */
static bool write_frame(int number, const uint8_t *frame, size_t len, TickType_t wait)
{
    (void)number;
    return usb_serial_jtag_write_bytes(frame, len, wait) > 0;
}

static void uninstall(int number)
{
    (void)number;
    CONSOLE_USE(nonblocking);
    (void)usb_serial_jtag_driver_uninstall();
}

esp_err_t wp_link_usb_start(wp_link_usb_t *usb, wp_link_core_t *core, const wp_link_usb_options_t *options)
{
    usb_serial_jtag_driver_config_t config = {.tx_buffer_size = DRIVER_BUFFER_SIZE,
                                              .rx_buffer_size = DRIVER_BUFFER_SIZE};
    const esp_err_t err = usb_serial_jtag_driver_install(&config);
    if (err != ESP_OK) {
        return err;
    }
    CONSOLE_USE(driver);
    const wp_link_port_driver_t driver = {
        .read = read_some,
        .write = write_frame,
        .uninstall = uninstall,
        .stack_size = options ? options->stack_size : 0,
        .priority = options ? options->priority : 0,
        .on_tick = options ? options->on_tick : NULL,
        .context = options ? options->context : NULL,
    };
    return wp_link_port_start(usb, core, &driver);
}

void wp_link_usb_stop(wp_link_usb_t *usb)
{
    wp_link_port_stop(usb);
}

#endif
