/* The fields that the agent adds to Thread and Class. Threads: set once at VMInit. */
#ifndef TAKT_AGENT_JVM_FIELDS_H
#define TAKT_AGENT_JVM_FIELDS_H

#include <jni.h>

#include "base/error.h"

typedef struct takt_added_fields {
    jfieldID context;   /* Thread: its takt_thread */
    jfieldID countdown; /* Thread: see counting/counter.h */
    jfieldID held;
    jfieldID node;  /* Thread: see TaktNode.java */
    jfieldID name;  /* Class: its takt_name, or 0 until that is asked for */
    jfieldID group; /* Class: likewise its TAKT_GROUP */
    jfieldID shape; /* Class: see state/shape.h */
} takt_added_fields;

extern takt_added_fields takt_fields;

struct takt_setup;
void takt_fields_add(struct takt_setup *setup);
takt_error takt_fields_find(JNIEnv *jni);

#endif
