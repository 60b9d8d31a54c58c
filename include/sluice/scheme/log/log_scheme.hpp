#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/field_options.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/row_batch.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice {

/// The options of the schemes for logs. Give them in this order.
struct log_options {
  std::string encoding{};  ///< A name that iconv knows. UTF-8 if not given.
  /// For times with no year, as in `cell_format`.
  std::optional<unsigned> year{};
  std::optional<std::chrono::sys_days> reference_date{};
};

namespace detail {

/// Splits a line of one format. `Tokenizer<Live>` is made from the scheme's formats, and
/// `tokenize(line, fields, scratch, error_slot)` sets a raw field for each of its `raw_fields`, or
/// else a row error.
template <class Tokenizer>
concept log_tokenizer = std::constructible_from<Tokenizer, field_formats const&> &&
                        requires(Tokenizer& tokenizer,
                                 std::array<std::string_view, Tokenizer::raw_fields::size>& fields,
                                 arena& scratch, row_error& error_slot) {
                          {
                            tokenizer.tokenize(std::string_view(), fields, scratch, error_slot)
                          } -> std::same_as<bool>;
                          Tokenizer::make_normalizer(scratch);
                        };

/// Turns a morsel's lines into rows of the `Live` fields.
template <log_tokenizer Tokenizer, class Live>
class log_parser {
 public:
  explicit log_parser(field_formats const& formats) : tokenizer_(formats), batch_(formats) {}

  static line_framing framing() { return {}; }

  template <class Push>
  void read(record_loop& records, line_framing const& /*framing*/, Push& push) {
    records.for_each_row(
        {}, batch_,
        [&](record& next, std::span<std::uint32_t const> ends) {
          records.scratch().clear();
          batch_.fill([&](raw_batch raw) { tokenize_lines(records, next, ends, raw); },
                      Tokenizer::make_normalizer(records.scratch()), push);
        },
        push);
  }

 private:
  using raw_fields = typename Tokenizer::raw_fields;

  [[gnu::noinline]] void tokenize_lines(record_loop& records, record& next,
                                        std::span<std::uint32_t const> ends, raw_batch batch) {
    static constexpr auto indices = indices_in<raw_fields, Live>();
    bool const has_returns = records.current_block().has_returns;
    row_error error_slot;
    for (std::size_t row = 0; row < ends.size(); next.begin = ends[row++] + 1) {
      next.end_at(ends[row], has_returns);
      std::array<std::string_view, raw_fields::size> fields;
      if (tokenizer_.tokenize(next.line(), fields, records.scratch(), error_slot)) [[likely]] {
        [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
          (batch.fields[I].set(row, fields[indices[I]]), ...);
        }(std::make_index_sequence<Live::size>{});
        continue;
      }
      bool const is_blank = trimmed(next.line()).empty();
      if (is_blank) records.context().counts.count_skipped(skip_reason::blank);
      row_error cause = error_slot.take();
      batch.reject(row, is_blank ? row_error() : std::move(cause));
    }
  }

  Tokenizer tokenizer_;
  row_batch<Live> batch_;
};

template <class Declared, template <class Live> class Tokenizer>
struct log_scheme : format_setter<Declared> {
  [[nodiscard]] auto get_state() const { return std::tie(encoding, formats); }

  static constexpr auto read_schema() { return check_declared<log_scheme>(Declared{}); }
  static constexpr bool selects_rows = true;

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return text_scan(inputs, encoding, log_parser<Tokenizer<Live>, Live>(formats), run);
  }

  std::string encoding;
  field_formats formats;
};

template <class Declared, template <class Live> class Tokenizer>
struct log_builder : format_setter<Declared> {
  log_scheme<Declared, Tokenizer> operator()(log_options options = {}) const {
    return {{},
            std::move(options.encoding),
            cell_format{.year = options.year, .reference_date = options.reference_date}};
  }
};

template <literal Name>
inline constexpr auto optional_text = field<Name, std::optional<std::string_view>>;

}  // namespace detail

}  // namespace sluice
