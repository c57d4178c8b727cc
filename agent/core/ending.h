/* How the program ends: its exit status, a signal, an exception that nothing caught. */
#ifndef TAKT_AGENT_CORE_ENDING_H
#define TAKT_AGENT_CORE_ENDING_H

#include <jni.h>
#include <stdbool.h>

/* False while the launcher is looking for the main class, and so for ever in `java -version`. */
bool takt_ending_main_began(void);

/* Finishes the current run, as the program ends it: by exit, by halt or with its last thread.
 * Returns as takt_run_finish does. */
int takt_ending_finish(JNIEnv *jni);

#endif
