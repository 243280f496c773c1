/** What transfers' runtime shares with generated code. Private to this component. */
#ifndef WP_LINK_TRANSFER_H
#define WP_LINK_TRANSFER_H

#include "wp_link_private.h"
#include "wp_link_services.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The `config` of a transfer's service. */
typedef struct {
    uint32_t max_bytes;
    /** Returns false if there is no handler. */
    bool (*begin)(wp_link_request_t request, const wp_link_bytes_receiver_t **receiver);
} wp_link_transfer_config_t;

extern const wp_link_service_ops_t wp_link_incoming_ops;
extern const wp_link_service_ops_t wp_link_outgoing_ops;

wp_err_t wp_link_post_transfer(wp_link_core_t *core, const wp_link_service_entry_t *service, wp_link_encoder_t encode,
                               const void *msg, wp_link_bytes_reader_t read, void (*callback)(void), void *context);

#ifdef __cplusplus
}
#endif

#endif
