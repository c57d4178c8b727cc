/* Rows are checked when the set is made, and matched as hook.h says. */
#include <gmock/gmock.h>

#include "tests/transform/rewriting.h"

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;

std::string refusal(const takt_hook &hook) {
    try {
        hook_set({row(TAKT_HOOK_ENTRY, nullptr, "nop"), hook});
    } catch (const std::runtime_error &error) {
        return error.what();
    }
    return "accepted";
}

std::string refusal_of_code(const char *code) {
    return refusal(row(TAKT_HOOK_ENTRY, "run()V", code));
}

TEST(HookSet, NamesTheRowAndTheInstructionAtFault) {
    EXPECT_EQ(refusal_of_code("aload_0 | popp "),
              "hook 1, on * run()V: `popp`: there is no such instruction");
}

TEST(HookSet, RefusesInstructionsThatWouldNeedFrames) {
    for (const char *code : {"goto 3", "ifeq 3", "istore_1", "astore 1", "iinc 1 1", "tableswitch",
                             "monitorenter", "ret 1", "wide", "invokedynamic x"})
        EXPECT_THAT(refusal_of_code(code), EndsWith("may not use this instruction"));
}

TEST(HookSet, RefusesMalformedOperands) {
    EXPECT_THAT(refusal_of_code("pop 1"), EndsWith("takes no operand"));
    EXPECT_THAT(refusal_of_code("aload -1"), EndsWith("from 0 to 65535 is needed"));
    EXPECT_THAT(refusal_of_code("ldc 2147483648"), EndsWith("to 2147483647 is needed"));
    EXPECT_THAT(refusal_of_code("ldc_field_hash | pop"), EndsWith("may use ldc_field_hash"));
    EXPECT_THAT(refusal_of_code("checkcast"), EndsWith("a class is needed"));
    EXPECT_THAT(refusal_of_code("getstatic A.b"), EndsWith("owner.name:descriptor is needed"));
    EXPECT_THAT(refusal_of_code("invokestatic b()V"), EndsWith("name(descriptor) is needed"));
    for (const char *code : {"getstatic A.b:V", "getstatic A.b:LA", "invokestatic A.b(I",
                             "invokestatic A.b()", "invokestatic A.b(V)V", "invokestatic A.b()II"})
        EXPECT_THAT(refusal_of_code(code), EndsWith("the descriptor is malformed"));
}

TEST(HookSet, ChecksWhatEachKindLeavesOnTheStack) {
    EXPECT_EQ(refusal_of_code("aload_0 | getfield this.a:J | aload_0 | invokeinterface A.b()D | "
                              "invokestatic interface A.c(J[JD)V | aconst_null"),
              "accepted");
    EXPECT_THAT(refusal_of_code("lconst_0"), EndsWith("by 0 slots, not 2"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_GUARD, nullptr, "nop")), EndsWith("by 1 slots, not 0"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_AROUND, nullptr, "lconst_0", "pop")),
                EndsWith("by -2 slots, not -1"));
    EXPECT_THAT(refusal_of_code("return"), EndsWith("only an added method may return or throw"));
}

TEST(HookSet, RefusesIncompleteRows) {
    EXPECT_THAT(refusal(row(TAKT_HOOK_BEFORE_CALL, nullptr, "nop")),
                EndsWith("which calls or exceptions"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_ENTRY, nullptr, "nop", "nop")), EndsWith("has no exit code"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_ADD_INTERFACE, nullptr, nullptr)), EndsWith("what to add"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_ADD_FIELD, "a", nullptr)),
                EndsWith("name:descriptor is needed"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_ADD_METHOD, "a()V", "nop")),
                EndsWith("returning or throwing"));
    EXPECT_THAT(refusal(row(TAKT_HOOK_ADD_METHOD, "a()V", "return | nop")),
                EndsWith("a return or a throw"));
}

TEST(Matching, ReportsJustTheRowsThatFoundAPlace) {
    Hooks hooks = {row(TAKT_HOOK_ENTRY, "sign(J)I", "nop"),
                   row(TAKT_HOOK_ENTRY, "sign(I)I", "nop"),
                   row(TAKT_HOOK_BEFORE_LOCK, "locked(*", "nop"),
                   row(TAKT_HOOK_BEFORE_LOCK, "nested(*", "nop"),
                   call_row(TAKT_HOOK_AFTER_CALL, "java/io/*.println(I)V", "nop"),
                   call_row(TAKT_HOOK_AFTER_CALL, "java/io/*.println(J)V", "nop"),
                   call_row(TAKT_HOOK_CATCH, "*", "nop"),
                   row(TAKT_HOOK_ENTRY, "<clinit>()V", "nop")};
    EXPECT_THAT((Rewriting{TAKT_COUNTING_NONE, hooks}(subject("Flow")).matched),
                ElementsAre(0, 2, 4));
}

TEST(Matching, GoesByClassNameAndGroups) {
    Hooks hooks;
    for (const char *name :
         {"subjects/Flow", "subjects/Flo", "subjects/Flow$*", "*/F?ow", "subjects/*", "*"}) {
        hooks.push_back(row(TAKT_HOOK_ENTRY, nullptr, "nop"));
        hooks.back().class_name = name;
    }
    hooks[4].groups = 0b011;
    hooks[5].groups = 0b100;
    EXPECT_THAT((Rewriting{TAKT_COUNTING_NONE, hooks, 0b010}(subject("Flow")).matched),
                ElementsAre(0, 3, 4));
}

TEST(Matching, CanBeNarrowedToPlainOrPublicInstanceMethods) {
    auto matches = [](const char *class_name, const char *member, takt_hook_methods methods) {
        takt_hook hook = row(TAKT_HOOK_ENTRY, member, "nop");
        hook.methods = methods;
        return !Rewriting{TAKT_COUNTING_NONE, {hook}}(subject(class_name)).matched.empty();
    };
    EXPECT_TRUE(matches("Hooked$Flags", "<*", TAKT_METHODS_ALL));
    EXPECT_FALSE(matches("Hooked$Flags", "<*", TAKT_METHODS_PLAIN));
    EXPECT_TRUE(matches("Hooked$Flags", "*", TAKT_METHODS_PLAIN));
    EXPECT_FALSE(matches("Hooked$Flags", "*", TAKT_METHODS_PUBLIC_INSTANCE));
    EXPECT_FALSE(matches("Hooked", "*", TAKT_METHODS_PUBLIC_INSTANCE));
    EXPECT_TRUE(matches("ScalaLocks$", "*", TAKT_METHODS_PUBLIC_INSTANCE));
}

TEST(Matching, ARowThatDoesNotFitIsReportedAndTheOthersApply) {
    for (const takt_hook &misfit :
         {row(TAKT_HOOK_ENTRY, "sign(*", "iload_0 | pop"),
          row(TAKT_HOOK_ENTRY, "sign(*", "aload_2 | pop"),
          row(TAKT_HOOK_RETURN, "sign(*", "aload 9 | pop"),
          row(TAKT_HOOK_GUARD, "sign(*", "iconst_0", "lconst_0"),
          row(TAKT_HOOK_GUARD, "<init>(*", "iconst_0"),
          row(TAKT_HOOK_AROUND, "<init>(*", "lconst_0", "aload_0 | pop | pop2")}) {
        Rewriting rewriting = {TAKT_COUNTING_NONE,
                               {misfit, row(TAKT_HOOK_ENTRY, misfit.member, "nop")}};
        Rewritten result = rewriting(subject("Flow"));
        EXPECT_THAT(result.matched, ElementsAre(1));
        EXPECT_THAT(result.skips,
                    ElementsAre(EndsWith(" unhooked: a hook does not fit the method")));
    }
}

TEST(Matching, AClassThatNothingTouchesYieldsNoBytes) {
    Rewritten result = Rewriting{TAKT_COUNTING_NONE,
                                 {call_row(TAKT_HOOK_BEFORE_CALL, "*.wait(*", "nop"),
                                  row(TAKT_HOOK_ENTRY, "absent(*", "nop")}}(subject("Flow"));
    EXPECT_THAT(result.bytes, IsEmpty());
    EXPECT_THAT(result.matched, IsEmpty());
    EXPECT_THAT(result.skips, IsEmpty());
}

} // namespace
} // namespace takt::test
