#include "wp_link_rfc6455.h"

#include <string.h>

/* SHA-1 is here because ESP-IDF 5 and 6 reach it through different libraries, and a build may leave it out. */
static uint32_t rotate(uint32_t word, unsigned by)
{
    return word << by | word >> (32 - by);
}

static void sha1_block(uint32_t *state, uint32_t *words)
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (unsigned i = 0; i < 80; i++) {
        if (i >= 16) {
            words[i % 16] = rotate(words[(i - 3) % 16] ^ words[(i - 8) % 16] ^ words[(i - 14) % 16] ^ words[i % 16], 1);
        }
        const uint32_t mix = i < 20   ? ((b & c) | (~b & d)) + 0x5A827999u
                             : i < 40 ? (b ^ c ^ d) + 0x6ED9EBA1u
                             : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDCu
                                      : (b ^ c ^ d) + 0xCA62C1D6u;
        const uint32_t next = rotate(a, 5) + mix + e + words[i % 16];
        e = d;
        d = c;
        c = rotate(b, 30);
        b = a;
        a = next;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
}

void wp_link_rfc6455_accept(const char *key, char *accept)
{
    static const char guid[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned len = WP_LINK_RFC6455_KEY_LEN + sizeof guid - 1;
    /* The sixth word is the zero padding that base64 reads past the hash. */
    uint32_t state[6] = {0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u, 0xC3D2E1F0u, 0};
    uint32_t words[16] = {0};
    for (unsigned i = 0; i < len; i++) {
        const uint8_t byte = (uint8_t)(i < WP_LINK_RFC6455_KEY_LEN ? key[i] : guid[i - WP_LINK_RFC6455_KEY_LEN]);
        words[i / 4] = words[i / 4] << 8 | byte;
    }
    words[15] = 0x80000000u;
    sha1_block(state, words);
    memset(words, 0, sizeof words);
    words[15] = len * 8;
    sha1_block(state, words);
    for (unsigned i = 0; i < WP_LINK_RFC6455_ACCEPT_LEN - 1; i++) {
        const uint64_t pair = (uint64_t)state[i * 6 / 32] << 32 | state[i * 6 / 32 + 1];
        accept[i] = base64[pair >> (58 - i * 6 % 32) & 63];
    }
    memcpy(accept + WP_LINK_RFC6455_ACCEPT_LEN - 1, "=", 2);
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* What follows `prefix` in `text`, in any letter case, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    for (; text && *prefix; text++, prefix++) {
        if (lower(*text) != lower(*prefix)) {
            return NULL;
        }
    }
    return text;
}

static bool is_same(const char *text, const char *other)
{
    const char *rest = after(text, other);
    return rest && *rest == '\0';
}

/* An address, one label, or a name under a suffix that public DNS does not serve. Nobody outside can own one. */
static bool is_local(const char *host)
{
    static const char *const suffixes[] = {".local", ".localhost", ".localdomain", ".internal",
                                           ".lan",   ".home",      ".home.arpa"};
    bool dotted = false, numeric = true;
    for (const char *at = host; *at && *at != ':'; at++) {
        dotted = dotted || *at == '.';
        numeric = numeric && (*at == '.' || (*at >= '0' && *at <= '9'));
        for (size_t i = 0; at > host && i < sizeof suffixes / sizeof *suffixes; i++) {
            const char *rest = after(at, suffixes[i]);
            rest = rest && *rest == '.' ? rest + 1 : rest;
            if (rest && (*rest == '\0' || *rest == ':')) {
                return true;
            }
        }
    }
    /* An IPv6 address has no dot before its first colon. */
    return *host && (!dotted || numeric);
}

bool wp_link_rfc6455_origin_ok(const char *origin, const char *host, const char *const *allowed)
{
    for (; allowed && *allowed; allowed++) {
        if (is_same(*allowed, "*") || is_same(origin, *allowed)) {
            return true;
        }
    }
    return is_local(host) && (is_same(after(origin, "http://"), host) || is_same(after(origin, "https://"), host));
}
