#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/scheme/csv/first_header.hpp>
#include <sluice/scheme/text/text_file.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/tap/compression/coding.hpp>

namespace sluice::detail {

/// One reader of a stream whose first reader keeps what it reads, for the second.
class rewindable_source final : public byte_source {
 public:
  struct shared_stream {
    std::unique_ptr<byte_source> source;
    std::string recorded{};
  };

  rewindable_source(std::shared_ptr<shared_stream> stream, bool records)
      : stream_(std::move(stream)), records_(records) {}

  std::size_t read(char* to, std::size_t max_count) override {
    if (!records_ && offset_ < stream_->recorded.size()) {
      std::size_t const count = stream_->recorded.copy(to, max_count, offset_);
      offset_ += count;
      return count;
    }
    std::size_t const count = stream_->source->read(to, max_count);
    if (records_) stream_->recorded.append(to, count);
    return count;
  }

 private:
  std::shared_ptr<shared_stream> stream_;
  bool records_;
  std::size_t offset_ = 0;
};

SLUICE_INLINE std::vector<source_column> read_first_header(
    std::vector<input>& inputs, std::string const& encoding, table_framing const& framing,
    std::span<std::string_view const> declared, run_options options) {
  options.on_progress = {};
  run_context run(options);  // Its counts are discarded, since the scan reads the header again.
  interruptible_waits const waits(options.stop);
  std::vector<source_column> header;
  for (auto each = inputs.begin(); each != inputs.end() && header.empty(); ++each) {
    input probed = *each;
    if (each->is_once_only) {
      auto const stream = std::make_shared<rewindable_source::shared_stream>(each->open());
      probed.open = [stream] { return make_as<byte_source, rewindable_source>(stream, true); };
      each->open = [stream] { return make_as<byte_source, rewindable_source>(stream, false); };
    }
    probed = decoded(std::move(probed), encoding, &run.meter());
    text_file file(probed, 0, framing, run);
    file.open(scanner(options.record_limit, encoding));
    auto const& bound = static_cast<table_framing const&>(file.framing()).get_layout();
    for (std::string const& name : bound.names) header.push_back({name, {}});
    for (std::size_t i = 0; !header.empty() && i < declared.size(); ++i)
      header[bound.column_indices[i]].field = declared[i];
  }
  return header;
}

}  // namespace sluice::detail
