#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/support/error.hpp>

// Stages that depend on a row's number. One thread runs the pipeline that they are in, for as long
// as they need rows.
namespace sluice {

namespace detail {

template <class Self>
struct sequential_stage : stage<Self> {
  template <class In>
  static constexpr In output(In in) {
    return in;
  }
  template <class In, class Live>
  using input = Live;
};

struct limit_stage : sequential_stage<limit_stage> {
  [[nodiscard]] auto get_state() const { return std::tie(count); }

  [[nodiscard]] std::string name() const { return format_message("limit {}", count); }

  std::uint64_t count;
};

struct sample_stage : sequential_stage<sample_stage> {
  [[nodiscard]] auto get_state() const { return std::tie(fraction, seed); }

  static std::string name() { return "sample"; }

  double fraction;
  std::uint64_t seed;
};

struct debug_stage : sequential_stage<debug_stage> {
  template <class In, class Live>
  using input = In;
  [[nodiscard]] auto get_state() const { return std::tie(label); }

  static std::string name() { return "debug_print"; }

  std::string label;
  std::FILE* stream;
};

}  // namespace detail

/// Passes on the first `count` rows. Reading then stops, unless another branch needs more.
inline detail::limit_stage limit(std::uint64_t count) { return {{}, count}; }

/// Keeps each row with the chance `fraction`. The same seed and input give the same rows.
detail::sample_stage sample(double fraction, std::uint64_t seed = 0);

/// Prints each row as `name="value"` pairs, and passes it on.
inline detail::debug_stage debug_print(std::string label = {}, std::FILE* stream = stderr) {
  return {{}, std::move(label), stream};
}

}  // namespace sluice
