#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <sys/wait.h>
#include <vector>

#define CATCH_CONFIG_ENABLE_ALL_STRINGMAKERS
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>

#include "memory_taps.hpp"

namespace testing {

namespace fs = std::filesystem;
using std::int64_t;

using namespace std::literals;

/// Code runs several times slower under a sanitizer, so the longest tests then take fewer cases.
inline constexpr bool is_sanitized =
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    true;
#else
    false;
#endif

inline std::string read_file(fs::path const& path) {
  std::ifstream const file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return (std::ostringstream() << file.rdbuf()).str();
}

/// A directory that lasts as long as a test.
class temporary_directory {
 public:
  temporary_directory() : root_(fs::temp_directory_path() / "sluice-test-XXXXXX") {
    if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  }
  temporary_directory(temporary_directory const&) = delete;
  temporary_directory& operator=(temporary_directory const&) = delete;
  ~temporary_directory() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  std::string operator/(std::string const& name) const { return root_ + "/" + name; }

  /// Returns the file's path.
  std::string write(std::string const& name, std::string_view text) const {  // NOLINT(*-nodiscard)
    fs::create_directories(fs::path(*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary) << text;
    return *this / name;
  }
  [[nodiscard]] std::string read(std::string const& name) const { return read_file(*this / name); }

  /// Every file under the directory, hidden ones too.
  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (auto const& entry : fs::recursive_directory_iterator(root_)) {
      if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(root_));
    }
    std::sort(names.begin(), names.end());
    return names;
  }

 private:
  std::string root_;
};

/// What a flow that lacks only its sink writes.
std::string get_output(auto const& pipe, sluice::run_options const& options = {}) {
  std::string text;
  run(pipe | sluice::sink(string_tap{&text}), options);
  return text;
}

/// Like `get_output`, and fails the test unless the flow spills.
std::string get_spilled_output(auto const& pipe, sluice::run_options const& options) {
  std::string text;
  CHECK(run(pipe | sluice::sink(string_tap{&text}), options).bytes_spilled > 0);
  return text;
}

inline constexpr std::string_view no_difference = "no difference";

/// Describes the first line that differs, so that a failed comparison of long texts is readable.
inline std::string find_difference(std::string_view actual, std::string_view expected) {
  if (actual == expected) return std::string(no_difference);
  std::string_view const common(actual.begin(), std::ranges::mismatch(actual, expected).in1);
  std::size_t const line_offset = common.rfind('\n') + 1;
  auto const get_line = [&](std::string_view text) {
    return sluice::detail::excerpt(
        text.substr(line_offset, text.find('\n', line_offset) - line_offset), 400);
  };
  return fmt::format("line {} is {}, but expected {} ({} and {} bytes in all)",
                     std::ranges::count(common, '\n') + 1, get_line(actual), get_line(expected),
                     actual.size(), expected.size());
}

/// What a pipe writes, given these lines.
std::string run_through(auto const& pipe, std::string text,
                        sluice::run_options const& options = {}) {
  return get_output(sluice::source(text_tap{std::move(text)}) | pipe, options);
}

/// The message of the `sluice::error` that `action` throws.
std::string get_error(auto action) {
  try {
    action();
  } catch (sluice::error const& failure) {
    return failure.what();
  }
  return "no error";
}

/// The output of `flow(tap)` or its error, which must be the same however the text is split and
/// read.
std::string get_outcome_at_every_boundary(auto const& flow, std::string const& text) {
  auto const outcome = [&](bool is_stream, sluice::run_options const& options) -> std::string {
    try {
      return get_output(flow(text_tap{text, is_stream}), options);
    } catch (sluice::error const& failure) {
      return failure.what();
    }
  };
  std::string whole = outcome(false, {});
  for (std::size_t bytes = 1; bytes <= text.size(); ++bytes) {
    for (bool const is_stream : {false, true}) {
      auto const actual = outcome(
          is_stream, {.threads = 1 + static_cast<unsigned>(bytes % 3), .piece_bytes = bytes});
      if (actual != whole)
        FAIL("in morsels of " << bytes << " bytes:\n"
                              << text << "\ngives:\n"
                              << actual << "\nand not:\n"
                              << whole);
    }
  }
  return whole;
}

/// A directory of other people's test files. Without them, the test reports itself skipped.
inline optional<fs::path> find_external_data(char const* directory) {
  char const* const root = std::getenv("SLUICE_EXTERNAL_DATA");
  if (root != nullptr) return fs::path(root) / directory;
  WARN("skipped: SLUICE_EXTERNAL_DATA is not set");
  return std::nullopt;
}

inline auto contains(std::string const& substring) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(substring);
#else
  return Catch::Matchers::Contains(substring);
#endif
}

/// A seeded source of random values.
class random_generator {
 public:
  explicit random_generator(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  int64_t between(int64_t min_value, int64_t max_value) {
    return min_value +
           static_cast<int64_t>(below(static_cast<std::size_t>(max_value - min_value + 1)));
  }

  /// Up to `max_count` of the parts, joined.
  std::string text(std::vector<std::string> const& parts, std::size_t max_count) {
    std::string joined;
    for (std::size_t count = below(max_count + 1); count > 0; --count)
      joined += parts[below(parts.size())];
    return joined;
  }

 private:
  std::mt19937_64 engine_;
};

/// Text with a copy that may be read past its end. `padding_byte` exposes a reader that does so
/// wrongly.
class padded {
 public:
  explicit padded(std::string const& text, char padding_byte = '7')
      : bytes_(text + std::string(sluice::detail::padding, padding_byte)) {}
  operator std::string_view() const {
    return {bytes_.data(), bytes_.size() - sluice::detail::padding};
  }

 private:
  std::string bytes_;
};

struct shell_result {
  int status;
  std::string out;
  std::string err;
};

/// Runs a shell command in a directory, with the example programs on the path.
inline shell_result run_shell(temporary_directory const& directory, std::string const& command) {
  temporary_directory const streams;
  std::string const whole = "cd '" + directory / "" +
                            "' && PATH='" SLUICE_BINARY_DIR "/examples:" SLUICE_BINARY_DIR
                            "/tools':$PATH && (" +
                            command + ") >" + streams / "out" + " 2>" + streams / "err";
  int const status =
      std::system(whole.c_str());  // NOLINT(cert-env33-c, bugprone-command-processor)
  return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
}

}  // namespace testing

/// A row in a failed assertion prints its fields.
template <class... Columns>
struct Catch::StringMaker<sluice::row<Columns...>> {
  static std::string convert(sluice::row<Columns...> const& values) {
    return sluice::detail::describe_row(values, true);
  }
};
