#define LIB "org/apache/pekko/"
#define ROWS takt_pekko_rows
#include "agent/actors/rows.inc"
