#include "tests/support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace takt::test {

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "takt-test.XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
        throw std::runtime_error("cannot create " + path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    if (std::getenv("TAKT_TEST_KEEP") == nullptr)
        std::filesystem::remove_all(path_, ignored);
}

const std::string &TempFolder::path() const {
    return path_;
}

std::string TempFolder::operator/(const std::string &name) const {
    return path_ + "/" + name;
}

bool file_exists(const std::string &path) {
    return std::filesystem::exists(path);
}

std::string read_file(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << bytes << std::flush))
        throw std::runtime_error("cannot write " + path);
}

std::vector<std::string> split(const std::string &text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

std::vector<std::string> lines_of(const std::string &text) {
    return split(text, '\n');
}

bool contains(const std::string &text, const std::string &part) {
    return text.find(part) != std::string::npos;
}

} // namespace takt::test
