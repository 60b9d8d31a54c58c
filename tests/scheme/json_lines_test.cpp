#include <limits>

#include <sluice/json_lines.hpp>

#include "json_outcome.hpp"
#include "split_reading.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

constexpr auto visits =
    json_lines<field<"id", int64_t>, field<"user.name", optional<std::string>>,
               field<"price", optional<decimal<2>>>, field<"tags.1", optional<std::string>>>;

std::string read_visits(std::string const& text) {
  return get_outcome_at_every_boundary([](auto const& tap) { return source(tap, visits); }, text);
}

}  // namespace

TEST_CASE("JSON fields are found by key or path, in any order, and missing ones are null") {
  CHECK(
      read_visits(
          "\xEF\xBB\xBF"
          R"({"id":9007199254740993,"user":{"x":[{"name":1}],"name":"a\u00e9\"\ud83d\ude00"},"price":0.1})"
          "\r\n\n"
          R"(  { "tags" : ["x", {"y": 1} ], "price" : "19.99" , "i\u0064" : -9223372036854775808 , "user.name": "" } )"
          "\n"
          R"({"user":null,"price":null,"id":"7","big":123456789012345678901234567890,"tags":[1,2.50]})") ==
      "9007199254740993\t\"aé\"\"😀\"\t0.10\t\n-9223372036854775808\t\"\"\t19.99\t\"{\"\"y\"\": "
      "1}\"\n7\t\t\t2.50\n");
}

TEST_CASE("a JSON field's own format applies to its strings, and to no other field") {
  text_tap const input{R"({"id":1,"price":"1.234,50","user":{"name":"n/a"}})"
                       "\n"
                       R"({"id":2,"price":1.5})"
                       "\n"
                       R"({"id":3,"price":"n/a"})"};
  CHECK(get_output(source(
            input, visits.with<"price">(
                       {.null_values = {"n/a"}, .decimal_mark = ',', .thousands_mark = '.'}))) ==
        "1\tn/a\t1234.50\t\n2\t\t1.50\t\n3\t\t\t\n");
}

TEST_CASE("a bad line of JSON is an error that names the cause") {
  auto const [line, reason] = GENERATE(table<std::string, std::string>(
      {{R"({"id":1)", "not one whole JSON object"},
       {R"({"id":1}{"id":2})", "not one whole JSON object"},
       {R"({"id":1} x)", "not one whole JSON object"},
       {R"([{"id":1}])", "not one whole JSON object"},
       {R"({"id":1,})", "not one whole JSON object"},
       {R"({"id":1 "a":2})", "not one whole JSON object"},
       {R"({"id":1,"a":{"b":[1})", "not one whole JSON object"},
       {R"({"id":nul})", "not one whole JSON object"},
       {R"({"id":1,"user":{"name":"\ud83d"}})", "not one whole JSON object"},
       {R"({"id":1,"user":{"name":1x}})", "not one whole JSON object"},
       {R"({"id":1,"id":2})", "the key \"id\" is repeated"},
       {R"({"ID":1})", "\"id\" is missing"},
       {R"({"id":null})", "\"id\" is null"},
       {R"({"id":1.5})", "\"1.5\" is not a whole number"},
       {R"({"id":9223372036854775808})", "is not a whole number"},
       {R"({"id":[1]})", "\"[1]\" is not a whole number"},
       {R"({"id":1,"price":0.001})", "\"0.001\" is not a number"}}));
  CHECK_THAT(read_visits("{\"id\":0}\n" + line + "\n"),
             contains("input, line 2: ") && contains(reason));
}

TEST_CASE("bad lines of JSON go to the trap") {
  temporary_directory const directory;
  CHECK(get_output(
            source(text_tap{"{\"id\":1}\n{\"id\":\"\n{\"id\":3}\n"}, json_lines<field<"id", int>>) |
            trap(directory / "bad")) == "1\n3\n");
  CHECK_THAT(directory.read("bad"), contains("input\t2\t"));
}

TEST_CASE("what json_lines writes is escaped, and reads back the same") {
  std::string text;
  run(rows<"a\"b", "x", "flag", "day", "none">(
          {std::tuple{"\t\\\x01\x1F/é"s, 2.0, true, date(2024y / 2 / 29), optional<int>()},
           {"", -std::numeric_limits<double>::infinity(), false, date(), 5}}) |
      sink(string_tap{&text}, json_lines<>));
  CHECK(text ==
        R"({"a\"b":"\t\\\u0001\u001f/é","x":2.0,"flag":true,"day":"2024-02-29","none":null})"
        "\n"
        R"({"a\"b":"","x":"-Infinity","flag":false,"day":"1970-01-01","none":5})"
        "\n");

  random_generator random(4);
  std::vector<std::pair<std::string, double>> pairs(500);
  for (auto& [words, number] : pairs) {
    words =
        random.text({"a", "\"", "\\", "\n", "\r", "\0"s, "語", "\x7F", "long and plain words"}, 12);
    number = std::bit_cast<double>(random.bits() >> 1 | random.below(2) << 63);
  }
  run(rows<"words", "x">(pairs) | sink(string_tap{&text}, json_lines<>));
  CHECK(get_output(source(text_tap{text}, json_lines<"words", field<"x", double>>)) ==
        get_output(rows<"words", "x">(pairs)));
}

TEST_CASE("a JSON value and a path inside it are both read") {
  using text = optional<std::string>;
  auto const scheme =
      json_lines<"user", field<"user.name", text>, field<"items.0.sku", text>, "items">;
  auto const all =
      collect(source(text_tap{R"({"user":{"name":"a"},"items":[{"sku":"b"}]})"}, scheme));
  auto const [user, name, sku, items] = all.at(0);
  CHECK(user == R"({"name":"a"})");
  CHECK(name == "a");
  CHECK(sku == "b");
  CHECK(items == R"([{"sku":"b"}])");
}

TEST_CASE("a record's values do not depend on the templates of earlier records") {
  random_generator random(12);
  std::vector<std::string> const values{"1",
                                        "-2.5e3",
                                        "1x",
                                        "null",
                                        "nul",
                                        "true",
                                        "NaN",
                                        "-Infinity",
                                        "-I1",
                                        R"("")",
                                        R"("text, with: [brackets]")",
                                        R"("a\"b\u00e9\\")",
                                        R"("\ud83d")",
                                        "\"\t\"",
                                        "\"",
                                        "[]",
                                        R"([1,"]",{"a":[]}])",
                                        "[1 2]",
                                        "[}",
                                        "[,1]",
                                        R"(["a":1])",
                                        "[",
                                        R"({"a":"x"})",
                                        R"({"a":1,"a":2})",
                                        "{}",
                                        "",
                                        "1 ",
                                        "\\",
                                        '"' + std::string(61, 'x') + R"(\"")"};
  std::vector<std::string> const shapes{R"({"a":@,"b":@,"c":@})",
                                        R"({ "x" : @ , "d" : {"a":@,"y":@} })",
                                        R"({"e":@,"x":{"y":@},"d":@})"};
  auto learning = make_json_fields();
  int accepted_count = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string record = shapes[static_cast<std::size_t>(round) / 50 % shapes.size()];
    for (std::size_t offset = record.find('@'); offset != std::string::npos;
         offset = record.find('@'))
      record.replace(offset, 1,
                     random.below(8) == 0 ? values[random.below(values.size())] : R"("\n")");
    auto fresh = make_json_fields();
    std::string const expected = describe_json_outcome(fresh, record);
    CAPTURE(record);
    REQUIRE(describe_json_outcome(learning, record) == expected);
    accepted_count += expected.starts_with("error") ? 0 : 1;
  }
  CHECK(accepted_count > 2000);
}

TEST_CASE("a JSON file may be one array of objects, or several joined") {
  auto const [text, expected] = GENERATE(table<std::string, std::string>(
      {{R"([{"id":1},{"id":2,"user":{"name":"],\""}}])", "1\t\t\t\n2\t\"],\"\"\"\t\t\n"},
       {"\xEF\xBB\xBF\r\n[\r\n  {\r\n    \"id\": 1\r\n  },\r\n  {\"id\": 2}\r\n]\r\n",
        "1\t\t\t\n2\t\t\t\n"},
       {"[{\"id\":1}]\n[]\n[{\"id\":2}]", "1\t\t\t\n2\t\t\t\n"},
       {" [ ] ", ""}}));
  CHECK(read_visits(text) == expected);
}

TEST_CASE("joined JSON arrays of one element each may together exceed the record limit") {
  std::string text;
  std::string expected;
  for (int id = 100; id < 200; ++id) {
    text += fmt::format("[{{\"id\":{}}}]\n", id);
    expected += fmt::format("{}\t\t\t\n", id);
  }
  CHECK(get_output(source(text_tap{text}, visits), {.record_limit = 100, .piece_bytes = 13}) ==
        expected);
}

TEST_CASE("of the splits of a JSON array, the first reads it whole") {
  temporary_directory const directory;
  std::string const path = directory.write("in", "[\n{\"id\":1},\n{\"id\":\n2},\n{\"id\":3}\n]\n");
  CHECK(read_in_splits(path, visits(), 8) == "1\t\t\t\n2\t\t\t\n3\t\t\t\n");
}

TEST_CASE("a damaged JSON array is an error that names its line") {
  auto const [text, reason] = GENERATE(table<std::string, std::string>(
      {{"[{\"id\":1},\n{\"id\":2}", "the JSON array is not closed"},
       {"[{\"id\":1},\n", "the JSON array is not closed"},
       {"[{\"id\":1},\n{\"id\":\"2}]", "the JSON array is not closed"},
       {"[{\"id\":1}]\n{\"id\":2}", "there is text after the JSON array"},
       {"[{\"id\":1},\n{\"id\":2}{\"id\":3}]", "not one whole JSON object"},
       {"[{\"id\":1},\n,{\"id\":3}]", "not one whole JSON object"},
       {"[{\"id\":1},\n{\"id\":2,\"x\":\"\xFF\"}]", ".encoding"}}));
  CHECK_THAT(read_visits(text), contains("input, line 2: ") && contains(reason));
}

TEST_CASE("a trap takes only the bad elements of a JSON array") {
  temporary_directory const directory;
  CHECK(get_output(source(text_tap{"[\n{\"id\":1},\n{\"id\":\n\"x\"},\n{\"id\":3}\n]"},
                          json_lines<field<"id", int>>) |
                   trap(directory / "bad")) == "1\n3\n");
  CHECK_THAT(directory.read("bad"), contains("input\t3\t"));
}

TEST_CASE("JSON may have the bare NaN and Infinity that Python writes") {
  CHECK(get_output(source(
            text_tap{
                R"([{"words":NaN,"x":NaN},{"words":"","x":Infinity},{"x":-Infinity ,"words":""}])"},
            json_lines<"words", field<"x", double>>)) == "NaN\tnan\n\tinf\n\t-inf\n");
}
