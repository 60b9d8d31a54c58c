// Records that may or may not be rows. Each is read correctly or rejected, and never guessed at.
#include "support.hpp"
#include "table_readers.hpp"

using namespace sluice;
using namespace testing;

namespace {

std::string read_words(std::string const& text, dialect const& options = {}) {
  return read_with(csv<"word">(options), text);
}

std::string read_triples(std::string const& text, dialect const& options = {}) {
  return read_with(delimited<"a", "b", "c">(options), text);
}

std::string read_lines(std::string const& text) {
  return get_outcome_at_every_boundary([](text_tap const& tap) { return source(tap); }, text);
}

std::string write_word(std::string const& word, dialect const& options = {}) {
  std::string text;
  run(rows<"word">({word}) | sink(string_tap{&text}, csv<>(options)));
  return text;
}

constexpr char const* rent_ledger = "Date,Text,Amount\n2024-05-01,Rent,800.00\n";
constexpr char const* rent_row = "2024-05-01\tRent\t800.00\n";

}  // namespace

TEST_CASE("a row that equals the header is skipped only if it cannot be data") {
  CHECK(read_words("word\nsword\nword\n") == "sword\nword\n");
  CHECK(read_ledger(rent_ledger + "Date,Text,Amount\n"s) == rent_row);
  CHECK_THAT(read_words("word,x\na,b\nword,x\n"),
             contains("line 3") && contains(".repeated_headers"));
}

TEST_CASE("repeated_headers settles what a row that equals the header is") {
  CHECK(read_words("word,x\na,b\nword,x\n", {.repeated_headers = repeated_header::skip}) == "a\n");
  CHECK(read_words("word,x\na,b\nword,x\n", {.repeated_headers = repeated_header::data}) ==
        "a\nword\n");
}

TEST_CASE("a row above the header that parses as data is an error") {
  CHECK_THAT(read_ledger("2024-04-01,,700.00\n"s + rent_ledger),
             contains("line 1: this row is above the header") && contains(".skip_rows = 1"));
  CHECK(read_ledger("Statement for May\n"s + rent_ledger) == rent_row);
}

TEST_CASE("stray quotes that would merge complete rows are an error, unless .quote is set") {
  std::string const text = "1\t\"Untitled\tx\n2\tplain\ty\n3\tsingle 12\"\tz\n";
  CHECK_THAT(read_triples(text), contains("line 1") && contains(".quote"));
  CHECK(read_triples(text, {.quote = ""}) ==
        "1\t\"\"\"Untitled\"\tx\n2\tplain\ty\n3\t\"single 12\"\"\"\tz\n");
  CHECK(read_triples(text, {.quote = '"'}) == text);
  CHECK(read_triples("1\t\"two\nlines\"\tz\n") == "1\t\"two\nlines\"\tz\n");
}

TEST_CASE("a last row that is labelled as a total is an error") {
  for (std::string const total :
       {"Total,,800.00\n", "TOTAL:,,800.00", ",Grand total,800.00\r\n\r\n"})
    CHECK_THAT(read_ledger(rent_ledger + total), contains("line 3") && contains(".footer_rows"));
  CHECK(read_ledger(rent_ledger + "2024-05-02,Total,1.00\n"s) ==
        rent_row + "2024-05-02\tTotal\t1.00\n"s);
}

TEST_CASE("a row that a csv sink writes is not taken for a total") {
  for (std::string const label : {"Total Wine", "total", "Sum:", "合計"}) {
    std::string text;
    run(rows<"Date", "Text", "Amount">({std::tuple{label, ""s, 12}}) |
        sink(string_tap{&text}, csv<>));
    CHECK(read_ledger(text) == label + "\t\t12.00\n");
  }
}

TEST_CASE("skip_rows and footer_rows skip rows, which are counted by reason") {
  CHECK(read_ledger(rent_ledger + "Total,,800.00\n"s, {.footer_rows = 0}) ==
        rent_row + "Total\t\t800.00\n"s);
  std::string const text =
      "a,b,1\n"s + rent_ledger + "\n# note\nDate,Text,Amount\nTotal,,800.00\nEnd\n";
  dialect const options{.comment = "#", .skip_rows = 1, .footer_rows = 2};
  CHECK(read_ledger(text, options) == rent_row);

  std::string output;
  auto const report =
      run(source(text_tap{text}, ledger_scheme(options)) | sink(string_tap{&output}));
  using enum skip_reason;
  for (skip_reason const reason : {title, header, blank, comment, repeated_header})
    CHECK(report.get_skipped_count(reason) == 1);
  CHECK(report.get_skipped_count(footer) == 2);
  CHECK(report.rows_skipped == 7);
}

TEST_CASE("a surplus separator that would shift the fields of a split is an error") {
  auto const cities = split<"name", "city", field<"age", int>>(',') | retain<"city">;
  CHECK(run_through(cities, "Smith,Paris,41\n") == "Paris\n");
  CHECK_THAT(get_error([&] { run_through(cities, "\"Smith, J\",Paris,41\n"); }),
             contains("line 1: expected 3 fields, but found more"));
}

TEST_CASE("a NUL in text is an error") {
  CHECK_THAT(read_lines("a\n\0\0\0b\n"s), contains("line 2: the record has a NUL at byte 1"));
  CHECK_THAT(read_triples("a\0\t\0b\0\t\0c\0\n\0"s), contains("line 1") && contains("UTF-16LE"));
}

TEST_CASE("a lone CR ends a line only in a file that has no LF") {
  CHECK(read_lines("a\nb\rc\n") == "0\ta\n2\t\"b\rc\"\n");
  CHECK(read_lines("a\rb\nc\n") == "0\t\"a\rb\"\n4\tc\n");
  CHECK(read_lines("a\rb\r") == "0\ta\n2\tb\n");
  CHECK(read_words("word\na\rb\n") == "a\rb\n");
  CHECK(read_ledger("Report\rMay\nDate,Text,Amount\nx,\"a\rb\",1\n") == "x\t\"a\rb\"\t1.00\n");
  CHECK(read_words("word\ra\rb\n") == "a\nb\n");
}

TEST_CASE("Shift_JIS is read as Windows writes it") {
  for (std::string const name : {"Shift_JIS", "sjis"})
    CHECK(read_words("word\nC:\\dir/~user\x87\x40\n", {.encoding = name}) == "C:\\dir/~user①\n");
}

TEST_CASE("a character that would read back as another is not written") {
  for (std::string const name : {"CP932", "EUC-JP"})
    CHECK_THAT(get_error([&] { write_word("¥100", {.encoding = name}); }),
               contains("has no character"));
  CHECK(write_word("\\100", {.encoding = "CP932"}) == "word\n\\100\n");
}
