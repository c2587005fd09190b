// SPDX-License-Identifier: GPL-2.0
/*
 * A hash table from numbers to pointers. Nothing is taken out, but a value can be NULL.
 */
#include "util.h"

/* The slot of @key, or the free one that it would take. The table is never full. */
static struct map_slot *find_slot(const struct map *map, u64 key)
{
	size_t index = (key ^ key >> 32) * 0x9e3779b97f4a7c15ULL >> 32;

	for (;; index++) {
		struct map_slot *slot = &map->slots[index & (map->size - 1)];

		if (!slot->used || slot->key == key)
			return slot;
	}
}

static void grow(struct map *map)
{
	struct map old = *map;
	size_t i;

	map->size = max(2 * old.size, 16);
	map->slots = zalloc(map->size * sizeof(*map->slots));
	for (i = 0; i < old.size; i++) {
		if (old.slots[i].used)
			*find_slot(map, old.slots[i].key) = old.slots[i];
	}
	free(old.slots);
}

void *map_get(const struct map *map, u64 key)
{
	return map->size ? find_slot(map, key)->value : NULL;
}

/*
 * Returns the place of @key's value, which is NULL for a new key. The place is valid until the
 * next call.
 */
void **map_place(struct map *map, u64 key)
{
	struct map_slot *slot;

	if (2 * map->count >= map->size)
		grow(map);

	slot = find_slot(map, key);
	map->count += !slot->used;
	slot->used = true;
	slot->key = key;
	return &slot->value;
}

/* Each value in turn, from a @cursor of 0; then NULL. */
void *map_next(const struct map *map, size_t *cursor)
{
	while (*cursor < map->size) {
		void *value = map->slots[(*cursor)++].value;

		if (value)
			return value;
	}
	return NULL;
}

/* Leaves it empty. @free_value can be NULL. */
void map_free(struct map *map, void (*free_value)(void *value))
{
	size_t cursor = 0;
	void *value;

	while (free_value && (value = map_next(map, &cursor)))
		free_value(value);
	free(map->slots);
	*map = (struct map){ };
}

/* FNV-1a, wide enough to stand for the text as a key. Begin with 0, or another's result. */
u64 hash_text(u64 hash, const char *text)
{
	hash ^= 0xcbf29ce484222325ULL;
	while (*text)
		hash = (hash ^ (unsigned char)*text++) * 0x100000001b3ULL;
	return hash;
}
