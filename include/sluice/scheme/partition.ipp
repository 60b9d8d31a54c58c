#pragma once

#include <algorithm>
#include <cstddef>

#include <sluice/scheme/partition.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>

namespace sluice::detail {

SLUICE_DEFAULTED partition_layout::partition_layout() = default;

SLUICE_DEFAULTED partition_layout::partition_layout(partition_layout const& other) = default;

SLUICE_DEFAULTED partition_layout& partition_layout::operator=(partition_layout const& other) =
    default;

SLUICE_DEFAULTED partition_layout::~partition_layout() = default;

inline void append_partition_text(std::string_view text, std::string& path) {
  constexpr std::string_view reserved = "\"#%'*/:=?\\{[]^\x7F";
  for (char const c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || reserved.contains(c)) {
      append_hex("%", c, path);
    } else {
      path += c;
    }
  }
}

/// Escapes the first byte too, of text that would otherwise be taken for something else.
inline void append_with_escaped_start(std::string_view text, bool escapes_first_byte,
                                      std::string& path) {
  if (escapes_first_byte) append_hex("%", text[0], path);
  append_partition_text(text.substr(escapes_first_byte ? 1 : 0), path);
}

SLUICE_INLINE std::string escape_partition_name(std::string_view name) {
  std::string escaped;
  append_with_escaped_start(name, name.starts_with('_') || name.starts_with('.'), escaped);
  return escaped;
}

SLUICE_INLINE std::string format_partition_path(erased_row fields) {
  std::string path;
  for (erased_field const& each : fields) {
    path += escape_partition_name(each.name) + '=';
    if (each.value == nullptr) {
      path += null_partition;
    } else {
      text_buffer text;
      each.print(each.value, text);
      append_with_escaped_start(text.size() == 0 ? empty_partition : text.view(),
                                text.view() == null_partition || text.view() == empty_partition,
                                path);
      // A source would skip the directory, as it does a file that Hadoop is still copying.
      if (path.ends_with(copying_suffix)) path.replace(path.size() - 1, 1, "%5F");
    }
    path += '/';
  }
  return path;
}

SLUICE_INLINE std::vector<partition_directory> parse_partition_directories(std::string_view path) {
  std::vector<partition_directory> directories;
  for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/')) {
    if (std::size_t const equals = path.find('='); equals < end) {
      std::string_view const text = path.substr(equals + 1, end - equals - 1);
      bool const is_null = text == null_partition;
      directories.push_back(
          {percent_decode(path.substr(0, equals)),
           {is_null || text == empty_partition ? "" : percent_decode(text), is_null}});
    }
    path.remove_prefix(end + 1);
  }
  return directories;
}

SLUICE_INLINE partition_text const* find_partition_text(
    std::vector<partition_directory> const& directories, std::string_view name) {
  partition_text const* value = nullptr;
  for (partition_directory const& directory : directories) {
    if (equal_ignoring_case(directory.name, name)) value = &directory.value;
  }
  return value;
}

/// Cascading escapes nothing, and writes null as `null`.
inline std::vector<partition_text> read_bare_values(std::string_view path, std::size_t count,
                                                    partition_layout const& layout) {
  std::size_t root_size = 0;
  for (std::string const& uri : layout.source_uris) {
    std::string const root = with_slash(is_remote(uri) ? uri : to_local_path(uri));
    if (path.starts_with(root)) root_size = std::max(root_size, root.size());
  }
  bool const takes_last = root_size == 0;
  std::string_view directories = path.substr(std::max(root_size, path.find_first_not_of('/')));
  directories = directories.substr(0, directories.contains('/') ? directories.rfind('/') : 0);
  bool const is_nested = layout.is_nested();
  if (takes_last && !is_nested) directories.remove_prefix(directories.rfind('/') + 1);

  std::vector<partition_text> values;
  for (std::string_view const part : split_at_separators(directories, layout.separator))
    values.emplace_back(std::string(part), part == "null");
  if (directories.empty()) values.clear();
  if (values.size() < count || (values.size() > count && !(takes_last && is_nested)))
    fail<parse_error>(
        "the directories {} have {} values between {}, but there are {} partition fields",
        excerpt(directories), values.size(), excerpt(layout.separator), count);
  values.erase(values.begin(), values.end() - static_cast<std::ptrdiff_t>(count));
  return values;
}

SLUICE_INLINE std::vector<partition_text> read_partition_texts(
    std::string_view path, std::span<std::string_view const> names,
    partition_layout const& layout) {
  if (!layout.separator.empty()) return read_bare_values(path, names.size(), layout);
  auto const directories = parse_partition_directories(path);
  std::vector<partition_text> values;
  for (std::string_view const name : names) {
    partition_text const* const value = find_partition_text(directories, name);
    if (value == nullptr) fail<parse_error>("the file is in no directory called {}=...", name);
    values.push_back(*value);
  }
  return values;
}

}  // namespace sluice::detail
