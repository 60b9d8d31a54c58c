#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include <sluice/expression/membership.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

struct key_set::tables {
  struct text_hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return hash_bytes(text, 0); }
  };

  std::unordered_set<std::uint64_t> words;
  std::unordered_set<std::string, text_hash, std::equal_to<>> texts;
};

SLUICE_INLINE key_set::key_set() : tables_(std::make_shared<tables>()) {}

SLUICE_INLINE void key_set::insert(std::uint64_t word) { tables_->words.insert(word); }
SLUICE_INLINE void key_set::insert(std::string_view text) { tables_->texts.emplace(text); }

SLUICE_INLINE bool key_set::contains(std::uint64_t word) const {
  return tables_->words.contains(word);
}
SLUICE_INLINE bool key_set::contains(std::string_view text) const {
  return tables_->texts.contains(text);
}

SLUICE_INLINE std::string key_set::describe() const {
  return format_message("is_in<{} values>", tables_->words.size() + tables_->texts.size());
}

SLUICE_INLINE std::string key_set::get_state() const {
  std::string state;
  for (std::uint64_t const word : tables_->words) state += format_message("{};", word);
  for (std::string const& text : tables_->texts)
    state += format_message("{}:{}", text.size(), text);
  return state;
}

}  // namespace sluice::detail
