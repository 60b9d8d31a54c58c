#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <sluice/operator/join/text_interner.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string_view text_interner::intern_text(std::string_view text) {
  std::size_t const word_size = std::min<std::size_t>(text.size(), 8);
  std::uint64_t const both_ends =
      (load(text.data()) * 31 + load(text.data() + text.size() - word_size)) &
      load(get_prefix_mask(word_size));
  recent_.resize(std::size_t{1} << hash_bits);
  std::string_view& cached = recent_[(both_ends + text.size()) * golden_ratio >> (64 - hash_bits)];
  if (cached.data() == nullptr || cached != text) cached = storage_.copy(text);
  return cached;
}

}  // namespace sluice::detail
