/* Notes what each switch point of a run works on, for a search that learns which objects are
 * shared. See takt_touch in ipc/schedule_hint.h.
 *
 * Threads: the serial run's lock is held, or no run is under way. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_TOUCHES_H
#define TAKT_AGENT_CONTROL_SERIAL_TOUCHES_H

#include "agent/control/serial/serial.h"

/* A touch's `object`: for `holder`, or if that is NULL, for the static field with this slot. 0 when
 * memory runs out. */
uint32_t takt_touches_number(JNIEnv *jni, jobject holder, uint32_t slot);

/* The running turn goes past `point`, to which it came at `visit`. */
void takt_touches_add(takt_serial *serial, JNIEnv *jni, const takt_switch_point *point,
                      takt_visit visit);

/* Two accesses have raced: on `holder`, or if that is NULL, on the static field of this name. */
void takt_touches_note_race(takt_serial *serial, JNIEnv *jni, jobject holder, const char *field);

/* As the run ends, gives the search those whose object a second party has touched. */
void takt_touches_hand_in(const takt_serial *serial);
void takt_touches_clear(JNIEnv *jni);

#endif
