#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

auto pairs() { return split<"key", field<"data", int>>(','); }

std::string at_every_boundary(auto const& pipe, std::string const& text) {
  return get_outcome_at_every_boundary([&](text_tap const& tap) { return source(tap) | pipe; },
                                       text);
}

}  // namespace

TEST_CASE("line ends, a byte-order mark and blank rows read as the clean file does") {
  for (char const* text : {"a,1\nb,2\n", "a,1\r\nb,2\r\n", "a,1\rb,2\r", "a,1\nb,2",
                           "\357\273\277a,1\r\nb,2", "\n\na,1\r\n\r\n,\n,,,\n  \nb,2\n\n"}) {
    CHECK(at_every_boundary(pairs(), text) == "a\t1\nb\t2\n");
  }
  CHECK(run_through(pairs(), "").empty());
  CHECK(run_through(pairs(), "\xEF\xBB\xBF").empty());
}

TEST_CASE("plain lines keep blank ones, and know their offsets") {
  CHECK(at_every_boundary(pipeline<>{}, "ab\r\n\nc\r\r\nd") == "0\tab\n4\t\n5\tc\n9\td\n");
}

TEST_CASE("a bad value names its file, line, field and text, and is the first in input order") {
  CHECK(
      at_every_boundary(pairs(), "a,1\r\n\nb,2\nc,3x\nd,y\n\xFF\n") ==
      "input, line 4: field \"data\": \"3x\" is not a whole number from -2147483648 to 2147483647");
  CHECK(at_every_boundary(pairs(), "a,1\nb\nc,x\n") ==
        "input, line 2: expected 2 fields separated by \",\", but found 1 in \"b\"");
  CHECK_THAT(at_every_boundary(pairs(), "é,1\nb\xE9,2\nc,x\n"),
             contains("input, line 2: the text is not UTF-8") && contains(".encoding"));
  CHECK_THAT(get_error([] { run_through(pairs(), "a,\x1B[2J\n"); }), contains("\"\\x1B[2J\""));
}

TEST_CASE("split leaves surplus text in its last field, and knows no quotes") {
  CHECK(at_every_boundary(split<"a", "b">(", "), "x, y, z\n,x,, y\n\"p, q\"\n") ==
        "x\ty, z\n,x,\ty\n\"\"\"p\"\t\"q\"\"\"\n");
  CHECK(run_through(split<"a", "b">(white_space), "  x \t y  z \n\t\np q\n") == "x\ty  z\np\tq\n");
  CHECK_THAT(get_error([] { split<"a", "b">(""); }), contains("separator"));
}

TEST_CASE("split gives the same away from the source") {
  auto const later = filter<"line">([](auto line) { return !line.starts_with('#'); }) | pairs();
  CHECK(run_through(later, "#x\na,1\n\n,\nb,2") == "a\t1\nb\t2\n");
  CHECK(run_through(split<"id", "rest">(':') | pairs().of<"rest">(), "7:a,1\n") == "7\ta\t1\n");
}

TEST_CASE("where every field is optional, a row of separators is a row of nulls") {
  auto const nullable = split<field<"a", optional<int>>, field<"b", optional<std::string>>>(',');
  CHECK(run_through(nullable, "1,x\n,\n\n,y\n") == "1\tx\n\t\n\ty\n");
  CHECK(run_through(split<field<"a", optional<int>>>(','), "1\n\n2\n") == "1\n\n2\n");
}

TEST_CASE("formats can be given for the whole split and for single fields") {
  auto const prices = split<field<"a", optional<double>>, field<"b", optional<double>>>(
                          ';', {.null_values = {"NA"}})
                          .with<"b">({.decimal_mark = ','});
  CHECK(run_through(prices, "1.5;2,5\nNA;NA\n") == "1.5\t2.5\n\t\n");
}

TEST_CASE("a record over the limit is rejected, however the input is cut") {
  std::string const text =
      "a,1\n" + std::string(97, 'k') + ",2\n" + std::string(98, 'k') + ",3\nb,4";
  for (std::size_t const bytes : {1U, 7U, 100U, 1000U}) {
    for (bool const is_stream : {false, true}) {
      auto const lines = source(text_tap{text, is_stream}) | pairs();
      CHECK_THAT(get_error([&] { get_output(lines, {.record_limit = 100, .piece_bytes = bytes}); }),
                 contains("line 3: the record is longer than the limit of 100 bytes"));
      CHECK(get_output(lines, {.record_limit = 101, .piece_bytes = bytes}).size() ==
            text.size() + 1);
    }
  }
}

TEST_CASE("the report accounts for every record") {
  std::string text;
  auto const report =
      run(source(text_tap{"a,1\n\n,\nb,2\nb,3\n"}) | pairs() | sink(string_tap{&text}),
          {.piece_bytes = 4});
  CHECK(report.records_read == 5);
  CHECK(report.rows_skipped == 2);
  CHECK(report.rows_read() == 3);
  CHECK(report.rows_written == 3);
}

TEST_CASE("tab-separated output quotes what would break a row") {
  using raw_fields = std::pair<std::string, optional<std::string>>;
  std::vector<raw_fields> const values{
      {"a\tb", "c\nd"}, {"5\"", ""}, {"", std::nullopt}, {"", "x"}};
  CHECK(get_output(rows<"a", "b">(values)) == "\"a\tb\"\t\"c\nd\"\n\"5\"\"\"\t\"\"\n\"\"\t\n\tx\n");
  CHECK(get_output(rows({"one \"field\"\tas it is"})) == "one \"field\"\tas it is\n");
}

TEST_CASE("text_line names the line, and chooses the fields that it writes") {
  CHECK(get_output(source(text_tap{"a\nb\n"}, text_line<"message">) | sort_by<desc<"message">>) ==
        "b\na\n");
  std::string text;
  run(source(text_tap{"a,\nb,2\n"}, text_line<"at", "entry">) |
      split<"key", field<"n", optional<int>>>(',').of<"entry">() |
      sink(string_tap{&text}, text_line<"n", "at">({.null_text = "null"})));
  CHECK(text == "null\t0\n2\t3\n");
}

TEST_CASE("a test for a record's first line keeps stack traces whole") {
  auto const events = [](text_tap const& tap) {
    return source(tap,
                  text_line<>.starting_where([](auto line) { return line.starts_with('['); })) |
           filter<"line">(
               [](auto event) { return event.ends_with("bad") ? throw error("refused") : true; });
  };
  CHECK(get_outcome_at_every_boundary(
            events, "top\n[1] a\r\n  at f\r\n\r\n  at g\r\n[2] b\n[3] c\n  at h") ==
        "0\ttop\n4\t\"[1] a\n  at f\n\n  at g\"\n29\t[2] b\n35\t\"[3] c\n  at h\"\n");
  CHECK(get_outcome_at_every_boundary(events, "[1]\n[2]\n bad\n[3]\n bad") ==
        "input, line 2: refused");
}

TEST_CASE("join_fields and format_fields make one field of several") {
  auto const table = source(text_tap{"a,7,1.5\nbc,,2\n"}) |
                     split<"key", field<"n", optional<int>>, field<"price", decimal<2>>>(',');
  CHECK(get_output(table | join_fields<>) == "a\t7\t1.50\nbc\t\t2.00\n");
  CHECK(get_output(table | join_fields<"n", "key">.into<"both">()(", ") | sort_by<"both">) ==
        ", bc\n7, a\n");
  CHECK(get_output(table | format_fields<"{:>2}|{:03d}|{:>5}">) == " a|007| 1.50\nbc|| 2.00\n");
  CHECK(get_output(rows<"flag", "small", "large">({std::tuple{true, std::int8_t{-7}, UINT64_MAX}}) |
                   format_fields<"{0} {0:d} {1:+} {2:#x} {{}}">) ==
        "true 1 -7 0xffffffffffffffff {}\n");
}
