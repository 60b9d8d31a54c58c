#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <sluice/exchange/run_store.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/exchange/spilled_run.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/spill_file.hpp>

namespace sluice::detail {

/// Writes a worker's runs to one spill file, and adds them to `store`.
class spill_writer final : public sorted_run_writer {
 public:
  spill_writer(run_store& store, worker_context& context)
      : store_(store),
        context_(context),
        file_(std::make_shared<spill_file>(context.run.options().temp)),
        sampler_(context.run.options().piece_bytes) {}

  void finish_run() override {
    flush();
    store_.add_run(
        {file_, std::exchange(run_offset_, file_->size()), file_->size(), sampler_.take_samples()});
  }

 private:
  void prepare_entry(std::string_view key, entry_header header) override {
    flush_if_full();
    sampler_.add(key, header, *file_, file_->size() + buffer_.size());
  }

  void flush() override {
    file_->append(buffer_.view());
    context_.count_spilled(store_.usage, buffer_.size());
    buffer_.clear();
  }

  run_store& store_;
  worker_context& context_;
  std::shared_ptr<spill_file> file_;
  spilled_run_sampler sampler_;
  std::uint64_t run_offset_ = 0;
};

}  // namespace sluice::detail
