/* The bytes of a stored record, and the tables that describe a record's type. Private to this component. */
#pragma once

#include "wp_crc32.h"
#include "wp_wire.h"

/* "WPR2", where a record of version 1 has its layout's fingerprint. */
#define WIRE_VERSION_2 0x32525057u
/* Set in a key that another key follows. */
#define WIRE_MORE_KEYS 0x80000000u

/* Up to WIRE_CHOICE, these are the kinds that are stored. A negative number has the kind after its own. */
enum {
    WIRE_ABSENT = 0,
    WIRE_BOOL = 1,
    WIRE_INT = 2,
    WIRE_SCALED = 4,
    WIRE_FLOAT = 6,
    WIRE_TEXT = 7,
    WIRE_BYTES = 8,
    WIRE_LIST = 9,
    WIRE_STRUCT = 10,
    WIRE_CHOICE = 11,
    WIRE_OPTIONAL = 16,
    WIRE_MISSING = 17,
    WIRE_ARRAY = 16 + WIRE_LIST,
};

/* What a load does without a value that it can use. */
enum {
    WIRE_PASS_UP,  /* It gives up the list, union or optional around it. */
    WIRE_REQUIRED, /* It puts in `initial` or `fallback`, and reports that. */
    WIRE_DEFAULT,  /* The same, but a missing value is not reported. */
};

/* A name of a member, with a field's index or the number that C has for an arm or a member. Its former names follow. */
typedef struct {
    uint32_t key;
    uint32_t number;
} wire_name_t;

#define WIRE_UNKNOWN 0xFFFFFFFFu
#define WIRE_REMOVED 0xFFFFFFFEu

typedef struct {
    int64_t min;
    uint64_t span;
} wire_range_t;

/* A field, an arm, an item or an optional's value. */
typedef struct {
    const char *name;
    size_t at; /* From the start of the nearest struct or union, with each index at 0. */
    size_t size;
    uint8_t head; /* The size of the number, count, tag or presence flag that it starts with. For a text, 1. */
    uint8_t kind;
    uint8_t lacking;
    uint32_t limit;    /* The capacity, the number of members, or the key of a scale. */
    const void *inner; /* A number's range, or the slots inside. */
    const wire_name_t *names;
    size_t name_count;
    const char *initial; /* The stored values that stand in for a missing one, and for one that does not fit. */
    const char *fallback;
} wire_part_t;

#define WIRE_SIZE(type, member) sizeof(((type *)0)->member)
#define WIRE_AT(type, member) offsetof(type, member), WIRE_SIZE(type, member)
#define WIRE_NAMES(names) names, sizeof(names) / sizeof(wire_name_t)
#define WIRE_NO_NAMES NULL, 0

/* A stored value's body. `keys` is set if it has names. */
typedef struct {
    const uint8_t *keys;
    const uint8_t *at;
    size_t size;
    unsigned kind;
} wire_stored_t;

static const wire_part_t wire_no_value = {"", 0, 0, 0, WIRE_ABSENT, WIRE_PASS_UP, 0, NULL, WIRE_NO_NAMES, "", NULL};

static bool wire_has_names(unsigned kind)
{
    return kind == WIRE_STRUCT || kind == WIRE_CHOICE;
}

static void wire_forget(wire_stored_t *value)
{
    value->keys = NULL;
    value->size = 0;
    value->kind = WIRE_MISSING;
}

/* Takes the next value off the front of `rest`. It is missing at the end, or where no whole value follows. */
static bool wire_take(wire_stored_t *rest, wire_stored_t *value)
{
    wire_forget(value);
    const uint8_t *at = rest->at;
    size_t left = rest->size;
    for (bool more = wire_has_names(rest->kind); more; at += 4, left -= 4) {
        if (left < 4) {
            return false;
        }
        more = at[3] >= 0x80;
    }
    uint32_t head = 0;
    for (unsigned shift = 0, more = 1; more; shift += 7, left--) {
        if (left == 0 || shift > 21) {
            return false;
        }
        more = *at >> 7;
        head |= (uint32_t)(*at++ & 0x7F) << shift;
    }
    if (head >> 4 > left) {
        return false;
    }
    value->keys = rest->at;
    value->at = at;
    value->size = (size_t)(head >> 4);
    value->kind = head & 15;
    rest->at = at + value->size;
    rest->size = left - value->size;
    return true;
}

/* The key at `*keys`, which moves on to the next one, or to NULL. */
static uint32_t wire_take_key(const uint8_t **keys)
{
    const uint32_t key = wire_get32(*keys);
    *keys = key & WIRE_MORE_KEYS ? *keys + 4 : NULL;
    return key & ~WIRE_MORE_KEYS;
}

/* The number of the member that has a key, or WIRE_REMOVED, or WIRE_UNKNOWN. */
static uint32_t wire_member_with(const wire_part_t *slot, uint32_t key)
{
    for (size_t row = 0; row < slot->name_count; row++) {
        if (slot->names[row].key == key) {
            return slot->names[row].number;
        }
    }
    return WIRE_UNKNOWN;
}

/* As above, for the first of a value's keys that a member has. */
static uint32_t wire_owner(const wire_part_t *slot, const uint8_t *keys)
{
    uint32_t owner = WIRE_UNKNOWN;
    while (keys && owner >= WIRE_REMOVED) {
        const uint32_t member = wire_member_with(slot, wire_take_key(&keys));
        owner = member < owner ? member : owner;
    }
    return owner;
}

/* The row of a member's first name, or `name_count`. */
static size_t wire_row_of(const wire_part_t *slot, uint32_t member)
{
    size_t row = 0;
    while (row < slot->name_count && slot->names[row].number != member) {
        row++;
    }
    return row;
}

/* Finds what a stored struct or choice holds for a member. True if that lacks one of the member's names. */
static bool wire_find(const wire_part_t *slot, uint32_t member, wire_stored_t rest, wire_stored_t *value)
{
    const size_t first = wire_row_of(slot, member);
    while (wire_take(&rest, value)) {
        size_t row = first, held = 0;
        for (; row < slot->name_count && slot->names[row].number == member; row++) {
            for (const uint8_t *keys = value->keys; keys;) {
                held += wire_take_key(&keys) == slot->names[row].key;
            }
        }
        if (held > 0 && wire_owner(slot, value->keys) == member) {
            return held < row - first;
        }
    }
    return true;
}

static bool wire_is_intact(const uint8_t *buf, size_t len)
{
    return len >= 8 && wire_get32(buf + len - 4) == wire_crc32(buf, len - 4);
}

/* The one value in a record that is intact. */
static bool wire_unwrap(const uint8_t *buf, size_t len, wire_stored_t *value)
{
    wire_stored_t rest = {NULL, buf + 4, len - 8, WIRE_LIST};
    return wire_get32(buf) == WIRE_VERSION_2 && wire_take(&rest, value) && rest.size == 0;
}

static bool wire_is_low_byte_first(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

/* From the processor's byte order to little-endian, or back. */
static void wire_copy_number(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    for (size_t i = 0; !wire_is_low_byte_first() && i < size; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[size - 1 - i];
    }
}

/* Where a number of `size` bytes lies in one of 8. */
static uint8_t *wire_low_bytes(uint64_t *number, size_t size)
{
    return (uint8_t *)number + (wire_is_low_byte_first() ? 0 : 8 - size);
}

static bool wire_is_within(const wire_part_t *slot, const uint64_t *number)
{
    const wire_range_t *range = (const wire_range_t *)slot->inner;
    return *number - (uint64_t)range->min <= range->span;
}

/* One level of a walk. The walks keep these in an array of WIRE_RECORD_DEPTH, and so need no recursion. */
typedef struct {
    const wire_part_t *slot;
    uint8_t *base;
    wire_stored_t stored;
    wire_stored_t rest; /* A list's items that are still to come. */
    uint32_t next;      /* The members or items from `next` up to `end` are still to come. */
    uint32_t end;
    size_t mark;      /* For a read, the findings before this value. For a write, where its bytes start. */
    unsigned flags;   /* For a read, WIRE_STALE, or 0 inside a constant. For a write, the kind that it is stored as. */
    unsigned foreign; /* For a write, whether a list holds something that this build cannot read. */
} wire_level_t;

/* Sets up the level for the next member or item, with what is stored in its place. True if that lacks a name. */
static bool wire_descend(wire_level_t *level)
{
    const wire_part_t *slot = level->slot;
    const uint32_t index = level->next++;
    wire_level_t *child = level + 1;
    *child = *level;
    child->slot = (const wire_part_t *)slot->inner;
    if (slot->names) {
        child->slot = slot->inner ? child->slot + index : &wire_no_value;
        child->base += slot->at;
        return wire_find(slot, index, level->stored, &child->stored);
    }
    if (slot->kind != WIRE_OPTIONAL) {
        child->base += index * child->slot->size;
        wire_take(&level->rest, &child->stored);
    }
    return false;
}
