#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/execution/run_report.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/json/json_syntax.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/utf8.hpp>

// A JSON file has a record on each line or, if it starts with `[`, in each element of that array.
namespace sluice::detail {

class json_framing final : public line_framing {
 public:
  [[nodiscard]] std::unique_ptr<line_framing> copy() const override {
    return make_as<line_framing, json_framing>(*this);
  }

  [[nodiscard]] bool is_array() const { return is_array_; }
  [[nodiscard]] bool can_split() const override { return !is_array_; }
  [[nodiscard]] bool has_head() const override { return true; }

  std::optional<file_head> read_head(text_morsel const& top, bool is_all,
                                     scanner const& model) override {
    std::string_view const rest = without_leading_json_space(top.text);
    if (rest.empty() && !is_all && top.text.size() < model.record_limit()) return std::nullopt;
    is_array_ = rest.starts_with('[');
    return file_head{is_array_ ? top.text.size() - rest.size() + 1 : 0};
  }

  /// A morsel of an array ends after a comma, or after the `[` of the next array.
  std::size_t get_whole_records_size(std::string_view text) override {
    if (!is_array_) return get_whole_lines_size(text);
    std::size_t size = 0;
    for (std::size_t end = 0; (end += find_json_delimiter<true>(text.substr(end))) < text.size();
         ++end) {
      if (text[end] != ',') end = text.find('[', end);
      if (end == std::string_view::npos) break;
      size = end + 1;
    }
    return size;
  }

 private:
  bool is_array_ = false;
};

/// Reads the elements in a morsel of an array file. Several arrays may follow one another, as they
/// do where files have been joined.
class json_element_reader {
 public:
  explicit json_element_reader(record_loop& records)
      : records_(records), context_(records.context()), rest_(records.morsel().text) {
    context_.morsel_text = rest_;
  }

  /// Calls `consume(text)` for each, and handles its row error.
  void for_each(auto consume) {
    try {
      while (read_next()) {
        ++context_.counts.records_read;
        records_.with_record_context(element_, [&] {
          if (check_element()) consume(element_);
        });
      }
    } catch (...) {
      records_.morsel().rethrow_at(element_.data());
    }
  }

 private:
  /// Sets `element_`, unless the morsel has ended.
  bool read_next() {
    context_.poll_cancellation();
    for (;;) {
      element_ = rest_ = without_leading_json_space(rest_);
      if (is_closed_) {
        if (rest_.empty()) return false;
        if (!consume(rest_, "["))
          fail_file(
              "there is text after the JSON array. If each line is a record, none may start with "
              "[");
        is_closed_ = false;
        continue;
      }
      if (rest_.empty() && !ends_file()) return false;
      std::size_t const size = find_json_delimiter<true>(rest_);
      if (size > records_.scanning().record_limit())
        fail_file(format_message(
            "an element of the JSON array is longer than the limit of {} bytes, or has a quote or "
            "a bracket that is never closed. run_options::record_limit raises the limit",
            records_.scanning().record_limit()));
      if (size == rest_.size() || rest_[size] == '}')
        fail_file(
            "the JSON array is not closed. The file is truncated, or this element's quotes or "
            "brackets do not match");
      element_ = without_trailing_json_space(rest_.substr(0, size));
      is_closed_ = rest_[size] == ']';
      rest_.remove_prefix(size + 1);
      if (!element_.empty() || !is_closed_) return true;
    }
  }

  /// On a cluster, the first task reads the whole file.
  [[nodiscard]] bool ends_file() const {
    auto const& split = records_.morsel().origin->split;
    return context_.morsel.is_last && (!split || split->begin == 0);
  }

  bool check_element() {
    if (find_bad_utf8{element_}.run<inline_bytes>() == std::string_view::npos) return true;
    context_.error_slot.set_reason(
        "the text is not UTF-8. Name the file's encoding with .encoding");
    return false;
  }

  /// As a row error, it comes after the rows that operators have buffered.
  void fail_file(std::string reason) {
    records_.with_record_context(element_.substr(0, 0),
                                 [&] { context_.error_slot.set_fatal_reason(std::move(reason)); });
  }

  record_loop& records_;
  worker_context& context_;
  std::string_view rest_;
  std::string_view element_ = rest_;
  bool is_closed_ = false;
};

/// Calls `consume_record(text)` for each record in the morsel of `records`, and handles its row
/// error.
[[gnu::always_inline]] inline void for_each_json_record(record_loop& records,
                                                        json_framing const& file_framing,
                                                        auto consume_record) {
  if (file_framing.is_array()) {
    json_element_reader(records).for_each(consume_record);
    return;
  }
  records.for_each([&](record const& current) {
    std::string_view line = current.line();
    if (!line.starts_with('{')) {
      consume(line, byte_order_mark);  // Where files have been joined.
      line = trimmed(line);
    }
    if (line.empty()) {
      records.context().counts.count_skipped(skip_reason::blank);
    } else {
      consume_record(line);
    }
  });
}

}  // namespace sluice::detail
