#include "ipc/recipe.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

takt_error takt_recipe_read(takt_buffer *recipe, const char *path) {
    *recipe = (takt_buffer){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return takt_error_system(errno, "cannot read %s", path);
    char bytes[BUFSIZ];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        takt_buffer_append(recipe, bytes, size);
    fclose(file);
    /* The JVM may have died in the middle of an entry. */
    while (recipe->size && recipe->data[recipe->size - 1])
        recipe->size--;
    return recipe->failed ? takt_error_no_memory() : TAKT_OK;
}

char *takt_recipe_next(const takt_buffer *recipe, const char *key, char *previous) {
    char *text = (char *)recipe->data;
    size_t length = strlen(key);
    for (size_t at = previous ? (size_t)(previous - text) + strlen(previous) + 1 : 0;
         at < recipe->size; at += strlen(text + at) + 1) {
        if (strncmp(text + at, key, length) == 0 && text[at + length] == ' ')
            return text + at + length + 1;
    }
    return NULL;
}
