#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include <sluice/operator/join/build_partitions.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// One worker's rows of a join's build side. Once they do not fit, they all go to the sorted runs
/// of its store.
class build_writer {
 public:
  build_writer(build_partitions& target, worker_context& context)
      : target_(target),
        context_(context),
        reservation_(context.run.memory(), target.store.usage, 2) {
    if (target.store.get_writer_factory()) start_runs();
  }

  /// `key` is padded. The row's values are then appended to the result.
  text_buffer& begin_row(std::uint64_t hash, std::string_view key) {
    row_offset_ = pending_.size();
    write_value(build_row_header{static_cast<std::uint32_t>(hash),
                                 static_cast<std::uint32_t>(hash >> (64 - build_partition_bits)),
                                 static_cast<std::uint32_t>(key.size()), 0},
                pending_);
    pending_.append_padded(key);
    return pending_;
  }

  void end_row() {
    build_row const row{const_cast<char*>(pending_.view().data()) + row_offset_};
    std::size_t const size = pending_.size() - row_offset_;
    auto const partition = load<std::uint32_t>(row.start + offsetof(build_row_header, index));
    auto const key_size = load<std::uint32_t>(row.start + offsetof(build_row_header, key_size));
    store(row.start + offsetof(build_row_header, values_size),
          static_cast<std::uint32_t>(size - sizeof(build_row_header) - key_size));
    pending_sizes_[partition] += static_cast<std::uint32_t>(size);
    ++rows_.row_counts[partition];
    ++rows_.row_count;
    if (pending_.size() > context_.run.options().piece_bytes / 4) end_chunk();
  }

  void end_chunk() {
    if (pending_.size() == 0) return;
    if (pending_.size() > UINT32_MAX)
      fail("a row on the right side of a hash_join has more than 4 GiB");
    scatter_pending();
    context_.run.throw_if_cancelled();
    if (!runs_ && !reservation_.try_reserve(rows_.get_bytes())) start_runs();
    if (runs_) rows_.move_to(*runs_);
  }

  void finish() {
    reservation_.record_usage(0);
    if (!runs_ && target_.try_add(context_.run.memory(), rows_)) return;
    if (!runs_) start_runs();
    rows_.move_to(*runs_);
    runs_->end_morsel();
    runs_->finish();
  }

 private:
  void start_runs() {
    runs_ = std::make_unique<byte_run_writer>(target_.store, target_.key_kind, context_);
    reservation_.release();
  }

  void scatter_pending() {
    build_chunk added{
        context_.morsel.get_sequence_number(), rows_.storage.allocate(pending_.size()), {}};
    for (std::size_t partition = 0; partition < build_partition_count; ++partition) {
      added.offsets[partition + 1] = added.offsets[partition] + pending_sizes_[partition];
      pending_sizes_[partition] = added.offsets[partition];
    }
    for (build_row row{const_cast<char*>(pending_.view().data())};
         row.start != pending_.view().end();) {
      std::string_view const bytes = row.get_bytes();
      std::uint32_t& offset = pending_sizes_[row.get_header().index];
      std::memcpy(added.bytes + offset, bytes.data(), bytes.size());
      offset += static_cast<std::uint32_t>(bytes.size());
      row.start += bytes.size();
    }
    rows_.chunks.push_back(added);
    pending_sizes_ = {};
    pending_.clear();
  }

  build_partitions& target_;
  worker_context& context_;
  memory_reservation reservation_;
  text_buffer pending_;
  std::size_t row_offset_ = 0;
  std::array<std::uint32_t, build_partition_count> pending_sizes_{};
  build_chunk_list rows_;
  std::unique_ptr<byte_run_writer> runs_;
};

}  // namespace sluice::detail
