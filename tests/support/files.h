/* Temporary folders, whole files and their lines. Failures throw, which fails the test. */
#ifndef TAKT_TESTS_SUPPORT_FILES_H
#define TAKT_TESTS_SUPPORT_FILES_H

#include <string>
#include <vector>

namespace takt::test {

/* A new folder that is removed with all that it holds, unless TAKT_TEST_KEEP is set. */
class TempFolder {
  public:
    TempFolder();
    TempFolder(const TempFolder &) = delete;
    TempFolder &operator=(const TempFolder &) = delete;
    ~TempFolder();

    const std::string &path() const;
    std::string operator/(const std::string &name) const;

  private:
    std::string path_;
};

bool file_exists(const std::string &path);
std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);

/* A separator at the very end adds no empty part. */
std::vector<std::string> split(const std::string &text, char separator);
std::vector<std::string> lines_of(const std::string &text);
bool contains(const std::string &text, const std::string &part);

} // namespace takt::test
#endif
