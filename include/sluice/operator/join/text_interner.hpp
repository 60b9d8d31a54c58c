#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/arena.hpp>

namespace sluice::detail {

/// Copies rows' text into an arena, and shares the copies of text that it has seen recently. The
/// few values of a field such as a country then stay in the cache.
class text_interner {
 public:
  template <class... Columns>
  row<Columns...> intern([[maybe_unused]] row<Columns...> const& values) {
    return row<Columns...>{std::in_place, intern_value(value_of<Columns::name>(values))...};
  }

  arena& get_storage() { return storage_; }

 private:
  static constexpr int hash_bits = 12;

  template <class T>
  T intern_value(T const& value) {
    if constexpr (is_text<T>) {
      if (!is_null(value)) return intern_text(plain(value));
    }
    return value;
  }

  /// `text` is padded.
  std::string_view intern_text(std::string_view text);

  arena storage_;
  std::vector<std::string_view> recent_;
};

}  // namespace sluice::detail
