// Other people's test files: csv-spectrum (Max Ogden), the One Billion Row Challenge (Gunnar
// Morling) and Cascading.
#include <cmath>

#include <boost/property_tree/json_parser.hpp>

#include <sluice/gzip.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Compares a file, read by these names, with its JSON twin.
template <literal... Names>
void check_spectrum(fs::path const& root, std::initializer_list<std::string> cases) {
  for (auto const& name : cases) {
    INFO(name);
    boost::property_tree::ptree expected;
    boost::property_tree::read_json(root / "json" / (name + ".json"), expected);
    auto const found = collect(source(root / "csvs" / (name + ".csv"), csv<Names...>));
    REQUIRE(found.size() == expected.size());
    for (auto row = found.begin(); auto const& [key, object] : expected) {
      CHECK(object.size() == sizeof...(Names));
      CHECK(std::vector{(*row)[field_tag<Names>{}]...} ==
            std::vector{object.template get<std::string>(Names.chars)...});
      ++row;
    }
  }
}

}  // namespace

TEST_CASE("csv-spectrum gives its expected results") {
  auto const root = find_external_data("csv-spectrum");
  if (!root) return;
  check_spectrum<"a", "b", "c">(
      *root, {"empty", "empty_crlf", "newlines", "newlines_crlf", "simple", "simple_crlf", "utf8"});
  check_spectrum<"a", "b">(*root, {"escaped_quotes", "quotes_and_newlines"});
  check_spectrum<"key", "val">(*root, {"json"});
  check_spectrum<"first", "last", "address", "city", "zip">(*root, {"comma_in_quotes"});
}

TEST_CASE("stations gives the One Billion Row Challenge's expected results") {
  auto const root = find_external_data("1brc");
  if (!root) return;
  int cases = 0;
  for (auto const& entry : fs::directory_iterator(*root)) {
    if (entry.path().extension() != ".out") continue;
    INFO(entry.path());
    auto const input = fs::absolute(entry.path()).replace_extension(".txt");
    auto const table = run_shell(temporary_directory(), "stations '" + input.string() + "' -").out;
    std::string summary;
    for (auto const& [name, min_value, mean, max_value] :
         collect(source(text_tap{table}, delimited<"name", "min", field<"mean", double>, "max">))) {
      summary += fmt::format("{}{}={}/{:.1f}/{}", summary.empty() ? "{" : ", ", name, min_value,
                             std::floor(mean * 10 + 0.5) / 10, max_value);
    }
    CHECK(summary + "}\n" == read_file(entry.path()));
    ++cases;
  }
  CHECK(cases == 12);
}

TEST_CASE("Cascading's delimited, gzip and partition cases give their expected results") {
  auto const root = find_external_data("cascading");
  if (!root) return;
  auto const five = delimited<"a", "b", "c", "d", field<"e", int>>({.separator = ','});
  auto const table = collect(source(*root / "delimited.txt", five));
  REQUIRE(table.size() == 12);
  CHECK(table[3]["b"_f] == "bar\",bar");
  CHECK_THAT(get_error([&] { collect(source(*root / "delimited-extra-field.txt", five)); }),
             contains("line 7"));
  CHECK_THAT(
      get_error([&] { get_output(source(*root / "unexpectedEndOfFile.gz") | pipeline<>{}); }),
      contains("truncated"));

  temporary_directory const directory;
  run(source(*root / "lhs+rhs-cross-x2.txt") | split<"num", "lower", "upper">(' ') |
      sink(directory / "out/").partitioned_by<"lower", "num">());
  auto const count = [&](std::string const& part) {
    return collect(source(directory / "out/" + part, text_line<"upper">)
                       .partitioned_by<"lower", field<"num", int>>())
        .size();
  };
  CHECK(count("") == 74);
  CHECK(count("lower=a/num=1") == 6);
  CHECK(count("lower=b/num=2") == 6);
}
