#pragma once

#include <sluice/support/error.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string describe_fields(erased_row fields, bool is_brief) {
  std::string description;
  text_buffer text;
  for (erased_field const& each : fields) {
    if (each.print == nullptr) continue;
    text.clear();
    if (each.value != nullptr) each.print(each.value, text);
    description += format_message(
        "{}{}={}", description.empty() ? "" : " ", each.name,
        each.value == nullptr ? "null" : excerpt(text.view(), is_brief ? 120 : SIZE_MAX));
  }
  return description;
}

SLUICE_INLINE void print_other_values(void const* packed, text_buffer& output) {
  for (std::string_view rest = *static_cast<std::string_view const*>(packed); !rest.empty();) {
    output.append(take_other_value(rest).value_or(""));
    if (!rest.empty()) output.push_back(',');
  }
}

}  // namespace sluice::detail
