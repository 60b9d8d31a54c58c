#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/erased_row.hpp>
#include <sluice/value/types.hpp>

// Fields as `name=value/` directories, in Hive's way.
namespace sluice::detail {

inline constexpr std::string_view null_partition = "__HIVE_DEFAULT_PARTITION__";
/// Spark rejects a whole table if one of its directories is `name=`.
inline constexpr std::string_view empty_partition = "__SLUICE_EMPTY__";

/// A name as it stands before the `=`. Hive would skip a directory that starts with `_` or `.`.
std::string escape_partition_name(std::string_view name);

/// The directories for the fields of a row.
std::string format_partition_path(erased_row fields);

/// A partition field's value in a path, decoded.
struct partition_text {
  std::string text;
  bool is_null =
      false;  ///< In a field that is not optional, `text` is then its value, if it has one.
};

/// A `name=value` directory, decoded.
struct partition_directory {
  std::string name;
  partition_text value;
};

/// Those among the directories of `path`, from the outermost.
std::vector<partition_directory> parse_partition_directories(std::string_view path);

/// The value of the last directory that has `name` in any case, or null if none has.
partition_text const* find_partition_text(std::vector<partition_directory> const& directories,
                                          std::string_view name);

/// How a source's directories hold its partition fields.
struct partition_layout {
  partition_layout();
  partition_layout(partition_layout const& other);
  partition_layout& operator=(partition_layout const& other);
  ~partition_layout();

  std::string separator{};  ///< Between bare values. Empty where directories are `name=value`.
  std::vector<std::string> source_uris{};

  /// Whether each bare value is a directory of its own.
  [[nodiscard]] bool is_nested() const { return separator.contains('/'); }
};

/// One for each of `names`. Bare values are those below the source's directory that has `path` or,
/// if there is none, the last ones.
std::vector<partition_text> read_partition_texts(std::string_view path,
                                                 std::span<std::string_view const> names,
                                                 partition_layout const& layout);

template <class Column>
typename Column::type parse_partition_value(partition_text const& value, arena& storage) {
  using type = typename Column::type;
  if (value.is_null && is_nullable<type>) return {};
  if (value.is_null && value.text.empty())
    fail<parse_error>("field {} is null in this directory. Declare it as std::optional",
                      excerpt(Column::name.view()));
  return cell_reader(Column::name.view(), {}).read<plain_t<type>>(storage.copy(value.text));
}

}  // namespace sluice::detail
