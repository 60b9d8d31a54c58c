#pragma once

#include <cstddef>
#include <string>

#include <sluice/scheme/json/json_fields.hpp>

namespace testing {

/// A reader of some paths of each kind. A new one has no templates, so simdjson parses its first
/// record.
inline sluice::detail::json_fields make_json_fields() {
  return sluice::detail::json_fields({{.path = "a"},
                                      {.path = "b", .is_text = true},
                                      {.path = "c", .is_text = true, .is_raw = true},
                                      {.path = "d.a", .is_text = true},
                                      {.path = "e.0"}});
}

/// The values that `fields` finds in `record`, or its error.
inline std::string describe_json_outcome(sluice::detail::json_fields& fields,
                                         std::string const& record) {
  using presence = sluice::detail::json_field::presence;
  std::string const padded = record + std::string(sluice::detail::padding, '"');
  sluice::row_error error_slot;
  if (!fields.read({padded.data(), record.size()}, error_slot))
    return "error: " + error_slot.get_reason();
  std::string outcome;
  for (std::size_t index = 0; index < 5; ++index) {
    auto const& each = fields[index];
    outcome += each.state == presence::nothing ? "missing"
               : each.state == presence::null
                   ? "null"
                   : (each.is_number ? "number " : "text ") + std::string(each.text);
    outcome += '|';
  }
  return outcome;
}

}  // namespace testing
