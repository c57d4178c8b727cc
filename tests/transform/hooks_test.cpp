/* What each kind of row does, on a real JVM. */
#include <gmock/gmock.h>

#include "tests/transform/stage.h"

extern "C" {
#include "base/random.h"
}

namespace takt::test {
namespace {

#define SAY_INT " invokestatic Log.say(I)V "
#define SAY_OBJECT " invokestatic Log.say(Ljava/lang/Object;)V "

takt_hook around(const char *member) {
    return row(TAKT_HOOK_AROUND, member, "invokestatic Log.open()J", "invokestatic Log.close(J)V");
}

takt_hook on_class(const char *class_name, takt_hook hook) {
    hook.class_name = class_name;
    return hook;
}

/* What a scene prints, which counting must not change. */
std::string scene(const Args &arguments, const Hooks &hooks) {
    Stage stage(Args{"subjects.Hooked"} + arguments);
    Performance hooked = stage.rewritten({TAKT_COUNTING_NONE, hooks});
    EXPECT_THAT(hooked.skips, testing::IsEmpty());
    EXPECT_EQ(stage.rewritten({TAKT_COUNTING_EXACT, hooks}).out, hooked.out);
    return hooked.out;
}

TEST(Hooks, RowsNestInTableOrder) {
    Hooks hooks = {row(TAKT_HOOK_RETURN, "twice(*", "iconst_1 | iadd"), around("twice(*"),
                   row(TAKT_HOOK_ENTRY, "twice(*", "iload_0 |" SAY_INT), around("twice(*"),
                   row(TAKT_HOOK_RETURN, "twice(*", "bipush 10 | imul")};
    EXPECT_EQ(scene({"twice", "4"}, hooks), "open101 4 open102 body close102 close101 81 finally ");
    EXPECT_EQ(scene({"twice", "0"}, hooks),
              "open101 0 open102 body close102 close101 caught finally ");
}

TEST(Hooks, AGuardSkipsLaterRowsAndLeavesThroughEarlierOnes) {
    Hooks hooks = {
        around("twice(*"),
        row(TAKT_HOOK_GUARD, "twice(*", "iload_0 | invokestatic Log.isNegative(I)Z", "ldc 70000"),
        around("twice(*")};
    EXPECT_EQ(scene({"twice", "-1"}, hooks), "open101 close101 70000 finally ");
    EXPECT_EQ(scene({"twice", "1"}, hooks), "open101 open102 body close102 close101 2 finally ");
}

TEST(Hooks, ExitCodeSeesArgumentsAsTheyWereOnEntry) {
    Hooks hooks = {row(TAKT_HOOK_AROUND, "twice(*", "lconst_0", "pop2 | iload_0 |" SAY_INT),
                   row(TAKT_HOOK_RETURN, "twice(*", "iload 0 |" SAY_INT)};
    EXPECT_EQ(scene({"twice", "4"}, hooks), "body 4 4 8 finally ");
    EXPECT_EQ(scene({"twice", "0"}, hooks), "body 0 caught finally ");
}

TEST(Hooks, AroundAConstructorIsBalancedWhereverItThrows) {
    Hooks hooks = {on_class("*Hooked$Derived", around("<init>(*"))};
    EXPECT_EQ(scene({"construct", "-1"}, hooks), "open101 close101 caught ");
    EXPECT_EQ(scene({"construct", "1"}, hooks), "open101 close101 base caught ");
    EXPECT_EQ(scene({"construct", "2"}, hooks),
              "open101 close101 base open102 derived close102 caught ");
}

TEST(Hooks, AroundAConstructorStaysOpenAcrossThatOfObject) {
    EXPECT_EQ(scene({"construct", "1"}, {on_class("*Hooked$Base", around("<init>(*"))}),
              "open101 base close101 caught ");
}

TEST(Hooks, CallRowsNestRoundTheFirstReplacement) {
    const char *call = "subjects/Hooked.twice(I)I";
    Hooks hooks = {call_row(TAKT_HOOK_BEFORE_CALL, call, "dup |" SAY_INT),
                   call_row(TAKT_HOOK_AFTER_CALL, call, "iconst_1 | iadd"),
                   call_row(TAKT_HOOK_REPLACE_CALL, "*.tw?ce(*", "ineg"),
                   call_row(TAKT_HOOK_REPLACE_CALL, call, "iconst_5 | iadd"),
                   call_row(TAKT_HOOK_BEFORE_CALL, "*twice*", "iconst_2 | iadd"),
                   call_row(TAKT_HOOK_AFTER_CALL, call, "bipush 10 | imul")};
    EXPECT_EQ(scene({"twice", "4"}, hooks), "4 -59 finally ");
}

TEST(Hooks, ReplacingAStaticCallRedirectsReferencesUnlessSerializable) {
    EXPECT_EQ(scene({"clocks"}, {call_row(TAKT_HOOK_REPLACE_CALL, "java/lang/System.*()J",
                                          "invokestatic Log.clock()J")}),
              "true true false ");
}

TEST(Hooks, LockRowsRunOutsideTheMonitorOnEveryPath) {
    Hooks hooks = {
        row(TAKT_HOOK_BEFORE_LOCK, nullptr, "dup | invokestatic Log.holds(Ljava/lang/Object;)V"),
        row(TAKT_HOOK_AFTER_UNLOCK, "lock(*",
            "aload_0 | invokestatic Log.holds(Ljava/lang/Object;)V"),
        row(TAKT_HOOK_AFTER_UNLOCK, "lockClass(*", "iconst_5 |" SAY_INT)};
    EXPECT_EQ(scene({"lock", "1"}, hooks), "free body free body 5 ");
    EXPECT_EQ(scene({"lock", "0"}, hooks), "free body free caught body 5 ");
}

TEST(Hooks, AfterLockRowsGetTheMonitorWhileItIsHeld) {
    takt_hook holds =
        row(TAKT_HOOK_AFTER_LOCK, nullptr, "invokestatic Log.holds(Ljava/lang/Object;)V");
    EXPECT_EQ(scene({"lock", "1"}, {holds, holds}), "held held body held held body ");
}

TEST(Hooks, AfterLockRowsGetTheClassEvenWhereItCannotBeAConstant) {
    MadeClass made =
        MadeClass(48).add("m", MadeCode().op("iload_1").op("ireturn"), "(II)I", 2, 0x20);
    Hooks hooks = {row(TAKT_HOOK_AFTER_LOCK, nullptr, SAY_OBJECT)};
    EXPECT_THAT(Stage(made).rewritten({TAKT_COUNTING_NONE, hooks}).out,
                testing::StartsWith("class subjects.Made 0\n"));
}

TEST(Hooks, VolatileRowsGoRoundOwnAndInheritedFieldsOnceTheyAreSetUp) {
    Hooks hooks = {
        row(TAKT_HOOK_VOLATILE_READ, nullptr, "ldc_field_hash |" SAY_INT, "dup |" SAY_INT),
        row(TAKT_HOOK_VOLATILE_WRITE, nullptr, "iconst_m1 |" SAY_INT, "ldc_field_hash |" SAY_INT)};
    auto hash = [](const char *name) {
        return std::to_string(static_cast<int32_t>(takt_hash_text(name, 1)));
    };
    EXPECT_EQ(scene({"volatiles"}, hooks),
              hash("v") + " 2 -1 " + hash("v") + " " + hash("v") + " 5 -1 " + hash("s") + " ");
}

TEST(Hooks, CatchRowsRunInHandlersThatNameAMatchingClass) {
    Hooks hooks = {call_row(TAKT_HOOK_CATCH, "java/lang/Illegal*", "dup |" SAY_OBJECT),
                   call_row(TAKT_HOOK_CATCH, "java/lang/Error", "iconst_1 |" SAY_INT)};
    EXPECT_EQ(scene({"twice", "0"}, hooks), "body java.lang.IllegalStateException caught finally ");
}

TEST(Hooks, AddedMembersAndInterfacesWork) {
    Hooks hooks = {
        row(TAKT_HOOK_ADD_FIELD, "mark:J", nullptr),
        row(TAKT_HOOK_ADD_FIELD, "mark:J", nullptr),
        row(TAKT_HOOK_ADD_INTERFACE, "java/lang/Runnable", nullptr),
        row(TAKT_HOOK_ADD_INTERFACE, "java/util/function/LongSupplier", nullptr),
        row(TAKT_HOOK_ADD_METHOD, "run()V", "ldc_class_name |" SAY_OBJECT "| return"),
        row(TAKT_HOOK_ADD_METHOD, "getAsLong()J", "aload_0 | getfield this.mark:J | lreturn"),
        row(TAKT_HOOK_ADD_METHOD, "unbound(I)V", nullptr),
        row(TAKT_HOOK_ADD_METHOD, "lockClass()V", "return"),
        row(TAKT_HOOK_RETURN, "<init>()V", "aload_0\n ldc_class_hash\n putfield this.mark:J")};
    for (takt_hook &hook : hooks) {
        hook.class_name = "subjects/Hooked";
        hook.access = 0x1;
    }
    auto hash = static_cast<int64_t>(takt_hash_text("subjects/Hooked", 15));
    EXPECT_EQ(scene({"members"}, hooks), "subjects/Hooked " + std::to_string(hash) + " ");
}

TEST(Hooks, AMethodTooLargeToCountStillGetsThem) {
    MadeCode code;
    code.op("iload_1").op("ireturn").place(0).repeat(65500, "nop");
    for (int i = 1; i < 10; i++)
        code.op("iload_1").op("ireturn").place(i);
    code.op("iload_1").op("ireturn");
    Performance run =
        Stage(MadeClass(52).add("m", code))
            .rewritten({TAKT_COUNTING_SAMPLED, {row(TAKT_HOOK_ENTRY, "m(*", "iload_1 |" SAY_INT)}});
    EXPECT_EQ(run.out, "0 0\n1 1\n2 2\n3 3\n");
    EXPECT_THAT(run.skips, testing::ElementsAre("m(II)I uncounted: the method would be too large"));
}

} // namespace
} // namespace takt::test
