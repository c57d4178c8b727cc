/* How the program ends: its exit status, a signal, an exception that nothing caught. */
#ifndef TAKT_AGENT_RUN_ENDING_H
#define TAKT_AGENT_RUN_ENDING_H

#include <jni.h>
#include <stdbool.h>

/* False while the launcher is looking for the main class, and so for ever in `java -version`. */
bool takt_ending_main_began(void);

/* Finishes the current run. The JVM gets here by exit, by halt and when its last thread ends. */
void takt_ending_at_vm_death(JNIEnv *jni);

#endif
