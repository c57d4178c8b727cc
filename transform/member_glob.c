#include "transform/member_glob.h"

#include "base/glob.h"
#include "transform/writer.h"

static const char wildcards[] = "*?";

static uint32_t name_key(takt_bytes name) {
    if (name.size == 0)
        return 0;
    return (uint32_t)name.size << 24 | (uint32_t)name.data[0] << 16 |
           (uint32_t)name.data[name.size / 2] << 8 | name.data[name.size - 1];
}

static uint32_t name_bit(uint32_t key) {
    return key * 0x9E3779B1U >> 23;
}

takt_member_glob takt_member_glob_of(const char *text, bool has_owner) {
    takt_member_glob glob = {.text = text, .has_owner = has_owner};
    if (!text)
        return glob;
    glob.literal_size = strcspn(text, wildcards);
    /* No class or method has a dot in its name, so a dot in the glob stands before the name. */
    const char *dot = strchr(text, '.');
    if (has_owner && !dot)
        return glob;
    const char *name = has_owner ? dot + 1 : text;
    size_t length = strcspn(name, "*?(");
    if (name[length] == '(')
        glob.name_key = name_key((takt_bytes){(const uint8_t *)name, length});
    return glob;
}

bool takt_member_glob_matches(const takt_member_glob *glob, const takt_member_name *member,
                              takt_buffer *scratch) {
    if (!glob->text)
        return true;
    if (glob->name_key && glob->name_key != name_key(member->name))
        return false;
    takt_bytes first = glob->has_owner ? member->owner : member->name;
    size_t shared = first.size < glob->literal_size ? first.size : glob->literal_size;
    if (memcmp(first.data, glob->text, shared) != 0)
        return false;
    scratch->size = 0;
    if (glob->has_owner) {
        takt_put_bytes(scratch, member->owner);
        takt_put_u8(scratch, '.');
    }
    takt_put_bytes(scratch, member->name);
    takt_put_bytes(scratch, member->descriptor);
    return takt_glob_matches(glob->text, (const char *)scratch->data, scratch->size);
}

bool takt_callees_list(takt_callees *callees, const takt_pool *pool, takt_arena *arena) {
    size_t count = 0;
    for (uint32_t index = 1; index < pool->count; index++)
        count += takt_pool_is_method(pool, index);
    *callees = (takt_callees){.items = takt_arena_alloc(arena, count, sizeof *callees->items),
                              .pool_count = pool->count};
    if (!callees->items)
        return false;
    for (uint32_t index = 1; index < pool->count; index++) {
        if (!takt_pool_is_method(pool, index))
            continue;
        takt_member_name member = takt_pool_member(pool, index);
        uint32_t key = name_key(member.name);
        callees->items[callees->count++] = (struct takt_callee){member, key, (uint16_t)index};
        callees->names[name_bit(key) / 64] |= 1ULL << name_bit(key) % 64;
    }
    return true;
}

const bool *takt_callees_matching(const takt_callees *callees, const takt_member_glob *glob,
                                  takt_arena *arena, takt_buffer *scratch) {
    uint32_t bit = name_bit(glob->name_key);
    if (glob->name_key && !(callees->names[bit / 64] >> bit % 64 & 1))
        return NULL;
    bool *matches = NULL;
    for (size_t i = 0; i < callees->count; i++) {
        const struct takt_callee *callee = &callees->items[i];
        if ((glob->name_key && glob->name_key != callee->name_key) ||
            !takt_member_glob_matches(glob, &callee->member, scratch))
            continue;
        if (!matches)
            matches = takt_arena_alloc(arena, callees->pool_count, sizeof *matches);
        if (!matches) {
            scratch->failed = true;
            break;
        }
        matches[callee->index] = true;
    }
    return matches;
}
