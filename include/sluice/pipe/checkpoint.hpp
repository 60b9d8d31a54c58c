#pragma once

#include <string>
#include <tuple>
#include <utility>

#include <sluice/pipe/pipeline.hpp>

namespace sluice {

namespace detail {

struct checkpoint_stage : stage<checkpoint_stage> {
  template <class In>
  static constexpr In output(In in) {
    return in;
  }

  [[nodiscard]] auto get_state() const { return std::tie(version); }

  [[nodiscard]] std::string name() const { return "checkpoint " + path; }

  std::string path;
  std::string version;
};

}  // namespace detail

/// Saves the rows that reach it in a local file. A later run skips all that leads here, if the
/// program, its arguments, the source files, the stages' settings and `version` are the same. If
/// one of those stages has state of the user's own, such as a lambda's captures, it needs a
/// `version`.
inline detail::checkpoint_stage checkpoint(std::string path, std::string version = {}) {
  return {{}, std::move(path), std::move(version)};
}

}  // namespace sluice
