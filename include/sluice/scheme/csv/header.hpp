#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/hash.hpp>

namespace sluice::detail {

inline bool is_quoted(std::string_view raw_field, syntax const& rules) {
  return raw_field.size() >= 2 && raw_field.front() == rules.quote &&
         raw_field.back() == rules.quote;
}

/// The name in a header's field: without a byte-order mark, quotes, or spaces around it.
std::string parse_column_name(std::string_view raw_field, syntax const& rules);

/// The names in a header of one or more `rows`: each column's parts, joined by spaces. Where that
/// repeats a name, an empty part is the nearest one on its left, as under merged cells.
std::vector<std::string> join_header_rows(std::span<std::vector<std::string> const> rows);

/// Knows a file's header when it comes again, as it does where exports are joined. A sink that must
/// write a row of the same names quotes its first field alone, which marks it as data.
class header_matcher {
 public:
  enum class match : std::uint8_t { none, same, reordered };

  header_matcher() = default;
  header_matcher(std::span<std::string_view const> raw_fields, syntax const& rules);

  [[nodiscard]] std::vector<std::string> const& names() const { return names_; }
  [[nodiscard]] bool starts_quoted() const { return starts_quoted_; }

  /// A quicker test of a record of several fields, whose padded text is at `start`.
  [[nodiscard, gnu::always_inline]] bool may_start_record(char const* start) const {
    return prefixes_[hash_prefix(start)];
  }

  /// A quick test of a record's first field, which is padded. It is seldom true for data.
  [[nodiscard, gnu::always_inline]] bool may_start(std::string_view raw_field) const {
    return starts_[fingerprint(raw_field)];
  }

  [[nodiscard]] match compare(std::span<std::string_view const> raw_fields,
                              syntax const& rules) const;

 private:
  static constexpr int bits = 14;
  static constexpr int prefix_bits = 12;

  /// Of the length and the first eight bytes, whatever their case.
  [[gnu::always_inline]] static std::size_t fingerprint(std::string_view raw_field) {
    std::uint64_t const start = (load(raw_field.data()) | repeated(0x20)) &
                                load(get_prefix_mask(std::min<std::size_t>(raw_field.size(), 8)));
    return (start + raw_field.size()) * golden_ratio >> (64 - bits);
  }

  /// Of the first bytes, which no spelling of a name and its separator is shorter than.
  [[nodiscard, gnu::always_inline]] std::size_t hash_prefix(char const* start) const {
    return ((load<std::uint32_t>(start) | 0x20202020) & prefix_mask_) * golden_ratio >>
           (64 - prefix_bits);
  }

  std::vector<std::string> names_;
  std::uint32_t prefix_mask_ = UINT32_MAX;
  std::array<bool, 1 << prefix_bits> prefixes_{};
  std::bitset<1 << bits> starts_;
  bool starts_quoted_ = false;
};

}  // namespace sluice::detail
