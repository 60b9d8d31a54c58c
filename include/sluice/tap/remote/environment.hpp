#pragma once

#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>

namespace sluice::detail {

/// The value of an environment variable. An empty one counts as unset.
inline std::optional<std::string> find_environment_variable(char const* name) {
  char const* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

/// The duration in the environment variable `name`, which must be at least `min_seconds`.
inline std::chrono::seconds read_seconds(char const* name, long default_seconds, long min_seconds) {
  auto const text = find_environment_variable(name);
  if (!text) return std::chrono::seconds(default_seconds);
  if (text->size() > 6 || !all_digits(*text) || std::stol(*text) < min_seconds)
    fail("{} must be a number of seconds in [{}, 999999], but is {}", name, min_seconds,
         excerpt(*text));
  return std::chrono::seconds(std::stol(*text));
}

/// How long a transfer may make no progress.
inline std::chrono::seconds read_remote_timeout() {
  return read_seconds("SLUICE_REMOTE_TIMEOUT", 60, 1);
}

}  // namespace sluice::detail
