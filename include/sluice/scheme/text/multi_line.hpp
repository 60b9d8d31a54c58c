#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>

// Records of several lines, such as stack traces. Each starts at a line that passes a user's test.
namespace sluice::detail {

template <class Test>
class multi_line_framing final : public line_framing {
 public:
  explicit multi_line_framing(Test is_first_line) : is_first_line_(std::move(is_first_line)) {}

  [[nodiscard]] std::unique_ptr<line_framing> copy() const override {
    return make_as<line_framing, multi_line_framing>(is_first_line_);
  }

  [[nodiscard]] bool spans_lines() const override { return true; }

  std::size_t get_whole_records_size(std::string_view text) override {
    for (std::size_t end = get_whole_lines_size(text); end > 0;) {
      std::string_view const lines = text.substr(0, end - 1);
      end = get_whole_lines_size(lines);
      if (end > 0 && is_first_line_(without_trailing_returns(lines.substr(end)))) return end;
    }
    return 0;
  }

 private:
  Test is_first_line_;
};

/// With LF for each line end, as a clean file has.
std::string_view with_line_feeds(std::string_view text, arena& storage);

/// Calls `consume(start, text)` for each record of the morsel. Lines before a file's first start
/// are a record too.
template <class Test, class Take>
void for_each_multi_line(record_loop& records, Test& is_first_line, Take consume) {
  worker_context& context = records.context();
  std::string_view held;
  auto const release = [&] {
    if (held.data() == nullptr) return;
    records.with_record_context(held, [&] {
      records.scanning().check_length(held.size() + 1);
      consume(held.data(), with_line_feeds(held, records.scratch()));
    });
  };
  records.for_each([&](record const& current) {
    std::string_view const line = current.line();
    // More than a line end lies between them where an invalid line has been trapped.
    if (held.data() == nullptr || std::count(held.data() + held.size(), line.data(), '\n') > 1 ||
        is_first_line(line)) {
      release();
      held = line;
    } else {
      held = {held.data(), line.data() + line.size()};
      --context.counts.records_read;
    }
  });
  try {
    release();
  } catch (...) {
    records.morsel().rethrow_at(held.data());
  }
}

}  // namespace sluice::detail
