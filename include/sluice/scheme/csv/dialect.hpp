#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/text/syntax.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice {

/// What becomes of a later row that equals the header.
enum class repeated_header : std::uint8_t {
  /// It is skipped if a typed field shows that it is no data. Otherwise it is data in a file of one
  /// column, and a row error in any other.
  automatic,
  skip,
  data,
};

/// The text formats in which databases dump tables. A backslash starts an escape sequence, `\N` is
/// null, an empty field is empty text, and there are no quotes.
enum class dump_format : std::uint8_t {
  none,
  postgresql,  ///< `COPY … TO`, in its default format.
  mysql,       ///< `SELECT … INTO OUTFILE` and `mysqldump --tab`, with their defaults.
};

/// The options of `csv` and `delimited`, for reading and writing. Give them in this order.
struct dialect {
  /// Of any length. If not given, `csv` finds it from the header or writes `,`, and `delimited`
  /// uses a tab.
  symbol separator{};
  std::string encoding{};  ///< A name that iconv knows. UTF-8 if not given.

  // As in `cell_format`:
  std::vector<std::string> null_values{};
  symbol decimal_mark{};
  symbol thousands_mark{};
  symbol currency{};
  std::optional<unsigned> year{};
  std::optional<std::chrono::sys_days> reference_date{};

  std::string null_text{};  ///< How null is written. It is read as null too.
  /// Whether the first row holds names. By default `csv` has a header, and `delimited` has none.
  std::optional<bool> header{};
  symbol quote{};     ///< `"` if not given. `""` turns quoting off.
  symbol escape{};    ///< What precedes a quote inside quotes. If not given, another quote.
  symbol comment{};   ///< Lines that start with this are skipped.
  bool trim = false;  ///< Drop the spaces around fields.
  bool pad_short_rows = false;  ///< Missing fields at the end of a row are empty, and no error.
  /// Write a byte-order mark and CRLF, and an apostrophe before text that a spreadsheet would take
  /// for a formula. Reading removes the apostrophe.
  bool spreadsheet = false;
  dump_format dump = dump_format::none;
  bool ignore_extra_fields = false;  ///< Fields after the last column are dropped, and no error.
  std::size_t skip_rows = 0;         ///< Lines to skip at the top of each file, before any header.
  /// The rows that make up the header. A column's name is its parts, joined by spaces.
  std::size_t header_rows = 1;
  std::size_t skip_after_header = 0;  ///< Rows to skip below the header, not counting blank ones.
  bool ends_at_blank_row =
      false;            ///< Each file is read up to the first blank row after a data row.
  symbol end_marker{};  ///< Each file is read up to the first row that starts with this.
  /// Rows to skip at the end of each table, not counting blank ones. If not given, a last row that
  /// is labelled as a total is a row error.
  std::optional<std::size_t> footer_rows{};
  repeated_header repeated_headers = repeated_header::automatic;

  [[nodiscard]] std::string get_state() const;
};

namespace detail {

inline constexpr std::string_view dump_null_text = "\\N";

/// `options`, with the defaults that its `dump` format implies, and else `null_text` for null.
dialect apply_defaults(dialect options, std::string_view null_text = {});

syntax make_syntax(dialect const& options, std::string_view default_separator);

cell_format make_cell_format(dialect const& options);

}  // namespace detail
}  // namespace sluice
