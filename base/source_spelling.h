/* Names as their authors wrote them, from the names that scalac and javac gave them. */
#ifndef TAKT_BASE_SOURCE_SPELLING_H
#define TAKT_BASE_SOURCE_SPELLING_H

#include "base/buffer.h"

/* `shop.Cart$Add$` gives `shop.Cart.Add`. */
void takt_source_class_name(takt_buffer *out, const char *name);

/* `shop.Cart$.$anonfun$total$2` gives `shop.Cart.total (lambda)`, and `scala.List.$colon$colon`
 * gives `scala.List.::`. Takes roots and native frames too. */
void takt_source_frame_name(takt_buffer *out, const char *name);

/* Whether `glob` fits `name` as it is or as `spell` gives it, whole or from after any dot. */
bool takt_name_matches(const char *glob, const char *name,
                       void (*spell)(takt_buffer *, const char *));

#endif
