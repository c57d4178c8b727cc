#define LIB "akka/"
#define MANGLED_LIB "akka$"
#define ROWS takt_akka_rows
#include "agent/actors/rows.inc"
