#include "tests/transform/made_class.h"

#include <random>
#include <stdexcept>

extern "C" {
#include "transform/opcodes.h"
}

namespace takt::test {
namespace {

std::string big_endian(size_t value, size_t width) {
    std::string bytes;
    while (width--)
        bytes += static_cast<char>(value >> 8 * width);
    return bytes;
}

std::string u16(size_t value) {
    return big_endian(value, 2);
}

std::string attribute(int name, const std::string &body) {
    return u16(name) + big_endian(body.size(), 4) + body;
}

} // namespace

MadeCode &MadeCode::op(const std::string &name, const std::vector<int> &operands) {
    int opcode = 0;
    while (takt_opcodes[opcode].name && name != takt_opcodes[opcode].name)
        opcode++;
    if (!takt_opcodes[opcode].name)
        throw std::invalid_argument(name);
    bytes_ += static_cast<char>(opcode);
    bytes_.append(operands.begin(), operands.end());
    return *this;
}

MadeCode &MadeCode::op16(const std::string &name, int operand) {
    return op(name, {operand >> 8, operand});
}

MadeCode &MadeCode::repeat(int times, const std::string &name) {
    op(name).bytes_.append(times - 1, bytes_.back());
    return *this;
}

void MadeCode::refer(size_t base, size_t width, Label target) {
    fixups_.push_back({base, size(), width, target});
    bytes_.append(width, 0);
}

MadeCode &MadeCode::jump(const std::string &name, Label target) {
    op(name).refer(size() - 1, name.find("_w") == std::string::npos ? 2 : 4, target);
    return *this;
}

MadeCode &MadeCode::switch_to(bool dense, Label otherwise, const std::vector<Label> &cases) {
    size_t base = size();
    op(dense ? "tableswitch" : "lookupswitch");
    bytes_.append(-size() % 4, 0);
    refer(base, 4, otherwise);
    bytes_ += dense ? big_endian(cases.size() - 1, 8) : big_endian(cases.size(), 4);
    for (size_t key = 0; key < cases.size(); key++) {
        bytes_ += dense ? "" : big_endian(key, 4);
        refer(base, 4, cases[key]);
    }
    return *this;
}

MadeCode &MadeCode::place(Label label) {
    labels_[label] = size();
    return *this;
}

MadeCode &MadeCode::catch_all(Label start, Label end, Label handler) {
    handlers_.push_back({start, end, handler});
    return *this;
}

size_t MadeCode::size() const {
    return bytes_.size();
}

std::string MadeCode::linked() const {
    std::string bytes = bytes_;
    for (const Fixup &fixup : fixups_)
        bytes.replace(fixup.at, fixup.width,
                      big_endian(labels_.at(fixup.target) - fixup.base, fixup.width));
    return bytes;
}

std::string MadeCode::handler_table() const {
    std::string table = u16(handlers_.size());
    for (const std::vector<Label> &row : handlers_) {
        for (Label label : row)
            table += u16(labels_.at(label));
        table += u16(0);
    }
    return table;
}

std::string MadeCode::frame_table(int throwable) const {
    std::map<size_t, bool> is_handler;
    for (const auto &label : labels_)
        is_handler[label.second] = false;
    for (const std::vector<Label> &row : handlers_)
        is_handler[labels_.at(row[2])] = true;
    std::string table = u16(is_handler.size());
    size_t next = 0;
    for (const auto &[pc, handles] : is_handler) {
        table +=
            handles ? "\xF7" + u16(pc - next) + "\x07" + u16(throwable) : "\xFB" + u16(pc - next);
        next = pc + 1;
    }
    return table;
}

MadeClass::MadeClass(int version)
    : version_(version), this_class_(class_named(name)),
      super_class_(class_named("java/lang/Object")) {}

int MadeClass::constant(const std::string &entry) {
    auto [found, is_new] = known_.emplace(entry, pool_count_);
    if (is_new) {
        pool_ += entry;
        pool_count_++;
    }
    return found->second;
}

int MadeClass::text(const std::string &value) {
    return constant("\x01" + u16(value.size()) + value);
}

int MadeClass::class_named(const std::string &internal_name) {
    return constant("\x07" + u16(text(internal_name)));
}

int MadeClass::method_ref(const std::string &owner, const std::string &method,
                          const std::string &descriptor) {
    int pair = constant("\x0C" + u16(text(method)) + u16(text(descriptor)));
    return constant("\x0A" + u16(class_named(owner)) + u16(pair));
}

void MadeClass::fill_pool(int left) {
    for (; pool_count_ < UINT16_MAX - left; pool_count_++)
        pool_ += "\x03" + big_endian(pool_count_, 4);
}

MadeClass &MadeClass::add(const std::string &method, const MadeCode &code,
                          const std::string &descriptor, int max_locals, int more_access) {
    std::string body = u16(4) + u16(max_locals) + big_endian(code.size(), 4) + code.linked() +
                       code.handler_table() + u16(version_ >= 50);
    if (version_ >= 50)
        body +=
            attribute(text("StackMapTable"), code.frame_table(class_named("java/lang/Throwable")));
    methods_ += u16((method == "<init>" ? 0x1 : 0x9) | more_access) + u16(text(method)) +
                u16(text(descriptor)) + u16(1) + attribute(text("Code"), body);
    method_count_++;
    return *this;
}

std::string MadeClass::bytes() const {
    return "\xCA\xFE\xBA\xBE" + u16(version_ == 45 ? 3 : 0) + u16(version_) + u16(pool_count_) +
           pool_ + u16(0x21) + u16(this_class_) + u16(super_class_) + u16(0) + u16(0) +
           u16(method_count_) + methods_ + u16(0);
}

namespace {

/* Blocks are labelled by their numbers; the one after the last returns. */
class RandomMethod {
  public:
    RandomMethod(std::mt19937_64 &random, int callee, bool may_throw)
        : random_(random), callee_(callee), may_throw_(may_throw), blocks_(1 + below(12)),
          loops_(below(3) != 0), calls_(below(3)) {}

    MadeCode write() {
        for (int block = 0; block < blocks_; block++) {
            code_.place(block);
            write_work();
            write_ending(block);
        }
        code_.place(blocks_).op("iload_1").op("ireturn");
        for (int handler = 1; may_throw_ && handler <= below(4); handler++) {
            int start = below(blocks_);
            code_.catch_all(start, start + 1 + below(blocks_ - start), blocks_ + handler);
            code_.place(blocks_ + handler).op("pop");
            burn_fuel().jump("goto", below(blocks_));
        }
        return code_;
    }

  private:
    int below(int bound) {
        return static_cast<int>(random_() % bound);
    }

    MadeCode &burn_fuel() {
        return code_.op("iinc", {0, -1}).op("iload_0").jump("ifle", blocks_);
    }

    MadeCode &push_bits(int mask) {
        return code_.op("iload_1").op("iconst_3").op("ishr").op("bipush", {mask}).op("iand");
    }

    void write_work() {
        code_.op("iload_1").op("bipush", {37}).op("imul").op("bipush", {below(100)}).op("iadd");
        if (below(4) < calls_)
            code_.op16("invokestatic", callee_);
        code_.op("istore_1").repeat(below(10) ? 1 + below(4) : 200, "nop");
        if (may_throw_ && below(4) == 0) {
            code_.op("iconst_1");
            push_bits(3).op("idiv").op("pop");
        }
    }

    void write_ending(int block) {
        bool goes_back = loops_ && below(3) == 0;
        auto target = [&] {
            return goes_back ? below(blocks_) : block + 1 + below(blocks_ - block);
        };
        if (goes_back)
            burn_fuel();
        int kind = below(12);
        if (kind < 5)
            push_bits(1).jump("ifeq", target());
        else if (kind < 7)
            code_.jump(kind == 5 ? "goto" : "goto_w", target());
        else if (kind < 9)
            push_bits(3).switch_to(kind == 7, target(), {target(), target(), target()});
        else if (kind == 9 && may_throw_)
            code_.op("aconst_null").op("athrow");
        else if (kind == 10)
            code_.op("iload_1").op("ireturn");
    }

    std::mt19937_64 &random_;
    int callee_;
    bool may_throw_;
    int blocks_;
    bool loops_;
    int calls_;
    MadeCode code_;
};

} // namespace

MadeClass random_class(uint64_t seed, int version, int method_count, bool may_throw) {
    std::mt19937_64 random(seed);
    MadeClass made(version);
    made.add("callee", MadeCode().op("iload_0").op("ineg").op("ireturn"), "(I)I");
    made.add("thrower",
             MadeCode()
                 .op("iconst_1")
                 .op("iload_0")
                 .op("bipush", {7})
                 .op("iand")
                 .op("idiv")
                 .op("iload_0")
                 .op("iadd")
                 .op("ireturn"),
             "(I)I");
    int callee = made.method_ref(MadeClass::name, may_throw ? "thrower" : "callee", "(I)I");
    for (int i = 0; i < method_count; i++)
        made.add("m" + std::to_string(i), RandomMethod(random, callee, may_throw).write(), "(II)I",
                 i % 16 ? 2 : 300);
    return made;
}

} // namespace takt::test
