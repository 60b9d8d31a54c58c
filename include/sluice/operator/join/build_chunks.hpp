#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/exchange/byte_runs.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>

// The serialized rows of a join's build side, partitioned by the high bits of their hash.
namespace sluice::detail {

inline constexpr int build_partition_bits = 8;
inline constexpr std::size_t build_partition_count = std::size_t{1} << build_partition_bits;

/// The key's bytes and then the values' follow it.
struct build_row_header {
  std::uint32_t hash;  ///< The low half.
  /// Its partition, until the keys are numbered. It is then that of its key in the partition.
  std::uint32_t index;
  std::uint32_t key_size;
  std::uint32_t values_size;
};

/// A serialized row.
struct build_row {
  [[nodiscard]] build_row_header get_header() const { return load<build_row_header>(start); }
  [[nodiscard]] std::string_view get_key() const {
    return {start + sizeof(build_row_header), get_header().key_size};
  }
  [[nodiscard]] std::string_view get_values() const {
    return {get_key().end(), get_header().values_size};
  }
  [[nodiscard]] std::string_view get_bytes() const { return {start, get_values().end()}; }
  [[nodiscard]] byte_record to_record() const {
    return {row_of<byte_record::schema>{std::in_place, 0, get_values()}, {}};
  }
  void set_index(std::uint32_t index) const {
    store(start + offsetof(build_row_header, index), index);
  }

  char* start;
};

/// Consecutive rows of one morsel, by partition.
struct build_chunk {
  void for_each_row(std::size_t first_partition, std::size_t end_partition, auto visit) const {
    for (build_row row{bytes + offsets[first_partition]};
         row.start != bytes + offsets[end_partition];) {
      std::size_t const size = row.get_bytes().size();
      visit(row);
      row.start += size;
    }
  }

  std::uint64_t sequence_number;
  char* bytes;
  std::array<std::uint32_t, build_partition_count + 1> offsets;
};

/// One worker's rows.
struct build_chunk_list {
  [[nodiscard]] std::size_t get_bytes() const {
    return storage.size() + chunks.size() * sizeof(build_chunk);
  }

  void move_to(byte_run_writer& runs) {
    for (build_chunk const& each : chunks) {
      each.for_each_row(0, build_partition_count, [&](build_row row) {
        runs.buffer.append_padded(row.get_values());
        runs.append(row.get_key(), each.sequence_number);
      });
    }
    *this = {};
  }

  padded_vector<build_chunk> chunks;
  arena storage;
  std::array<std::size_t, build_partition_count> row_counts{};
  std::size_t row_count = 0;
};

}  // namespace sluice::detail
