#include <sluice/json_lines.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("unnest gives a row for each element, and none of a record that has a bad one") {
  temporary_directory const directory;
  std::string const input =
      R"({"id":"a","items":[{"sku":"x\"","quantity":1},{"quantity":2,"sku":"y"}]}
{"id":"b","items":[]}
{"id":"c","items":[{"sku":"z","quantity":3},{"sku":"z"}]}
{"id":"d","items":{"sku":"z"}}
{"id":"e"}
)";
  auto const records =
      source(text_tap{input}, json_lines<"id", field<"items", optional<std::string>>>) |
      trap(directory / "trap", sink_mode::replace, 9);
  constexpr auto items = unnest<"items", "sku", field<"quantity", int>>;
  CHECK(get_output(records | items) == "a\t\"x\"\"\"\t1\na\ty\t2\n");
  CHECK_THAT(directory.read("trap"),
             contains(R"(""quantity"" is missing)") && contains("is not a JSON array of objects"));
  CHECK(get_output(records | items.keeping_empty() | discard<"sku">) == "a\t1\na\t2\nb\t\ne\t\n");
  CHECK(get_output(rows<"n">({raw_json("[1, null,\n3]")}) | unnest<field<"n", optional<int>>>) ==
        "1\n\n3\n");
}

TEST_CASE("a JSON record survives a round trip") {
  std::string const record =
      R"({"user":{"id":7,"name":"é"},"at":[1,2],"extra":{"n":[18446744073709551617, "\u00e9"]},"items":[{"sku":"x","size":null},{"sku":"y","size":"7"}]})"
      "\n";
  std::string text;
  run(source(text_tap{record},
             json_lines<field<"user.id", int>, field<"at.0", int>, field<"at.1", int>, "user.name",
                        field<"extra", raw_json>, "items">) |
      unnest<"items", "sku", field<"size", raw_json>> |
      group_by<"user.id", "at.0", "at.1", "user.name", "extra"> |
      every<Nest<"items", "sku", "size">> |
      sink(string_tap{&text}, json_lines<>({.nested = true})));
  CHECK(text == record);
}

TEST_CASE("a raw_json holds one valid value, and a key has one") {
  for (char const* text :
       {"", "1,2", "1],[2", "{\"a\":tru}", "[nul]", R"("\x")", "{\"a\" 1}", "01", "[1,]"}) {
    INFO(text);
    CHECK_THROWS_AS(raw_json(text), parse_error);
  }
  CHECK_THROWS_AS(raw_json(std::string(5000, '[') + std::string(5000, ']')), parse_error);
  CHECK_THROWS_AS(detail::json_shape({{"a.b", 0}, {"a", 1}}, true), schema_error);
}
