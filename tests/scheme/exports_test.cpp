// Files as other programs export them. Each is read with no option, or its error names the option.
#include "support.hpp"
#include "table_readers.hpp"

using namespace sluice;
using namespace testing;

namespace {

std::string const ledger_header = "Date,Text,Amount\n";
std::string const ledger_body = "05-01,Rent,-700.00\n05-02,Pay,9.50\n";
std::string const ledger_rows = "05-01\tRent\t-700.00\n05-02\tPay\t9.50\n";

std::string repeat_text(std::string const& text, std::size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

/// For a text that is too long to split at every offset.
std::string read_long_ledger(std::string const& text, dialect const& options = {}) {
  std::string output;
  std::string const message = get_error([&] {
    output = get_output(source(text_tap{text}, ledger_scheme(options)),
                        {.threads = 2, .piece_bytes = 900});
  });
  return output.empty() ? message : output;
}

/// The rows of a ledger, and then its trap, which must not depend on the morsel size.
std::pair<std::string, std::string> trap_ledger(std::string const& text) {
  temporary_directory const directory;
  auto const read = [&](std::size_t morsel_bytes) {
    std::string rows;
    run(source(text_tap{text, morsel_bytes % 2 == 0}, ledger_scheme) | sink(string_tap{&rows}) |
            trap(directory / "bad", sink_mode::replace, 100),
        {.threads = 2, .piece_bytes = morsel_bytes});
    return std::pair(rows, directory.read("bad"));
  };
  auto whole = read(1 << 20);
  for (std::size_t const morsel_bytes : {1U, 2U, 7U, 20U, 33U}) CHECK(read(morsel_bytes) == whole);
  return whole;
}

}  // namespace

TEST_CASE("trailing separators on the rows, on the header or on both are read by default") {
  for (char const* text : {
           "Date,Text,Amount\n05-01,Rent,-700.00,\n05-02,Pay,9.50,\n",
           "Date,Text,Amount,\n05-01,Rent,-700.00\n05-02,Pay,9.50\n",
           "Date,Text,Amount,\r\n05-01,Rent,-700.00,,,\r\n05-02,Pay,9.50,,,\r\n",
           "Date;Text;Amount\n05-01;Rent;-700.00;\"\n\"\n05-02;Pay;9.50; \n",
       })
    CHECK(read_ledger(text) == ledger_rows);
  CHECK(read_ledger("Date,Text,Amount\n05-01,Rent,-700.00,\n05-02,Pay,9.50\n05-03,Tip,,\n") ==
        ledger_rows + "05-03\tTip\t\n");
  CHECK(read_pairs("1|a|\n2||\n", {.separator = '|'}) == "1\ta\n2\t\n");

  std::string const rows = repeat_text("05-01,Rent,-700.00,\r\n", 100);
  CHECK(read_long_ledger(ledger_header + rows) == repeat_text("05-01\tRent\t-700.00\n", 100));
  CHECK_THAT(read_long_ledger(ledger_header + rows + "05-01,Rent,1,5\n" + rows),
             contains("line 102: expected 3 columns"));
}

TEST_CASE("an empty extra field is an error where a stray or lost separator would explain it") {
  CHECK_THAT(read_ledger(ledger_header + "05-01,Flat 1,2,\n" + ledger_body),
             contains("line 2: expected 3"));
  CHECK_THAT(read_pairs("1|a|\n2|b|\n3|\n", {.separator = '|'}), contains("line 3: expected 2"));
  // The last column cannot be empty here, so nothing has shifted.
  CHECK(read_with(csv<"name", field<"age", optional<int>>, field<"born", date>>,
                  "name,age,born\nAnn,1,2000-01-01\nBo,,2001-12-31,\n") ==
        "Ann\t1\t2000-01-01\nBo\t\t2001-12-31\n");
}

TEST_CASE("settings above the header, and a line that names the separator, are read by default") {
  CHECK(read_long_ledger(repeat_text("Gain,5\n", 30) + ledger_header + ledger_body) == ledger_rows);
  CHECK(read_ledger("Account 1234,,\n,,\n" + ledger_header + ledger_body) == ledger_rows);
  CHECK_THAT(read_ledger("04-30,,\n" + ledger_header + ledger_body), contains("may be data"));
  CHECK(read_ledger("sep=^\r\nDate^Text^Amount\r\n05-01^a,b^1\r\n") == "05-01\ta,b\t1.00\n");
  CHECK(read_with(csv<"word">, "\"sep=;\"\nword;n\na;1\n") == "a\n");
  CHECK(read_pairs("sep=;\na;b\n") == "a\tb\n");
  CHECK(read_pairs("sep=;\na;b\n", {.separator = ';'}) == "sep=\t\na\tb\n");
}

TEST_CASE("the option that an error names reads the file, and padding is not advised") {
  struct advised_file {
    std::string text;
    std::string advice;
    dialect options;
  };
  std::string const ledger = ledger_header + ledger_body;
  std::vector<advised_file> const files{
      {"Bank, Statement, May\n\n" + ledger, ".skip_rows = 2", {.skip_rows = 2}},
      {ledger_header + "day,,EUR\n" + ledger_body,
       ".skip_after_header = 1",
       {.skip_after_header = 1}},
      {ledger_header + "all in EUR\n\n---,---,---\n" + ledger_body,
       ".skip_after_header = 2",
       {.skip_after_header = 2}},
      {ledger + "End of statement", ".footer_rows = 1", {.footer_rows = 1}},
      {ledger + "Total,,-690.50\n\nEnd of statement\n,,page 1\n\n",
       ".footer_rows = 3",
       {.footer_rows = 3}},
      {ledger + ",,\nOther table\nx,y,1\n", ".ends_at_blank_row", {.ends_at_blank_row = true}},
      {ledger + "Other table\nx,y,1\n", ".end_marker", {.end_marker = "Other"}},
      {ledger_header + "05-01,Rent,-700.00\n# a note\n05-02,Pay,9.50\n",
       ".comment = \"#\"",
       {.comment = "#"}},
      {ledger_header + "05-01,Rent,-700.00,x\n05-02,Pay,9.50,y,z\n",
       ".ignore_extra_fields",
       {.ignore_extra_fields = true}},
      {"'Date','Text','Amount'\n05-01,'Rent',-700.00\n05-02,'Pay',9.50\n",
       R"(.quote = '\'')",
       {.quote = '\''}},
      {"Date Text Amount\n05-01 Rent -700.00\n05-02 Pay 9.50\n",
       ".separator = ' '",
       {.separator = ' '}},
      {"Date,,\n,Text,Amount\n" + ledger_body, ".header_rows = 2", {.header_rows = 2}},
  };
  for (auto const& [text, advice, options] : files) {
    INFO(text);
    CHECK_THAT(read_ledger(text), contains(advice) && !contains(".pad_short_rows"));
    CHECK(read_ledger(text, options) == ledger_rows);
  }

  CHECK_THAT(read_pairs("A title\na\tb\n"), contains(".skip_rows = 1"));
  CHECK(read_pairs("A title\na\tb\n", {.skip_rows = 1}) == "a\tb\n");
  CHECK_THAT(read_ledger(ledger + "05-03,'a,b',1\n"), contains(R"(.quote = '\'')"));
  CHECK(read_ledger(ledger + "05-03,'a,b',1\n", {.quote = '\''}) ==
        ledger_rows + "05-03\ta,b\t1.00\n");
  CHECK_THAT(read_ledger(ledger + "05-03,Tip\n"), contains(".pad_short_rows"));
  CHECK(read_ledger(ledger + "05-03,Tip\n", {.pad_short_rows = true}) ==
        ledger_rows + "05-03\tTip\t\n");
  CHECK_THAT(read_ledger(ledger + "05-03,Smith, J,1\n"),
             contains("must be quoted") && !contains(".ignore_extra_fields"));
  CHECK_THAT(read_ledger(ledger_header + "1,05-01,Rent,-700.00\n"),
             contains("delimited<...> with .header = true") && !contains(".ignore_extra_fields"));
}

TEST_CASE("the rows of a header are joined, and a merged cell is repeated where names need it") {
  std::string const text = "day,Q1,,Q2,,\n,min,max,min,max,note\n05-01,1,2,3,4,x\n";
  auto const scheme = ledger_scheme({.header_rows = 2}).bind<"Date">("day").bind<"Text">("note");
  CHECK(read_with(scheme.bind<"Amount">("Q1 min"), text) == "05-01\tx\t1.00\n");
  CHECK(read_with(scheme.bind<"Amount">("Q2 max"), text) == "05-01\tx\t4.00\n");
  CHECK(read_pairs("a\tb\nc\td\ne\tf\n1\t2\n",
                   {.header = true, .header_rows = 2, .skip_after_header = 1}) == "1\t2\n");
  CHECK_THAT(get_error([] { ledger_scheme({.header_rows = 0}); }), contains(".header = false"));
}

TEST_CASE("a table ends at a record, and its footer is counted from there") {
  std::string const text = ledger_header + "\n05-01,\"a\n\nEND\",1\nTotal,,1\n\n\"END\n\xFF";
  CHECK(read_ledger(text, {.ends_at_blank_row = true, .footer_rows = 1}) ==
        "05-01\t\"a\n\nEND\"\t1.00\n");
  CHECK_THAT(read_ledger(text, {.ends_at_blank_row = true}), contains("is labelled as a total"));
  CHECK(read_pairs("a\tb\n\"END\"\nc\td\n", {.end_marker = "END"}) == "a\tb\n");
}

TEST_CASE("parentheses and a trailing minus make an amount negative") {
  dialect const dollars{.thousands_mark = ',', .currency = '$'};
  auto const read_amount = [](std::string const& amount, dialect const& options) {
    return read_long_ledger(ledger_header + "d,t,\"" + amount + "\"\n", options);
  };
  for (char const* amount : {"(12.50)", "12.5-", "( 12.50 )"})
    CHECK(read_amount(amount, {}) == "d\tt\t-12.50\n");
  for (char const* amount : {"($1,200)", "$(1,200)", "1,200- $", "1,200 $-", "$1,200-"})
    CHECK(read_amount(amount, dollars) == "d\tt\t-1200.00\n");
  for (char const* amount : {"(-1)", "-1-", "+1-", "(1)-", "((1))", "(1", "()", "-", "-$-1"})
    CHECK_THAT(read_amount(amount, dollars), contains("is not"));
}

TEST_CASE("a #Fields directive names the columns of a W3C extended log") {
  std::string const iis =
      "#Version: 1.0\r\n#Fields: old\r\n#Fields: Text Date x Amount \r\n#Date: \"today\r\nRent "
      "05-01 - -700.00\r\n"
      "#Software: a b c\r\n#Fields: Text Date x Amount\r\nPay 05-02 - 9.50\r\n";
  CHECK(read_ledger(iis) == ledger_rows);
  CHECK(read_ledger(
            "#Version: 1.0\n#Fields: Date Text Amount\n05-01\tRent\t-700.00\n05-02\tPay\t9.50\n") ==
        ledger_rows);
  CHECK(read_ledger("#Fields: Date,Text,Amount\n" + ledger_body) == ledger_rows);
  CHECK(read_ledger("#Fields: Date Text Amount\n" + ledger_header + ledger_body,
                    {.comment = "#"}) == ledger_rows);
  CHECK(read_ledger("#Fields: Date Text Amount\n").empty());
  CHECK_THAT(read_ledger("#Fields: Date Text bytes\na b 1\n"),
             contains(R"(no column "Amount". The names found are "Date", "Text", "bytes")"));
  CHECK_THAT(read_ledger(iis + "#Fields: Date Text x Amount\n"),
             contains("line 9: the #Fields directive changes the columns"));

  std::string const rows = repeat_text("a b 1\n", 40);
  CHECK(read_long_ledger("#Fields: Date Text Amount\n" + rows + "#Remark: b 2\n" + rows) ==
        repeat_text("a\tb\t1.00\n", 80));
  CHECK(get_output(source(text_tap{"#Fields: uri bytes\n/ 512\n/a -\n"},
                          w3c_log<field<"bytes", optional<int>>>)) == "512\n\n");
}

TEST_CASE("a header that repeats a #Fields directive is not data") {
  auto const read_log = [](std::string const& text) {
    return get_output(source(text_tap{text}, w3c_log<"uri", "agent">));
  };
  std::string const head = "#Fields: uri agent\r\nuri agent\r\n";
  CHECK(read_log(head + "/ curl\r\n") == "/\tcurl\n");
  CHECK(read_log(head).empty());
  CHECK(get_output(source(text_tap{"#Fields: uri, agent\nuri, agent\n/, curl\n"},
                          csv<"uri", "agent">({.comment = "#"}))) == "/\tcurl\n");
  CHECK(read_log("#Fields: uri,agent\nuri,agent\n/,curl\n") == "/\tcurl\n");
  CHECK(read_log("#Fields: uri agent\nuri\tagent\n/\tcurl\n") == "/\tcurl\n");
  CHECK(read_log("#Fields: uri agent\nagent curl\n") == "agent\tcurl\n");
  CHECK_THAT(get_error([&] { read_log("#Fields: uri agent\nagent uri\ncurl /\n"); }),
             contains("its columns in another order"));
  std::string const part = "#Fields: Date Text Amount\nDate Text Amount\na b 1\n";
  CHECK(read_ledger(part + part) == repeat_text("a\tb\t1.00\n", 2));
}

TEST_CASE("//REPLACE after an encoding reads each invalid sequence as U+FFFD") {
  CHECK_THAT(read_pairs("a\tb\xFF\n"), contains(R"(.encoding = "UTF-8//REPLACE")"));
  CHECK(read_pairs("a\xE2\x82\t\xF0\x80é\xFF\n😀\t\xF0\x9F\x98", {.encoding = "UTF-8//REPLACE"}) ==
        "a�\t��é�\n😀\t�\n");
  CHECK(read_pairs("\x83\x7C\t\x83\n", {.encoding = "Shift_JIS//REPLACE"}) == "ポ\t�\n");
  CHECK(read_with(text_line<>({.encoding = "UTF-8//REPLACE"}), "a\x80z\n") == "0\ta�z\n");
}

TEST_CASE("a trap takes just the line of a stray quote, or says how many lines it took") {
  for (std::string const later :
       {"05-01,Rent,-700.00\n05-02,Pay,9.50\n", "05-01,Rent,-700.00\n05-02,\"Pay\",9.50\n"}) {
    auto const [rows, trapped] = trap_ledger(ledger_header + "04-30,\"Tip,1\n" += later);
    CHECK(rows == ledger_rows);
    CHECK_THAT(trapped, contains("input\t2\t") && contains("Tip,1\"\n") && !contains("Rent"));
  }
  for (std::string const record :
       {"05-03,\"a\nb\nc\"d,1\n", "05-03,\"a\nb\nc,1\n", "05-03,\"a,1\nx,y,2\nz,w\",3\n"}) {
    auto const [rows, trapped] = trap_ledger(ledger_header + ledger_body += record);
    CHECK(rows == ledger_rows);
    CHECK_THAT(trapped, contains("The record has 3 lines"));
  }
}
