#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/spark/messages.hpp>

namespace sluice::detail {

/// Splits a worker's runs into blocks of about 1 MiB, for Spark's shuffle.
class shuffle_writer final : public sorted_run_writer {
 public:
  /// The task that the worker belongs to. Any thread may call it.
  class destination {
   public:
    virtual std::uint64_t allocate_run_id() = 0;
    virtual void send_block(block_label const& label, std::string_view bytes) = 0;

   protected:
    ~destination() = default;
  };

  /// `label` has the exchange and the task.
  shuffle_writer(destination& target, block_label const& label) : target_(target), label_(label) {}

  void finish_run() override {
    flush();
    label_.index = 0;
  }

 private:
  static constexpr std::size_t block_bytes = 1 << 20;

  [[nodiscard]] bool is_in_large_entry() const {
    return label_.content != std::to_underlying(block_content::whole_entries);
  }

  void prepare_entry(std::string_view key, entry_header header) override {
    bool const is_large = header.value_bytes > block_bytes;
    if (is_large || is_in_large_entry() || buffer_.size() > block_bytes) flush();
    label_.content =
        std::to_underlying(is_large ? block_content::start_of_entry : block_content::whole_entries);
    if (is_large) label_.key = large_key_ = key;
    max_buffered_bytes_ = is_large ? block_bytes : SIZE_MAX;
  }

  void flush() override {
    if (buffer_.size() == 0) return;
    if (label_.index == 0) label_.run = target_.allocate_run_id();
    target_.send_block(label_, buffer_.view());
    buffer_.clear();
    ++label_.index;
    if (is_in_large_entry()) label_.content = std::to_underlying(block_content::rest_of_entry);
  }

  destination& target_;
  block_label label_;
  std::string large_key_;
};

}  // namespace sluice::detail
