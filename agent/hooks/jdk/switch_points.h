/* Switch points: the places inside a turn at which a seed may let another party run. Each lies just
 * before an operation on shared state, in the code of the program or of its libraries.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_SWITCH_POINTS_H
#define TAKT_AGENT_HOOKS_JDK_SWITCH_POINTS_H

#include "agent/core/part.h"

void takt_switch_points_load(takt_setup *setup);

/* Whose points a class has, if any. `groups` says whether it is TAKT_GROUP_ORDERED. */
uint32_t takt_switch_group_of(const char *class_name, uint32_t groups);

/* As a run begins: the takt_point_kind bits that reach its control. */
void takt_switch_points_choose(JNIEnv *jni, uint32_t kinds);

/* As a step ends: no visit is left out any longer. */
void takt_switch_points_forget_skips(JNIEnv *jni);

#endif
