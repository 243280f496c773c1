/* Loads a stored value, or compares a struct with what a load would give. Private to this component. */
#pragma once

#include "wp_stored.h"

/* What a read finds. */
enum {
    WIRE_DIFFERS = 1, /* The struct is not what a load would give. */
    WIRE_STALE = 2,   /* A field or a name is not stored yet, or a removed field still is. */
    WIRE_FOREIGN = 4, /* Something is stored that this build cannot read. */
    WIRE_MISFIT = 8,  /* That is the value as a whole. */
};

typedef struct {
    unsigned loads;
    void (*unread)(void *context, const char *name, const void *member);
    void *context;
    unsigned found;
} wire_reading_t;

static void wire_settle(wire_reading_t *reading, uint8_t *at, const void *bytes, size_t size)
{
    if (reading->loads) {
        memcpy(at, bytes, size);
    } else if (memcmp(at, bytes, size) != 0) {
        reading->found |= WIRE_DIFFERS;
    }
}

static void wire_clear(const wire_reading_t *reading, const wire_level_t *level)
{
    if (reading->loads) {
        memset(level->base + level->slot->at, 0, level->slot->size);
    }
}

/* Floats change width by their bits, as a cast would link a library, and `double` may be too narrow. */
static uint64_t wire_widen(uint32_t bits)
{
    uint32_t exponent = bits >> 23 & 0xFF;
    uint32_t fraction = bits & 0x7FFFFF;
    if (exponent != 0) {
        exponent = exponent == 0xFF ? 0x7FF : exponent + 896;
    } else if (fraction != 0) {
        for (exponent = 897; fraction < 0x800000; exponent--) {
            fraction <<= 1;
        }
    }
    return wire_join((bits & 0x80000000u) | exponent << 20 | (fraction >> 3 & 0xFFFFF), fraction << 29);
}

/* Rounds to the nearest, with ties to even. False if a finite number overflows. */
static bool wire_narrow(uint64_t *bits)
{
    const uint32_t high = (uint32_t)(*bits >> 32), low = (uint32_t)*bits;
    uint32_t exponent = high >> 20 & 0x7FF;
    /* The 24 bits that stay, the next one, and whether any later one is set. */
    uint32_t digits = 0x2000000 | (high & 0xFFFFF) << 5 | low >> 27 | (low << 5 != 0);
    uint32_t result = digits == 0x2000000 ? 0x7F800000 : 0x7FC00000;
    if (exponent != 0x7FF) {
        for (; exponent < 897; exponent++) {
            digits = digits >> 1 | (digits & 1);
        }
        result = ((exponent - 897) << 23) + (digits >> 2) + ((digits & 2) && (digits & 5));
        if (exponent > 1150 || result >= 0x7F800000) {
            return false;
        }
    }
    *bits = (high & 0x80000000u) | result;
    return true;
}

/* The bits that a stored bool, integer or float has in this slot. False if the slot cannot hold it. */
static bool wire_read_number(const wire_part_t *slot, const wire_stored_t *stored, uint64_t *number)
{
    const wire_range_t *range = (const wire_range_t *)slot->inner;
    const size_t first = slot->kind == WIRE_SCALED ? 4 : 0, size = stored->size - first;
    const unsigned is_negative = stored->kind - slot->kind;
    if (is_negative > (slot->kind == WIRE_INT || first) || size > 8 ||
        (first && wire_get32(stored->at) != slot->limit)) {
        return false;
    }
    *number = is_negative ? UINT64_MAX : 0;
    wire_copy_number(wire_low_bytes(number, size), stored->at + first, size);
    if (range) {
        return is_negative == (range->min < 0 ? *number >> 63 : 0) && wire_is_within(slot, number);
    }
    if (size == 4 && slot->size == 8) {
        *number = wire_widen((uint32_t)*number);
        return true;
    }
    return size == slot->size || (size == 8 && wire_narrow(number));
}

/* Reads what a value holds itself, and sets which members or items follow. False if its slot cannot hold it. */
static bool wire_read_level(wire_reading_t *reading, wire_level_t *level)
{
    const wire_part_t *slot = level->slot;
    const wire_stored_t *stored = &level->stored;
    const unsigned kind = slot->kind;
    uint8_t *at = level->base + slot->at;
    size_t count = stored->size;
    uint64_t head = 0;
    level->next = level->end = 0;
    level->rest = *stored;

    if (kind == WIRE_ABSENT) {
        reading->found |= stored->kind == WIRE_ABSENT ? 0u : (unsigned)WIRE_FOREIGN;
    } else if (kind <= WIRE_FLOAT) {
        if (!wire_read_number(slot, stored, &head)) {
            return false;
        }
    } else if (kind == WIRE_OPTIONAL) {
        head = level->end = stored->kind != WIRE_ABSENT;
    } else if (stored->kind != (kind & 15)) {
        return false;
    } else if (kind <= WIRE_BYTES) {
        if (count > slot->limit || (kind == WIRE_TEXT && !wire_is_text(stored->at, count))) {
            return false;
        }
        head = kind == WIRE_TEXT ? 0 : count;
        wire_settle(reading, at + (kind == WIRE_TEXT ? 0 : slot->head), stored->at, count);
        /* A text has its terminator in place of a count. */
        at += kind == WIRE_TEXT ? count : 0;
    } else {
        wire_stored_t rest = *stored, value;
        uint32_t owner = 0;
        for (count = 0; wire_take(&rest, &value); count++) {
            if (wire_has_names(kind) && (owner = wire_owner(slot, value.keys)) >= WIRE_REMOVED) {
                reading->found |= owner == WIRE_UNKNOWN ? WIRE_FOREIGN : WIRE_STALE;
            }
        }
        if (rest.size != 0) {
            return false;
        }
        level->end = slot->limit;
        if (kind == WIRE_CHOICE) {
            if (count != 1 || owner >= WIRE_REMOVED) {
                return false;
            }
            head = level->next = owner;
            level->end = owner + 1;
        } else if (kind == WIRE_STRUCT) {
            wire_clear(reading, level);
        } else if (kind == WIRE_LIST && count <= slot->limit) {
            head = level->end = (uint32_t)count;
        } else if (count != slot->limit && level->flags) {
            return false;
        }
    }
    wire_settle(reading, at, wire_low_bytes(&head, slot->head), slot->head);
    return true;
}

/* Goes on with a constant in place of what is stored. The parts of an empty struct or array each take their own. */
static void wire_substitute(wire_reading_t *reading, wire_level_t *level, const char *constant, bool is_reported)
{
    const wire_part_t *slot = level->slot;
    wire_stored_t rest = {NULL, (const uint8_t *)constant, SIZE_MAX, WIRE_LIST};
    wire_clear(reading, level);
    if (is_reported && level->flags && reading->unread) {
        reading->unread(reading->context, slot->name, level->base + slot->at);
    }
    level->flags = 0;
    wire_take(&rest, &level->stored);
}

/* Returns the findings. */
static unsigned wire_read_value(wire_reading_t *reading, const wire_part_t *slot, uint8_t *base,
                                const wire_stored_t *stored)
{
    wire_level_t levels[WIRE_RECORD_DEPTH];
    wire_level_t *level = levels;
    level->slot = slot;
    level->base = base;
    level->stored = *stored;
    level->flags = WIRE_STALE;
    for (;;) {
        if (level->stored.kind == WIRE_MISSING) {
            reading->found |= level->flags;
            wire_substitute(reading, level, level->slot->initial, level->slot->lacking != WIRE_DEFAULT);
        }
        level->mark = reading->found;
        while (!wire_read_level(reading, level)) {
            for (; level->slot->lacking == WIRE_PASS_UP; level--) {
                if (level == levels) {
                    return WIRE_DIFFERS | WIRE_MISFIT;
                }
            }
            reading->found = (unsigned)level->mark | WIRE_FOREIGN | (level == levels ? (unsigned)WIRE_MISFIT : 0u);
            wire_substitute(reading, level, level->slot->fallback, true);
        }
        for (; level->next == level->end; level--) {
            if (level == levels) {
                return reading->found;
            }
        }
        if (wire_descend(level++)) {
            reading->found |= level->flags;
        }
    }
}

/* For bytes that are intact. If it fails, it has not touched `value`. */
static wp_err_t wire_read_record(const wire_part_t *root, void *value, const uint8_t *buf, size_t len,
                                 void (*unread)(void *context, const char *name, const void *member), void *context)
{
    wire_reading_t reading = {true, unread, context, 0};
    wire_stored_t stored;
    const bool is_read =
        wire_unwrap(buf, len, &stored) && !(wire_read_value(&reading, root, (uint8_t *)value, &stored) & WIRE_MISFIT);
    return is_read ? WP_OK : WP_ERR_UNKNOWN_LAYOUT;
}
