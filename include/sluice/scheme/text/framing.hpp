#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include <sluice/execution/run_report.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>

namespace sluice::detail {

/// What a framing skips at the top of a file.
struct file_head {
  std::size_t bytes = 0;
  run_report counts{};
};

/// A *framing* says where the records of a file end: here at each line end, and elsewhere in the
/// classes that derive from this one. Each file has its own copy.
class line_framing {
 public:
  line_framing() = default;
  line_framing(line_framing const&) = default;
  line_framing& operator=(line_framing const&) = delete;
  virtual ~line_framing();

  [[nodiscard]] virtual std::unique_ptr<line_framing> copy() const;

  /// The size of the whole records that the text starts with.
  virtual std::size_t get_whole_records_size(std::string_view text) {
    return get_whole_lines_size(text);
  }

  /// Whether a reader can start in the middle of the file. Reading the head may rule that out.
  [[nodiscard]] virtual bool can_split() const { return true; }
  /// Whether a line end may lie inside a record.
  [[nodiscard]] virtual bool spans_lines() const { return false; }
  /// Text after which it is inside a record, even at a line end.
  [[nodiscard]] virtual std::string_view opening() const { return {}; }
  /// For one that must look far back for a record's end: whether every line end in the text ends a
  /// record, provided that the one before it did.
  [[nodiscard]] virtual bool is_plain(std::string_view /*text*/) const { return false; }

  /// Whether lines end with CR alone, going by the `top` of the file. Gives nothing if it needs
  /// more text.
  [[nodiscard]] virtual std::optional<bool> has_cr_line_ends(std::string_view top,
                                                             bool is_all) const {
    if (top.contains('\n')) return false;
    return is_all ? std::optional(top.contains('\r')) : std::nullopt;
  }

  /// The size of the records in `text` that are no footer, even if the file ends with them.
  [[nodiscard]] virtual std::size_t find_footer(std::string_view text) const { return text.size(); }
  /// Counts or rejects the records in the footer of the loop's morsel.
  virtual void read_footer(record_loop& /*records*/) const {}
  /// The offset of the last records of `text` that must stay in one morsel with the end of the
  /// file, if that follows. They include the footer.
  [[nodiscard]] virtual std::size_t find_trailer(std::string_view text) const {
    return find_footer(text);
  }
  /// The offset of the record in `text` from which the file is not read, if there is one.
  [[nodiscard]] virtual std::optional<std::size_t> find_end(std::string_view /*text*/,
                                                            scanner const& /*model*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual bool has_head() const { return false; }
  /// Gives nothing if it needs more text.
  virtual std::optional<file_head> read_head(text_morsel const& top, bool is_all,
                                             scanner const& model);
};

}  // namespace sluice::detail
