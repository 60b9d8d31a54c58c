// Prints the scheme that reads a file, a directory or a glob, going by a sample.
#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <getopt.h>
#include <optional>
#include <string>
#include <string_view>
#include <unistd.h>
#include <vector>

#include <sluice/scheme/json/json_syntax.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/compression/codec.hpp>

#include "declaration.hpp"
#include "declare_partitions.hpp"
#include "declare_table.hpp"
#include "text_sample.hpp"

#ifdef SLUICE_DECLARE_COMPRESSED
#include <sluice/gzip.hpp>
#include <sluice/zstd.hpp>
#endif
#ifdef SLUICE_DECLARE_JSON
#include "declare_json.hpp"
#endif
#ifdef SLUICE_DECLARE_PARQUET
#include "declare_parquet.hpp"
#endif

namespace declare {
namespace {

constexpr auto usage =
    "usage: sluice-declare [--job] [--header | --no-header] [--separator CHARACTER] [--encoding "
    "NAME] INPUT\n";

struct request {
  std::string uri;
  std::string encoding;
  table_hints hints;
  bool prints_job = false;
  bool prints_help = false;
};

/// Returns nothing if the arguments are invalid.
std::optional<request> parse_arguments(int argc, char** argv) {
  static constexpr std::array<option, 7> flags{{{"job", no_argument, nullptr, 'j'},
                                                {"header", no_argument, nullptr, 'H'},
                                                {"no-header", no_argument, nullptr, 'n'},
                                                {"separator", required_argument, nullptr, 's'},
                                                {"encoding", required_argument, nullptr, 'e'},
                                                {"help", no_argument, nullptr, 'h'},
                                                {}}};
  request parsed;
  for (int flag = 0; (flag = ::getopt_long(argc, argv, "h", flags.data(), nullptr)) != -1;) {
    if (flag == '?' || (flag == 's' && std::string_view(::optarg).size() != 1)) return std::nullopt;
    if (flag == 'j') parsed.prints_job = true;
    if (flag == 'H' || flag == 'n') parsed.hints.has_header = flag == 'H';
    if (flag == 's') parsed.hints.separator = *::optarg;
    if (flag == 'e') parsed.encoding = ::optarg;
    if (flag == 'h') parsed.prints_help = true;
  }
  if (parsed.prints_help) return parsed;
  if (::optind + 1 != argc) return std::nullopt;
  parsed.uri = argv[::optind];
  return parsed;
}

/// Whether `text` starts with an object's first key, alone or in an array, which may follow empty
/// ones.
bool starts_as_json(std::string_view text) {
  auto const consume_token = [&](std::string_view token) {
    text = detail::without_leading_json_space(text);
    return detail::consume(text, token);
  };
  while (consume_token("[") && consume_token("]")) continue;
  return consume_token("{") && (consume_token("\"") || consume_token("}"));
}

/// A stream can be read only once, so it goes by its name.
bool is_parquet(sluice::input const& file) {
  if (file.is_once_only) return file.name.ends_with(".parquet");
  // The first page header or the footer follows the magic number. Both start with a control
  // character.
  constexpr std::string_view magic = "PAR1\x15";
  std::array<char, magic.size()> start{};
  return std::string_view(start.data(), file.open()->read(start.data(), start.size())) == magic;
}

/// Each format has a branch here.
declaration declare_file(sluice::input const& file, request const& parsed) {
  if (is_parquet(file)) {
#ifdef SLUICE_DECLARE_PARQUET
    return declare_parquet(file);
#else
    detail::fail("{} is Parquet, and this program was built without Apache Arrow", file.name);
#endif
  }
  text_sample const sample(file, parsed.encoding);
  if (parsed.hints.separator || !starts_as_json(sample.get_text()))
    return table_declarer(sample, parsed.hints).declare();
#ifdef SLUICE_DECLARE_JSON
  return json_declarer(sample).declare();
#else
  detail::fail("{} is JSON, and this program was built without simdjson", file.name);
#endif
}

/// Of several files it samples the largest, since a job may have left some without rows.
declaration declare_input(request const& parsed) {
  std::vector<sluice::input> const files = detail::uri_source{{parsed.uri}}.inputs();
  if (files.empty()) detail::fail("{} holds no files", parsed.uri);
  sluice::input const& largest = *std::ranges::max_element(files, {}, &sluice::input::size);
  declaration declared = declare_file(largest, parsed);
  if (files.size() > 1)
    declared.notes.push_back(fmt::format("The sample is from {}, the largest of {} files.",
                                         format_literal(largest.name), files.size()));
  add_partition_fields(parsed.uri, files, declared);
  auto const uses_codec = [&](detail::codec const& codec) {
    return std::ranges::any_of(
        files, [&](sluice::input const& file) { return detail::find_codec(file.name) == &codec; });
  };
  if (uses_codec(detail::gzip_codec)) declared.headers.emplace_back("sluice/gzip.hpp");
  if (uses_codec(detail::zstd_codec)) declared.headers.emplace_back("sluice/zstd.hpp");
  return declared;
}

int run_program(int argc, char** argv) {
  auto const parsed = parse_arguments(argc, argv);
  if (!parsed) {
    detail::print_message(stderr, "{}", usage);
    return 2;
  }
  if (parsed->prints_help) return std::fputs(usage, stdout) < 0 ? 1 : 0;
  declaration const declared = declare_input(*parsed);
  detail::file_descriptor::duplicate(STDOUT_FILENO, "standard output")
      .write(parsed->prints_job ? format_job(declared) : format_expression(declared, parsed->uri));
  return 0;
}

}  // namespace
}  // namespace declare

int main(int argc, char** argv) try {  // NOLINT(bugprone-exception-escape): the format is checked.
  return declare::run_program(argc, argv);
} catch (std::exception const& failure) {
  sluice::detail::print_message(stderr, "sluice-declare: {}\n", failure.what());
  return 1;
}
