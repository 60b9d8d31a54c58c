#pragma once

#include <cstdint>
#include <string_view>

namespace sluice::detail {

/// A requested path, and its value in the current record.
struct json_field {
  enum class presence : std::uint8_t { nothing, null, value };

  std::string_view path;
  bool is_text = false;
  bool is_raw = false;           ///< Its text is its JSON, even for a string.
  bool has_descendants = false;  ///< Whether another path leads through this one.
  bool is_number = false;
  presence state = presence::nothing;
  /// Padded. A string is unescaped, and anything else is as it is written.
  std::string_view text{};
  /// Where the value starts in the record.
  char const* token = nullptr;
};

}  // namespace sluice::detail
