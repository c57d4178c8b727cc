#define LIB "akka/"
#define ROWS takt_akka_rows
#include "agent/hooks/akka/rows.inc"
