#include "plain_dumps.hpp"
#include "split_reading.hpp"
#include "support.hpp"
#include "table_readers.hpp"

using namespace sluice;
using namespace testing;

namespace {

using text_pair = std::pair<optional<std::string>, optional<std::string>>;

dialect const postgresql_dump{.dump = dump_format::postgresql};
dialect const mysql_dump{.dump = dump_format::mysql};

std::string write_pairs(std::vector<text_pair> const& pairs, dialect const& options) {
  std::string text;
  run(rows<"a", "b">(pairs) | sink(string_tap{&text}, pair_scheme(options)));
  return text;
}

}  // namespace

TEST_CASE("a dump has escape sequences, \\N for null, and no quotes") {
  for (dialect const& options : {postgresql_dump, mysql_dump}) {
    CHECK(read_pairs("a\\nb\\tc\t\\\\N\n\\N\t\n\t\n\"x\ty\\\nz\\\t\\\\\n", options) ==
          "\"a\nb\tc\"\t\\N\n\t\"\"\n\"\"\t\"\"\n\"\"\"x\"\t\"y\nz\t\\\"\n");
    CHECK(read_ledger("Date\tText\tAmount\r\n\\N\tTotal\t\\N\r\nTotal\t\t1\r\n", options) ==
          "\tTotal\t\nTotal\t\t1.00\n");
  }
  CHECK(read_pairs("\\101\\x42\\303\\251\\v\t\\xg\\Z\n\\.\n", postgresql_dump) == "ABé\v\txgZ\n");
  CHECK(read_pairs("\\101\\Z\\0\tx\r\na\tb\n", mysql_dump) == "101\x1A\0\t\"x\r\"\na\tb\n"s);
  CHECK_THAT(read_pairs("a\tb\n\\377\tc\n", postgresql_dump),
             contains("line 2: the escape sequences"));
  CHECK_THAT(get_error([] { pair_scheme({.quote = '"', .dump = dump_format::mysql}); }),
             contains("cannot be combined"));
}

TEST_CASE("the errors of a dump that is read as plain text name the options that read it") {
  for (char const* text : {"a\\\nb\tc\n", "a\tb\\\nc\n", "a\\\tb\tc\n"}) {
    CHECK_THAT(read_pairs(text),
               contains(".dump = dump_format::mysql") && !contains(".pad_short_rows"));
    CHECK_THAT(read_pairs(text, mysql_dump), !contains("line"));
  }
  CHECK_THAT(read_ledger("Date\tText\tAmount\na\tb\t\\N\n"), contains(".dump = "));
  std::string const script = "COPY t (a, b) FROM stdin;\nx\ty\n\\.\n\nCOMMIT;\n";
  CHECK_THAT(read_pairs(script, {.dump = dump_format::postgresql, .skip_rows = 1}),
             contains(R"(.end_marker = "\\.")"));
  CHECK(
      read_pairs(script, {.dump = dump_format::postgresql, .skip_rows = 1, .end_marker = "\\."}) ==
      "x\ty\n");
}

TEST_CASE("a sink writes a dump with escape sequences") {
  std::vector<text_pair> const pairs{{"a\tb\r\n", std::nullopt}, {"", "\\N\""}};
  for (dialect const& options : {postgresql_dump, mysql_dump})
    CHECK(write_pairs(pairs, options) == "a\\tb\\r\\n\t\\N\n\t\\\\N\"\n");
  CHECK(write_pairs({{"a\0"s, "b,"}}, {.separator = ',', .dump = dump_format::mysql}) ==
        "a\\0,b\\,\n");
  CHECK_THAT(get_error([] { write_pairs({{"a\0"s, ""}}, postgresql_dump); }),
             contains("cannot hold a NUL"));
}

TEST_CASE(
    "random dumps read as a byte-at-a-time reader reads them, and are written back the same") {
  random_generator random(21);
  for (int round = 0; round < 12; ++round) {
    bool const is_mysql = round % 2 == 0;
    dialect const& options = is_mysql ? mysql_dump : postgresql_dump;
    std::vector<std::string> const parts{"a",
                                         "N",
                                         "é",
                                         "\"",
                                         " ",
                                         "\\\\",
                                         "\\N",
                                         "\\n",
                                         "\\r",
                                         "\\\t",
                                         "\\\n",
                                         "\\x41",
                                         "\\101",
                                         "\\Z",
                                         "\\\xEF\xBB\xBF",
                                         std::string(62, '\\')};
    std::string text;
    for (int row = 0; row < 300; ++row) {
      text += random.text(parts, 3) + '\t';
      text += random.text(parts, 3) + '\n';
    }
    std::vector<text_pair> expected;
    for (dump_row const& row : read_dump_plainly(text, is_mysql))
      expected.emplace_back(row[0], row[1]);
    std::string const written = write_pairs(expected, options);
    CHECK(read_dump_plainly(written, is_mysql) == read_dump_plainly(text, is_mysql));

    std::string const expected_output = write_pairs(expected, {});
    for (std::string const& dump : {text, written}) {
      std::string const output =
          get_output(source(text_tap{dump, round % 4 < 2}, pair_scheme(options)),
                     {.threads = 2, .piece_bytes = round < 4 ? 1 << 20 : 1 + random.below(500)});
      CHECK(find_difference(output, expected_output) == no_difference);
    }
  }
}

TEST_CASE("dumps and trailing separators read the same in the splits of a cluster") {
  temporary_directory const directory;
  std::string dump;
  std::string table = "sep=|\n";
  for (int row = 0; row < 20; ++row) {
    dump += fmt::format("{}\\\n\\\n\\\\\t\\\nb\\\\\n", row);
    table += fmt::format("{}|\"a|\nb|\"|\n", row);
  }
  for (auto const& [text, options] :
       {std::pair(dump + "\\.\n", postgresql_dump), std::pair(dump, mysql_dump),
        std::pair(table, dialect{.quote = '"'})}) {
    std::string const expected = get_output(source(text_tap{text}, pair_scheme(options)));
    for (std::uint64_t split_bytes = 7; split_bytes < 40; split_bytes += 3)
      CHECK(read_in_splits(directory.write("in", text), pair_scheme(options), split_bytes) ==
            expected);
  }
}
