/* Writes class files that no compiler would: huge, old, odd or random. It shares no code with the
 * rewriter, but for the numbers of the opcodes. */
#ifndef TAKT_TESTS_TRANSFORM_MADE_CLASS_H
#define TAKT_TESTS_TRANSFORM_MADE_CLASS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace takt::test {

/* A method whose locals never change type, so that all its frames are alike. */
class MadeCode {
  public:
    using Label = int;

    /* By name, followed by one-byte operands. */
    MadeCode &op(const std::string &name, const std::vector<int> &operands = {});
    MadeCode &op16(const std::string &name, int operand);
    MadeCode &repeat(int times, const std::string &name);
    MadeCode &jump(const std::string &name, Label target);
    /* The keys are 0, 1, 2 and so on. */
    MadeCode &switch_to(bool dense, Label otherwise, const std::vector<Label> &cases);
    /* Every label gets a frame; a handler's has a Throwable on the stack. */
    MadeCode &place(Label label);
    MadeCode &catch_all(Label start, Label end, Label handler);

    size_t size() const;

  private:
    friend class MadeClass;
    struct Fixup {
        size_t base, at, width;
        Label target;
    };

    void refer(size_t base, size_t width, Label target);
    std::string linked() const;
    std::string handler_table() const;
    std::string frame_table(int throwable) const;

    std::string bytes_;
    std::map<Label, size_t> labels_;
    std::vector<Fixup> fixups_;
    std::vector<std::vector<Label>> handlers_;
};

class MadeClass {
  public:
    static constexpr const char *name = "subjects/Made";

    explicit MadeClass(int version);

    int class_named(const std::string &internal_name);
    int method_ref(const std::string &owner, const std::string &method,
                   const std::string &descriptor);
    /* Pads the pool until it has room for just `left` more entries. Call it last. */
    void fill_pool(int left);

    /* Static, unless it is a constructor. */
    MadeClass &add(const std::string &method, const MadeCode &code,
                   const std::string &descriptor = "(II)I", int max_locals = 3,
                   int more_access = 0);

    std::string bytes() const;

  private:
    int constant(const std::string &entry);
    int text(const std::string &value);

    int version_;
    std::map<std::string, int> known_;
    std::string pool_;
    int pool_count_ = 1;
    int this_class_, super_class_;
    std::string methods_;
    int method_count_ = 0;
};

/* Methods m0, m1... of random flow, as CallAll calls them. Their first argument bounds their loops.
 */
MadeClass random_class(uint64_t seed, int version, int method_count, bool may_throw);

} // namespace takt::test
#endif
