#pragma once

#include <cstdint>
#include <fcntl.h>
#include <string>
#include <string_view>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>

namespace sluice::detail {

/// A temporary file with no name, so that nothing is left however the process ends.
class spill_file {
 public:
  explicit spill_file(std::string const& directory) : file_(create(directory)) {}

  [[nodiscard]] file_descriptor const& file() const { return file_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void append(std::string_view bytes) {
    file_.write(bytes);
    size_ += bytes.size();
  }

 private:
  [[gnu::noinline]] static file_descriptor create(std::string const& directory) {
    std::string const name = "a spill file in " + directory + " (see --temp)";
    int number = ::open(directory.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    if (number < 0) {  // Some file systems can only forget a name once they have given one.
      std::string path = directory + "/.sluice-XXXXXX";
      number = ::mkostemp(path.data(), O_CLOEXEC);
      if (number < 0) fail_system("create", name);
      ::unlink(path.c_str());
    }
    return {number, name};
  }

  file_descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace sluice::detail
