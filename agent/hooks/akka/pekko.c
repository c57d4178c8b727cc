#define LIB "org/apache/pekko/"
#define ROWS takt_pekko_rows
#include "agent/hooks/akka/rows.inc"
