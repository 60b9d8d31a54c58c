#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/exchange/spilled_run.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/spark/messages.hpp>
#include <sluice/support/spill_file.hpp>

namespace sluice::detail {

/// The shuffle blocks that a task receives for one exchange, reassembled into spilled runs.
class received_runs {
 public:
  explicit received_runs(run_options const& options)
      : temp_directory_(options.temp), sampler_(options.piece_bytes) {}

  void add(block_label const& label, std::string_view bytes) {
    if (!file_) file_ = std::make_shared<spill_file>(temp_directory_);
    std::uint64_t const offset = file_->size();
    blocks_[{label.task, label.run, label.index}] = {offset, bytes.size()};
    file_->append(bytes);
    statistics_.text_bytes += bytes.size();
    label.for_each_entry(bytes, [&](spilled_entry entry) {
      sampler_.add(entry.key(), entry.header(), *file_,
                   offset + static_cast<std::uint64_t>(entry.start() - bytes.data()));
      statistics_.row_count += entry.header().row_count;
      ++statistics_.key_count;
    });
  }

  void move_to(run_store& store) {
    for (auto first = blocks_.cbegin(); first != blocks_.end();) {
      auto const last = blocks_.upper_bound({first->first[0], first->first[1], UINT64_MAX});
      auto const [offset, size] = join_blocks(std::exchange(first, last), last);
      store.add_run({file_, offset, offset + size, sampler_.take_samples()});
    }
    store.add_statistics(std::exchange(statistics_, {}));
    blocks_.clear();
    file_.reset();
  }

 private:
  struct byte_range {
    std::uint64_t offset;
    std::uint64_t size;
  };
  /// By task, run and index.
  using block_map = std::map<std::array<std::uint64_t, 3>, byte_range>;

  /// A run's blocks usually arrive in order, with no other between them. If not, they are copied.
  byte_range join_blocks(block_map::const_iterator first, block_map::const_iterator last) {
    byte_range joined{first->second.offset, 0};
    bool is_contiguous = true;
    for (auto block = first; block != last; ++block) {
      is_contiguous = is_contiguous && block->second.offset == joined.offset + joined.size;
      joined.size += block->second.size;
    }
    if (is_contiguous) return joined;
    joined.offset = file_->size();
    for (std::string bytes; first != last; ++first) {
      bytes.resize(first->second.size);
      file_->file().read_at(first->second.offset, bytes.data(), bytes.size());
      file_->append(bytes);
    }
    return joined;
  }

  std::string temp_directory_;
  std::shared_ptr<spill_file> file_;
  spilled_run_sampler sampler_;
  run_statistics statistics_;
  block_map blocks_;
};

}  // namespace sluice::detail
