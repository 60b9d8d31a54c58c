#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/exchange/varint.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// Writes an entry whose value is the padded bytes of aggregators' contexts.
inline void write_context_entry(std::string_view key, std::string_view contexts,
                                text_buffer& scratch, sorted_run_writer& writer) {
  char* const encoded = scratch.prepare(get_max_varint_bytes(contexts.size()));
  std::string_view const value(encoded, encode_varints(contexts, encoded));
  writer.begin_entry(key, 0, value.size());
  writer.get_buffer().append_padded(value);
}

/// A sorted run whose values are aggregators' contexts. Only its index is in key order: each range
/// gathers its own entries, which takes less time than permuting them all.
template <class Key, class Contexts>
struct context_run final : memory_run {
  using entry = keyed<Key, Contexts>;

  [[nodiscard]] std::string_view get_key(std::size_t index) const override {
    return entries[order[index]].key.bytes();
  }
  [[nodiscard]] std::size_t get_weight_before(std::size_t index) const override { return index; }

  /// Moves the entries from `begin` up to `end` in key order to `buffer`, and returns them there.
  std::span<entry> take_entries(std::size_t begin, std::size_t end, padded_vector<entry>& buffer) {
    constexpr std::size_t lookahead = 16;
    buffer.clear();
    for (std::size_t index = begin; index < end; ++index) {
      if (index + lookahead < end) prefetch(&entries[order[index + lookahead]]);
      buffer.push_back(std::move(entries[order[index]]));
    }
    return {buffer.data(), buffer.size()};
  }

  static Contexts load_value([[maybe_unused]] spilled_entry spilled) {
    if constexpr (std::is_trivially_copyable_v<Contexts>) {
      std::array<char, get_max_varint_bytes(sizeof(Contexts))> encoded;  // NOLINT(*-member-init)
      std::array<char, sizeof(Contexts) + 7> decoded;                    // NOLINT(*-member-init)
      bool const is_external = sizeof encoded > 1024 && spilled.header().is_external();
      if (is_external) spilled.copy_value(encoded.data());
      decode_varints(is_external ? encoded.data() : spilled.value(), decoded.data(),
                     sizeof(Contexts));
      return std::bit_cast<Contexts>(load<std::array<char, sizeof(Contexts)>>(decoded.data()));
    } else {
      fail("contexts of this type are never spilled");
    }
  }

  padded_vector<entry> entries;
  padded_vector<std::uint32_t> order;
  arena key_text;
  arena argument_text;
};

}  // namespace sluice::detail
