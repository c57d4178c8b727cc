/* How a user's glob names an actor or a class, in patterns and in the debugger's commands. */
#ifndef TAKT_PATTERN_NAMES_H
#define TAKT_PATTERN_NAMES_H

#include <stdbool.h>

/* A glob that starts with a slash must match the whole path, and any other its last elements. */
bool takt_glob_names_actor(const char *glob, const char *path);

/* `shop.Cart$Add$` answers to that, and to `shop.Cart.Add`, `Cart.Add` and `Add`. */
bool takt_glob_names_class(const char *glob, const char *class_name);

#endif
