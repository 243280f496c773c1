/* The thermostat of ../thermostat.ts, in each of its forms. Temperatures are in tenths of a degree. */
#include "app.h"

#include <string.h>

#define ROOM 185
#define MAX_OFFSET 50
#define MAX_TARGET 300

static thermostat_server_t s_server;
static thermostat_client_t s_client;
static void (*s_restart)(void);
static int16_t s_offset;
static bool s_heating;

static void switch_heater(thermostat_server_t *server, const thermostat_state_t *state)
{
    const thermostat_heater_t heater = {state->mode == THERMOSTAT_MODE_HEAT && ROOM + s_offset < state->target_raw};
    if (heater.on != s_heating) {
        s_heating = heater.on;
        thermostat_client_send_heater(&s_client, &heater);
    }
}

static thermostat_reading_t reading(void)
{
    thermostat_reading_t now = {.temperature_raw = (int16_t)(ROOM + s_offset), .heating = s_heating};
#ifdef THERMOSTAT_IDENTIFY_ID
    now.humidity = 45;
#endif
    return now;
}

static void on_measure(thermostat_client_t *client, const thermostat_measure_t *msg, thermostat_link_request_t request)
{
    const thermostat_reading_t now = reading();
    thermostat_link_device_reply_measure(request, &now);
}

static void on_calibrate(thermostat_client_t *client, const thermostat_calibrate_t *msg,
                         thermostat_link_request_t request)
{
    if (msg->offset_raw < -MAX_OFFSET || msg->offset_raw > MAX_OFFSET) {
        thermostat_link_device_fail_calibrate(request, &(thermostat_denial_t){THERMOSTAT_DENIAL_TOO_FAR});
        return;
    }
    s_offset = msg->offset_raw;
    thermostat_state_t state;
    thermostat_server_get_settings(&s_server, &state);
    switch_heater(&s_server, &state);
    const thermostat_reading_t now = reading();
    thermostat_link_device_reply_calibrate(request, &now);
}

static void on_restart(thermostat_client_t *client, const thermostat_restart_t *msg)
{
    s_restart();
}

static bool on_write_settings(thermostat_client_t *client, thermostat_state_t *next, thermostat_link_request_t request)
{
    if (next->target_raw > MAX_TARGET) {
        thermostat_link_device_fail_settings(request, &(thermostat_denial_t){THERMOSTAT_DENIAL_TOO_HOT});
    }
    return next->target_raw <= MAX_TARGET;
}

#ifdef THERMOSTAT_UPLOAD_ID
static thermostat_download_t s_file;
static uint8_t s_bytes[4096];

static bool take_bytes(thermostat_link_request_t request, const uint8_t *bytes, size_t len)
{
    memcpy(s_bytes + s_file.size, bytes, len);
    s_file.size += len;
    return true;
}

static bool keep_file(thermostat_link_request_t request)
{
    return true;
}

static void drop_file(thermostat_link_request_t request, thermostat_err_t why)
{
    memset(&s_file, 0, sizeof s_file);
}

static const thermostat_link_bytes_receiver_t *on_upload(thermostat_client_t *client, const thermostat_upload_t *msg,
                                                         thermostat_link_request_t request)
{
    static const thermostat_link_bytes_receiver_t receiver = {take_bytes, keep_file, drop_file};
    if (msg->header.name[0] == '\0') {
        thermostat_link_device_fail_upload(request, &(thermostat_denial_t){THERMOSTAT_DENIAL_NO_NAME});
        return NULL;
    }
    s_file.size = 0;
    memcpy(s_file.header.name, msg->header.name, sizeof s_file.header.name);
    return &receiver;
}

static bool give_bytes(void *context, uint32_t offset, uint8_t *bytes, size_t len)
{
    memcpy(bytes, s_bytes + offset, len);
    return true;
}

static void on_ask_download(thermostat_client_t *client, const thermostat_ask_download_t *msg)
{
    thermostat_client_send_download(client, &s_file, give_bytes, NULL, NULL);
}
#endif

thermostat_link_core_t *app_start(void (*restart)(void))
{
    static const thermostat_server_handlers_t handlers = {
        .on_measure = on_measure,
        .on_calibrate = on_calibrate,
        .on_restart = on_restart,
        .on_settings = switch_heater,
        .on_write_settings = on_write_settings,
#ifdef THERMOSTAT_UPLOAD_ID
        .on_upload = on_upload,
        .on_ask_download = on_ask_download,
#endif
    };
    s_restart = restart;
    thermostat_server_init(&s_server, &s_client, 1, &handlers, NULL);
    return &s_client.core;
}
