#pragma once

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstddef>
#include <cstdint>
#include <cwchar>
#include <cwctype>
#include <string_view>

#include <sluice/expression/text.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

SLUICE_INLINE std::size_t count_code_points(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation_byte));
}

SLUICE_INLINE std::string_view slice_code_points(std::string_view text, std::int64_t offset,
                                                 std::uint64_t count) {
  if (offset < 0)
    offset = std::max<std::int64_t>(offset + static_cast<std::int64_t>(count_code_points(text)), 0);
  text.remove_prefix(skip_code_points(text, static_cast<std::uint64_t>(offset)));
  return text.substr(0, skip_code_points(text, count));
}

SLUICE_INLINE std::string_view change_unicode_case(std::string_view text, bool is_upper,
                                                   arena& storage) {
  static ::locale_t const unicode =
      ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);  // NOLINT(misc-misplaced-const)
  if (unicode == nullptr)
    fail<final_error>("to_lower and to_upper need the system's locale C.UTF-8");
  // No mapping doubles the size of a character.
  char* const output = storage.allocate(2 * text.size());
  char* end = output;
  ::locale_t const earlier = ::uselocale(unicode);  // NOLINT(misc-misplaced-const)
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    std::size_t size = std::mbrtowc(&letter, text.data(), text.size(), &state);
    if (size == 0 || size > text.size()) {  // A NUL or an invalid byte, from the application.
      size = 1;
      *end++ = text[0];
    } else {
      auto const code_point = std::bit_cast<std::wint_t>(letter);
      end += std::wcrtomb(
          end,
          static_cast<wchar_t>(is_upper ? std::towupper(code_point) : std::towlower(code_point)),
          &state);
    }
    text.remove_prefix(size);
  }
  ::uselocale(earlier);
  return {output, end};
}

}  // namespace sluice::detail
