#include "agent/jvm/held_monitors.h"

#include <classfile_constants.h>

#include "agent/jvm/bridge.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "transform/opcodes.h"
#include "transform/pool.h"

enum {
    NO_LOCAL = -1
};

void takt_held_monitors_enable(void) {
    TAKT_JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_get_owned_monitor_stack_depth_info = 1});
}

/* The local that an `aload` or `astore` names, given the opcodes of its long and first short
 * form; `otherwise` for another instruction. */
static int local_of(const uint8_t *at, int long_form, int short_form, int otherwise) {
    if (*at == long_form)
        return at[1];
    if (*at == JVM_OPC_wide && at[1] == long_form)
        return takt_u16(at + 2);
    return *at >= short_form && *at <= short_form + 3 ? *at - short_form : otherwise;
}

/* Compilers keep a block's monitor in a local, and end the block with a handler that loads it and
 * exits. So the block reaches to the last such exit before the local serves another. */
static bool block_reaches(takt_bytes code, uint32_t enter, int local, jlocation location) {
    int loaded = NO_LOCAL;
    for (uint32_t pc = enter, size; pc < code.size && (size = takt_instruction_size(code, pc));
         pc += size) {
        const uint8_t *at = code.data + pc;
        if (local_of(at, JVM_OPC_astore, JVM_OPC_astore_0, NO_LOCAL) == local)
            return false;
        if (*at == JVM_OPC_monitorexit && loaded == local && pc >= location)
            return true;
        loaded = local_of(at, JVM_OPC_aload, JVM_OPC_aload_0, loaded);
    }
    return false;
}

/* Moves `frame` back to the start of one of the synchronized blocks that it is in, counted from
 * the outermost. */
static bool find_block(jvmtiFrameInfo *frame, jint index) {
    jint code_size = 0;
    unsigned char *bytes = NULL;
    if (TAKT_JVMTI(GetBytecodes, frame->method, &code_size, &bytes))
        return false;
    takt_bytes code = {bytes, (size_t)code_size};
    int stored = NO_LOCAL;
    for (uint32_t pc = 0, size;
         index >= 0 && pc < frame->location && (size = takt_instruction_size(code, pc));
         pc += size) {
        stored = local_of(bytes + pc, JVM_OPC_astore, JVM_OPC_astore_0, stored);
        if (bytes[pc] == JVM_OPC_monitorenter && stored != NO_LOCAL &&
            block_reaches(code, pc, stored, frame->location) && index-- == 0)
            frame->location = pc;
    }
    takt_jvm_release(bytes);
    return index < 0;
}

bool takt_monitor_taken_at(JNIEnv *jni, jthread holder, jobject monitor, jvmtiFrameInfo *site) {
    jint count = 0, depth = -1, index = 0, modifiers = 0;
    jvmtiMonitorStackDepthInfo *held = NULL;
    if (TAKT_JVMTI(GetOwnedMonitorStackDepthInfo, holder, &count, &held))
        return false;
    /* The monitors of a frame come together, the outermost first. */
    for (jint i = 0; i < count; i++) {
        if (depth < 0) {
            index = i > 0 && held[i].stack_depth == held[i - 1].stack_depth ? index + 1 : 0;
            if ((*jni)->IsSameObject(jni, held[i].monitor, monitor))
                depth = held[i].stack_depth;
        }
        (*jni)->DeleteLocalRef(jni, held[i].monitor);
    }
    takt_jvm_release(held);
    if (depth < 0 || TAKT_JVMTI(GetFrameLocation, holder, depth, &site->method, &site->location) ||
        TAKT_JVMTI(GetMethodModifiers, site->method, &modifiers))
        return false;
    if ((modifiers & JVM_ACC_SYNCHRONIZED) && index-- == 0) {
        site->location = site->location < 0 ? site->location : 0;
        return true;
    }
    return find_block(site, index);
}

bool takt_monitor_is_held_by(JNIEnv *jni, jthread holder, jobject monitor, bool *holds_any) {
    jint count = 0;
    jvmtiMonitorStackDepthInfo *held = NULL;
    TAKT_JVMTI(GetOwnedMonitorStackDepthInfo, holder, &count, &held);
    bool holds = false;
    for (jint i = 0; i < count; i++) {
        holds |= (*jni)->IsSameObject(jni, held[i].monitor, monitor);
        (*jni)->DeleteLocalRef(jni, held[i].monitor);
    }
    takt_jvm_release(held);
    *holds_any = count > 0;
    return holds;
}

int takt_monitor_count_entries(JNIEnv *jni, jobject monitor) {
    jclass bridge = takt_bridge_class("java/lang/TaktHolds");
    jmethodID count = (*jni)->GetStaticMethodID(jni, bridge, "count", "(Ljava/lang/Object;)I");
    jint entries = (*jni)->CallStaticIntMethod(jni, bridge, count, monitor);
    return takt_java_threw(jni) ? 0 : entries;
}
