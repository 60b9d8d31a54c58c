#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <vector>

#include <sluice/support/fmt.hpp>

namespace benchmarks {

/// A file, and a seeded source of random values for it.
class dataset_writer {
 public:
  dataset_writer(std::string const& path, std::uint64_t seed) : file_(path), random_(seed) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(most - least + 1)));
  }
  template <class Range>
  auto const& one_of(Range const& choices) {
    return choices[below(std::size(choices))];
  }

  /// Distinct words of lower-case letters.
  std::vector<std::string> words(std::size_t count, std::int64_t shortest, std::int64_t longest) {
    std::unordered_set<std::string> seen;
    std::vector<std::string> all;
    while (all.size() < count) {
      std::string word(static_cast<std::size_t>(between(shortest, longest)), ' ');
      for (char& letter : word) letter = static_cast<char>(between('a', 'z'));
      if (seen.insert(word).second) all.push_back(word);
    }
    return all;
  }

  /// Braces draw their values in order, which the arguments of a call would not.
  template <class... Values>
  void write(std::string_view format, std::tuple<Values...> const& values) {
    std::apply(
        [&](auto const&... each) {
          fmt::format_to(std::back_inserter(text_), fmt::runtime(format), each...);
        },
        values);
    if (text_.size() > (1U << 20)) flush();
  }

  void flush() {
    file_.write(text_.data(), static_cast<std::streamsize>(text_.size())).flush();
    text_.clear();
  }

 private:
  std::ofstream file_;
  std::mt19937_64 random_;
  fmt::memory_buffer text_;
};

}  // namespace benchmarks
