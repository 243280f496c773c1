/* Writes a value over a stored one, and keeps whatever the value does not change. Private to this component. */
#pragma once

#include "wp_stored_read.h"

typedef struct {
    uint8_t *buf;
    size_t cap;
    size_t len;
    wp_err_t err;
} wire_writing_t;

static void wire_insert(wire_writing_t *out, size_t at, uint32_t byte)
{
    if (out->len == out->cap) {
        out->err = WP_ERR_NO_ROOM;
        return;
    }
    uint8_t *to = out->buf + at;
    for (const uint8_t *end = out->buf + out->len++; to != end; to++) {
        const uint8_t moved = *to;
        *to = (uint8_t)byte;
        byte = moved;
    }
    *to = (uint8_t)byte;
}

static void wire_append(wire_writing_t *out, const uint8_t *bytes, size_t size)
{
    for (; size > 0; size--) {
        wire_insert(out, out->len, *bytes++);
    }
}

static void wire_append_word(wire_writing_t *out, uint32_t word)
{
    uint8_t bytes[4];
    wire_copy_number(bytes, &word, 4);
    wire_append(out, bytes, 4);
}

/* A member's own names, and those that only other builds know it by. */
static void wire_append_keys(wire_writing_t *out, const wire_part_t *slot, uint32_t member, const uint8_t *keys)
{
    for (size_t row = 0; row < slot->name_count; row++) {
        if (slot->names[row].number == member) {
            wire_append_word(out, slot->names[row].key | WIRE_MORE_KEYS);
        }
    }
    while (keys) {
        const uint32_t key = wire_take_key(&keys);
        if (wire_member_with(slot, key) == WIRE_UNKNOWN) {
            wire_append_word(out, key | WIRE_MORE_KEYS);
        }
    }
    out->buf[out->len - 1] &= 0x7F;
}

static unsigned wire_compare(const wire_part_t *slot, uint8_t *base, const wire_stored_t *stored)
{
    wire_reading_t reading = {false, NULL, NULL, 0};
    return stored->kind == WIRE_MISSING ? (unsigned)(WIRE_DIFFERS | WIRE_MISFIT)
                                        : wire_read_value(&reading, slot, base, stored);
}

static bool wire_is_item(const wire_level_t *list, size_t index, const wire_stored_t *stored)
{
    const wire_part_t *item = (const wire_part_t *)list->slot->inner;
    return index < list->end && !(wire_compare(item, list->base + index * item->size, stored) & WIRE_DIFFERS);
}

/* How many of the items before `end` are this stored one, and not the one that is stored in their own place. */
static size_t wire_count_moved(const wire_level_t *list, const wire_stored_t *stored, size_t end)
{
    wire_stored_t rest = list->stored, own;
    size_t count = 0;
    for (size_t i = 0; i < end; i++) {
        wire_take(&rest, &own);
        count += wire_is_item(list, i, stored) && !wire_is_item(list, i, &own);
    }
    return count;
}

/* Replaces `*own`, the value in an item's place, with what is stored of that item. It may have moved, or be new. */
static void wire_follow_item(const wire_level_t *list, size_t index, wire_stored_t *own)
{
    if (wire_is_item(list, index, own)) {
        return;
    }
    wire_stored_t rest = list->stored, stored;
    size_t count = 0, taken = SIZE_MAX;
    for (; wire_take(&rest, &stored); count++) {
        if (wire_is_item(list, index, &stored) && !wire_is_item(list, count, &stored)) {
            taken = taken == SIZE_MAX ? wire_count_moved(list, &stored, index) : taken - 1;
            if (taken == 0) {
                *own = stored;
                return;
            }
        }
    }
    if (count != list->end || wire_count_moved(list, own, count) > 0) {
        wire_forget(own);
    }
}

/* A float has all its bytes. An integer leaves out the highest ones that its sign implies. */
static wp_err_t wire_write_number(wire_writing_t *out, wire_level_t *level, uint64_t *number)
{
    const wire_part_t *slot = level->slot;
    const wire_range_t *range = (const wire_range_t *)slot->inner;
    uint8_t bytes[8];
    size_t size = slot->size;
    wire_copy_number(bytes, level->base + slot->at, size);
    if (range) {
        const bool is_negative = range->min < 0 && bytes[size - 1] >= 0x80;
        if (is_negative) {
            *number = UINT64_MAX;
            wire_copy_number(wire_low_bytes(number, size), bytes, size);
            level->flags++;
        }
        if (!wire_is_within(slot, number)) {
            return WP_ERR_OUT_OF_RANGE;
        }
        while (size > 0 && bytes[size - 1] == (is_negative ? 0xFF : 0)) {
            size--;
        }
    }
    if (slot->kind == WIRE_SCALED) {
        wire_append_word(out, slot->limit);
    }
    wire_append(out, bytes, size);
    return WP_OK;
}

/* Writes what a value holds itself, and sets which members or items follow. */
static wp_err_t wire_write_level(wire_writing_t *out, wire_level_t *level)
{
    const wire_part_t *slot = level->slot;
    const unsigned kind = slot->kind;
    const uint8_t *at = level->base + slot->at;
    const unsigned found = wire_compare(slot, level->base, &level->stored);
    level->next = level->end = level->foreign = 0;
    level->mark = out->len;
    if (!(found & (WIRE_DIFFERS | WIRE_STALE))) {
        wire_append(out, level->stored.at, level->stored.size);
        level->flags = level->stored.kind;
        level->stored.size = 0;
        return WP_OK;
    }
    if ((found & WIRE_MISFIT) || level->stored.kind == WIRE_ABSENT) {
        wire_forget(&level->stored);
    }
    level->rest = level->stored;
    level->flags = kind & 15;
    uint64_t number = 0;
    memcpy(wire_low_bytes(&number, slot->head), at, slot->head);
    uint32_t head = (uint32_t)number;
    if (kind <= WIRE_FLOAT) {
        return wire_write_number(out, level, &number);
    }
    if (kind == WIRE_OPTIONAL) {
        level->end = head != 0;
        level->flags = head ? WIRE_OPTIONAL : WIRE_ABSENT;
    } else if (kind == WIRE_CHOICE) {
        if (wire_row_of(slot, head) == slot->name_count) {
            return slot->inner ? WP_ERR_UNKNOWN_ARM : WP_ERR_UNKNOWN_MEMBER;
        }
        level->next = head;
        level->end = head + 1;
    } else if (kind > WIRE_LIST) {
        level->end = slot->limit;
    } else {
        if (kind == WIRE_TEXT) {
            head = (uint32_t)wire_text_length((const char *)at, slot->size);
        }
        if (head > slot->limit) {
            return WP_ERR_TOO_LONG;
        }
        if (kind == WIRE_LIST) {
            level->foreign = found & WIRE_FOREIGN;
            level->end = head;
        } else if (kind == WIRE_TEXT && !wire_is_text(at, (size_t)head)) {
            return WP_ERR_BAD_TEXT;
        } else {
            wire_append(out, at + (kind == WIRE_TEXT ? 0 : slot->head), (size_t)head);
        }
    }
    return WP_OK;
}

/* Adds the fields that this build does not know, and puts the value's kind and size in front of it. */
static void wire_close_level(wire_writing_t *out, wire_level_t *level)
{
    for (wire_stored_t value; level->flags == WIRE_STRUCT && wire_take(&level->stored, &value);) {
        if (wire_owner(level->slot, value.keys) == WIRE_UNKNOWN) {
            wire_append(out, value.keys, (size_t)(level->stored.at - value.keys));
        }
    }
    /* An optional that is present is stored as its value. */
    if (level->flags != WIRE_OPTIONAL) {
        uint32_t head = (uint32_t)(out->len - level->mark) << 4 | level->flags;
        do {
            wire_insert(out, level->mark++, head > 0x7F ? head | 0x80 : head);
        } while (head >>= 7);
    }
}

static wp_err_t wire_write_record(const wire_part_t *root, const void *value, const uint8_t *stored, size_t stored_len,
                                  uint8_t *buf, size_t cap, size_t *len)
{
    wire_writing_t out = {buf, cap, 0, WP_OK};
    wire_level_t levels[WIRE_RECORD_DEPTH];
    wire_level_t *level = levels;
    level->slot = root;
    level->base = (uint8_t *)(uintptr_t)value; /* A load shares this type. Nothing here writes through it. */
    if (!wire_is_intact(stored, stored_len) || !wire_unwrap(stored, stored_len, &level->stored)) {
        wire_forget(&level->stored);
    }
    wire_append_word(&out, WIRE_VERSION_2);
    while (out.err == WP_OK) {
        const wp_err_t refusal = wire_write_level(&out, level);
        if (refusal != WP_OK) {
            return refusal;
        }
        for (; level->next == level->end; level--) {
            wire_close_level(&out, level);
            if (level == levels) {
                wire_append_word(&out, wire_crc32(buf, out.len));
                if (out.err == WP_OK) {
                    *len = out.len;
                }
                return out.err;
            }
        }
        wire_descend(level);
        const wire_level_t *parent = level++;
        if (parent->slot->names) {
            wire_append_keys(&out, parent->slot, parent->next - 1, level->stored.keys);
        } else if (parent->foreign) {
            wire_follow_item(parent, parent->next - 1, &level->stored);
        }
    }
    return out.err;
}
