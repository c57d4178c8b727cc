/* Where a parallel run meets shared state, in the JDK and in any other class. The actor libraries'
 * own rows are in actors/parallel_rows.inc. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_SECTIONS_H
#define TAKT_AGENT_HOOKS_JDK_SECTIONS_H

#include "agent/core/part.h"

#define TAKT_ORDER "invokestatic java/lang/TaktPoints."

/* These push the stripes that have a fixed use. TaktPoints has the same numbers. */
#define TAKT_ON_BLOCKING "iconst_1"
#define TAKT_ON_STARTS "iconst_3"
#define TAKT_ON_WHEELS "iconst_5"

/* A method that is one access to the stripe that `stripe` pushes. */
#define TAKT_SECTION(class_glob, member_glob, stripe, is_write)                                    \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_glob, member_glob,                                                 \
            .code = stripe " | iconst_" #is_write " | " TAKT_ORDER "enter(IZ)J",                   \
            .exit_code = TAKT_ORDER "exit(J)V", .methods = TAKT_METHODS_PLAIN                      \
    }

/* A method in which nothing is shared state or input, though its effects still count. */
#define TAKT_MACHINERY(class_glob, member_glob)                                                    \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_glob, member_glob, .code = TAKT_ORDER "enterMachinery()J",         \
                                                   .exit_code = TAKT_ORDER "restore(J)V"           \
    }

/* A method that is no part of the program at all. */
#define TAKT_ASIDE(class_glob, member_glob)                                                        \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_glob, member_glob,                                                 \
            .code = "invokestatic java/lang/Takt.hide()J",                                         \
            .exit_code = "invokestatic java/lang/Takt.unhide(J)V"                                  \
    }

/* Two rows that put `before` and `after` around a call. */
#define TAKT_AROUND_CALL(class_glob, member_glob, call_glob, before, after, group_bits)            \
    {TAKT_HOOK_BEFORE_CALL, class_glob, member_glob, call_glob, before, .groups = (group_bits)}, { \
        TAKT_HOOK_AFTER_CALL, class_glob, member_glob, call_glob, after, .groups = (group_bits)    \
    }

#define TAKT_MACHINERY_CALL(class_glob, member_glob, call_glob)                                    \
    TAKT_AROUND_CALL(class_glob, member_glob, call_glob, TAKT_ORDER "hush()V",                     \
                     TAKT_ORDER "unhush()V", 0)

/* Rows that make a call one access to the stripe that `stripe` pushes. */
#define TAKT_ACCESS(class_glob, call_glob, stripe, is_write, group_bits)                           \
    TAKT_AROUND_CALL(class_glob, NULL, call_glob,                                                  \
                     stripe " | iconst_" #is_write " | " TAKT_ORDER "beforeAccess(IZ)V",           \
                     TAKT_ORDER "afterAccess()V", group_bits)

/* The same for an access to the call's receiver; and to whatever it reaches by its arguments. */
#define TAKT_SEEN_ACCESS(class_glob, call_glob, snippet, group_bits)                               \
    {TAKT_HOOK_SEE_CALL,                                                                           \
     class_glob,                                                                                   \
     NULL,                                                                                         \
     call_glob,                                                                                    \
     snippet,                                                                                      \
     .groups = (group_bits),                                                                       \
     .number_site = takt_number_any_site},                                                         \
    {                                                                                              \
        TAKT_HOOK_AFTER_CALL, class_glob, NULL, call_glob, TAKT_ORDER "afterAccess()V",            \
            .groups = (group_bits)                                                                 \
    }
#define TAKT_ACCESS_TO_RECEIVER(class_glob, call_glob, is_write)                                   \
    TAKT_SEEN_ACCESS(class_glob, call_glob,                                                        \
                     "swap | pop | iconst_" #is_write " | " TAKT_ORDER                             \
                     "beforeAccess(Ljava/lang/Object;IZ)V",                                        \
                     0)
#define TAKT_ACCESS_TO_TARGET(class_glob, call_glob, is_write, group_bits)                         \
    TAKT_SEEN_ACCESS(class_glob, call_glob,                                                        \
                     "pop | iconst_" #is_write " | " TAKT_ORDER                                    \
                     "beforeAccessBy(Ljava/lang/Object;Ljava/lang/Object;Z)V",                     \
                     group_bits)

/* Applies `ROWS` to each atomic access by Unsafe, a VarHandle or an updater. */
#define TAKT_ACCESSES_THROUGH(tool, ROWS, class_glob, group_bits)                                  \
    ROWS(class_glob, tool ".get*Volatile(*", 0, group_bits),                                       \
        ROWS(class_glob, tool ".getAnd*", 1, group_bits),                                          \
        ROWS(class_glob, tool ".*ompareAnd*", 1, group_bits)
#define TAKT_ACCESSES(ROWS, class_glob, group_bits)                                                \
    TAKT_ACCESSES_THROUGH("sun/misc/Unsafe", ROWS, class_glob, group_bits),                        \
        ROWS(class_glob, "sun/misc/Unsafe.put*Volatile(*", 1, group_bits),                         \
        ROWS(class_glob, "sun/misc/Unsafe.putOrdered*", 1, group_bits),                            \
        TAKT_ACCESSES_THROUGH("java/lang/invoke/VarHandle", ROWS, class_glob, group_bits),         \
        ROWS(class_glob, "java/lang/invoke/VarHandle.get(*", 0, group_bits),                       \
        ROWS(class_glob, "java/lang/invoke/VarHandle.getAcquire(*", 0, group_bits),                \
        ROWS(class_glob, "java/lang/invoke/VarHandle.set*", 1, group_bits),                        \
        ROWS(class_glob, "java/util/concurrent/atomic/*FieldUpdater.*(Ljava/lang/Object;*", 1,     \
             group_bits)

int32_t takt_number_any_site(const takt_site *site);

void takt_order_hooks_load(takt_setup *setup);

/* TAKT_GROUP_ORDERED, or in the JDK TAKT_GROUP_INNER_ACCESSES, if the class's monitors and volatile
 * fields are shared state; otherwise 0. */
uint32_t takt_order_group_of(const char *class_name, uint32_t groups);

#endif
