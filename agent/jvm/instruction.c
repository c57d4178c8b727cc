#include "agent/jvm/instruction.h"

#include <classfile_constants.h>
#include <string.h>

#include "agent/jvm/jvm.h"
#include "transform/pool.h"

/* The instruction's index into the constant pool, or 0. */
static uint16_t operand_of(jvmtiFrameInfo frame) {
    jint size = 0;
    unsigned char *code = NULL;
    if (frame.location < 0 || TAKT_JVMTI(GetBytecodes, frame.method, &size, &code))
        return 0;
    int opcode = frame.location + 2 < size ? code[frame.location] : JVM_OPC_nop;
    bool initialises = opcode == JVM_OPC_new || opcode == JVM_OPC_getstatic ||
                       opcode == JVM_OPC_putstatic || opcode == JVM_OPC_invokestatic;
    uint16_t index = initialises ? takt_u16(code + frame.location + 1) : 0;
    takt_jvm_release(code);
    return index;
}

void takt_class_append_pool(takt_buffer *bytes, jclass type) {
    jint count, size;
    unsigned char *entries;
    if (TAKT_JVMTI(GetConstantPool, type, &count, &size, &entries) == JVMTI_ERROR_NONE) {
        takt_buffer_append(bytes, (uint8_t[]){(uint8_t)(count >> 8), (uint8_t)count}, 2);
        takt_buffer_append(bytes, entries, (size_t)size);
        takt_jvm_release(entries);
    }
}

char *takt_instruction_initialises(JNIEnv *jni, jvmtiFrameInfo frame) {
    uint16_t index = operand_of(frame);
    jclass type;
    if (!index || TAKT_JVMTI(GetMethodDeclaringClass, frame.method, &type))
        return NULL;
    takt_buffer bytes = {0};
    takt_class_append_pool(&bytes, type);
    (*jni)->DeleteLocalRef(jni, type);
    takt_reader reader = takt_reader_of((takt_bytes){bytes.data, bytes.size});
    takt_arena arena = {0};
    takt_pool pool;
    takt_error error = takt_pool_read(&pool, &reader, &arena);
    takt_bytes name = {0};
    if (!error)
        name = takt_pool_tag_at(&pool, index) == TAKT_POOL_CLASS
                   ? takt_pool_class_name(&pool, index)
                   : takt_pool_member(&pool, index).owner;
    char *result = name.size ? strndup((const char *)name.data, name.size) : NULL;
    takt_error_free(error);
    takt_arena_free(&arena);
    takt_buffer_free(&bytes);
    return result;
}
