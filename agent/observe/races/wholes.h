/* The object of the JDK's whose state another works on: a lock's for its conditions, a map's for
 * its views and iterators. Threads: any. Memory: results are local references. */
#ifndef TAKT_AGENT_OBSERVE_RACES_WHOLES_H
#define TAKT_AGENT_OBSERVE_RACES_WHOLES_H

#include <jni.h>

/* `object` itself, if it is part of no other. */
jobject takt_whole_of(JNIEnv *jni, jobject object);

/* The top of the tree that a CountedCompleter is in, as a local reference. */
jobject takt_root_completer(JNIEnv *jni, jobject task);

/* The name of its class, if it is a collection of the JDK's that does not guard itself, or a view
 * of one; otherwise NULL. A subclass may well have guards, and is none. */
const char *takt_unguarded_collection(JNIEnv *jni, jobject object);

#endif
