/* Steps over annotations (JVMS 4.7.16), whose length is written nowhere. */
#ifndef TAKT_TRANSFORM_ANNOTATIONS_H
#define TAKT_TRANSFORM_ANNOTATIONS_H

#include "transform/reader.h"

/* Returns the pool index of its type. Nesting deeper than 256 fails the reader. */
uint16_t takt_read_annotation(takt_reader *reader);

#endif
