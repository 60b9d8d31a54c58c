#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/csv/table_policy.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>

namespace sluice::detail {

/// The framing of delimited text. It also learns one file's layout from its head.
class table_framing final : public line_framing, public error_adviser {
 public:
  table_framing(table_policy policy, syntax rules);
  table_framing(table_framing const& other);
  ~table_framing() override;

  [[nodiscard]] table_layout const& get_layout() const { return layout_; }

  [[nodiscard]] std::unique_ptr<line_framing> copy() const override;

  std::size_t get_whole_records_size(std::string_view text) override;

  [[nodiscard]] bool spans_lines() const override { return true; }

  [[nodiscard]] std::string_view opening() const override {
    return layout_.rules.quote ? std::string_view(&*layout_.rules.quote, 1) : "";
  }

  [[nodiscard]] bool is_plain(std::string_view text) const override {
    syntax const& rules = layout_.rules;
    return rules.quote ? !text.contains(*rules.quote) : !rules.has_backslash_escapes;
  }

  /// Only line ends outside quotes count. Any LF rules out CR, unless a header ends with CR and
  /// most lines do too.
  [[nodiscard]] std::optional<bool> has_cr_line_ends(std::string_view top,
                                                     bool is_all) const override;

  [[nodiscard]] bool can_split() const override {
    return layout_.policy.options.footer_rows.value_or(0) == 0 &&
           !layout_.policy.ends_before_file();
  }

  [[nodiscard]] std::optional<std::size_t> find_end(std::string_view text,
                                                    scanner const& model) const override;
  [[nodiscard]] std::size_t find_footer(std::string_view text) const override;
  /// It includes the last notes, so that advice can say how many they are.
  [[nodiscard]] std::size_t find_trailer(std::string_view text) const override;
  void read_footer(record_loop& records) const override;

  [[nodiscard]] bool has_head() const override { return true; }
  std::optional<file_head> read_head(text_morsel const& top, bool is_all,
                                     scanner const& model) override;

  [[nodiscard]] std::string get_advice(text_morsel const& morsel, std::string_view record,
                                       row_error const& failure) const override;

 private:
  table_layout layout_;
};

}  // namespace sluice::detail
