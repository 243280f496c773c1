#pragma once

#include "thermostat.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Gives the link, for a transport or an adapter. */
thermostat_link_core_t *app_start(void (*restart)(void));

#ifdef __cplusplus
}
#endif
