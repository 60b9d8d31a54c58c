#include "support.hpp"
#include "table_readers.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// The rows of a table of people, or its error.
std::string people(std::string const& text, dialect const& options = {}) {
  return read_with(csv<"name", field<"age", optional<int>>, field<"born", date>>(options), text);
}

using field_pair = std::pair<optional<std::string>, optional<double>>;

std::string written(std::vector<field_pair> const& values, dialect const& options = {}) {
  std::string text;
  run(rows<"text", "number">(values) | sink(string_tap{&text}, csv<>(options)));
  return text;
}

constexpr char const* ann_and_bo = "Ann, A\t30\t1994-02-03\nBo\t\t2001-12-31\n";

}  // namespace

TEST_CASE("a table as people really save it reads as the clean one") {
  for (char const* text : {
           "name,age,born\n\"Ann, A\",30,1994-02-03\nBo,,2001-12-31\n",
           "\357\273\277name;age;born\r\nAnn, A;30;1994/2/3\r\nBo;;31 Dec 2001",
           " NAME \t\"Age\"\tBorn\rAnn, A\t 30.0 \tFeb 3, 1994\rBo\t\"\"\t20011231\r",
           "born|x|name|age|\n1994-02-03|\"|\"|Ann, A|30|\n2001-12-31|5\" disk|Bo||\n",
           "People, 2024,\n\n\"by \"\"us\"\"\"\n,,\nname,age,born\n\"Ann, A\",30,1994-02-03\n,,\n "
           "\nBo,,2001-12-31\n,\n",
           "age, name, born\n30, \"Ann, A\", 1994-02-03\n, Bo, 2001-12-31\n",
           "sep=;\nname;age;born\nAnn, "
           "A;30;1994-02-03\n\357\273\277Name;Age;Born\n\"name\";\"age\";\"born\"\nBo;;2001-12-"
           "31\n",
       }) {
    CHECK(people(text) == ann_and_bo);
  }
  for (char const* text : {"", "\n\n", ",,\n", "name,age,born"}) CHECK(people(text).empty());
}

TEST_CASE("a header that is missing, repeated or in doubt is an error that names the cause") {
  CHECK(people("nom;age;born\n") ==
        R"(input: the header has no column "name". The names found are "nom", "age", "born")");
  CHECK_THAT(people("Ann,30,1994-02-03\n"), contains("delimited<...>"));
  CHECK_THAT(people("name,age,born,age\n"),
             contains("line 1: the name \"age\" is repeated") && contains("\"born\""));
  CHECK_THAT(people("name,Age,born,AGE\n"), contains("is repeated"));
  CHECK(people("name,Age,age,born\nBo,1,2,2001-12-31\n") == "Bo\t2\t2001-12-31\n");
  CHECK_THAT(people("\nAnn,30,1994-02-03\nname,age,born\n"),
             contains("line 2: this row is above the header"));
  CHECK_THAT(people("name,age,born\nage,name,born\n"), contains("line 2: the header comes again"));
  CHECK_THAT(people("name,age,born\n", {.separator = ';'}), contains("has no column"));

  auto const read_once = [](std::string const& text) {
    return get_output(
        source(text_tap{text}, csv<"name", field<"age", optional<int>>, field<"born", date>>));
  };
  std::string titles;
  for (int i = 0; i < 999; ++i) titles += "t\n";
  CHECK(read_once(titles + "name,age,born\n").empty());
  CHECK_THAT(get_error([&] { read_once(titles + "t\nname,age,born\n"); }),
             contains("has no column"));
}

TEST_CASE("a bad record names its line and a remedy") {
  std::string const top = "name,age,born\n\"A\nB\",1,2000-01-01\n";
  CHECK_THAT(people(top + "Bo,2\n"),
             contains("line 4: expected 3 columns") && contains(".pad_short_rows"));
  CHECK_THAT(people(top + "Bo,2,2000-01-01,x\n"),
             contains("line 4: expected 3 columns") && contains("found 4"));
  CHECK_THAT(people(top + "Bo,2,03/02/1994\n"),
             contains("line 4: field \"born\"") && contains("date_as"));
  CHECK_THAT(people(top + "\"Bo\"x,2,2000-01-01\n"),
             contains("line 4: there is text after a closing quote"));
  CHECK_THAT(people(top + "\"B\no\",2,\"2000\n\nCy,3,2000-01-01\n"),
             contains("line 5: a quote opens on this line"));
  CHECK_THAT(people(top + "B\xF6,2,2000-01-01\n"), contains("line 4: the text is not UTF-8"));
  CHECK_THAT(people("\xFF\xFEn\0a\0"s),
             contains("line 1: the text is not UTF-8") && contains(".encoding"));
}

TEST_CASE("options pad, skip comments, trim, and change the quote and its escape") {
  CHECK(read_pairs("x\ty\n\t\n\"\"\t\n", {}) == "x\ty\n\t\n\"\"\t\n");
  CHECK(read_pairs("p,q\nx,y\np,q\n",
                   {.separator = ',', .header = true, .repeated_headers = repeated_header::skip}) ==
        "x\ty\n");
  CHECK(read_pairs("x\ny,z\n", {.separator = ',', .pad_short_rows = true}) == "x\t\ny\tz\n");
  CHECK(read_pairs("// it's,\"odd\n/x,\"\n//\"\n", {.separator = ',', .comment = "//"}) ==
        "/x\t\"\n//\"\n");
  CHECK(read_pairs(" x , \" y,\" \n", {.separator = ',', .trim = true}) == "x\t y,\n");
  CHECK(read_pairs("'it\\'s,',\\\n", {.separator = ',', .quote = '\'', .escape = '\\'}) ==
        "it's,\t\\\n");
  CHECK(read_pairs("\"x,y\n", {.separator = ',', .quote = ""}) == "\"\"\"x\"\ty\n");
  CHECK(read_pairs("x|||\"y\n\"||\"||z\n", {.separator = "||"}) == "x\t\"|\"\"y\"\n||\tz\n");
  CHECK(read_pairs("NA,\"NA\"\n", {.separator = ',', .null_values = {"NA"}}) == "\tNA\n");
}

TEST_CASE("another encoding is converted before the text is cut") {
  // In CP932, the second byte of ポ is | and that of 表 is a backslash.
  CHECK(read_pairs("\x83\x7C|\x95\x5C\n", {.separator = '|', .encoding = "CP932"}) == "ポ\t表\n");
  CHECK(read_pairs("\xFF\xFEx\0\t\0\xE9\0\r\0\n\0"s, {.encoding = "UTF-16"}) == "x\té\n");
  CHECK_THAT(read_pairs("a\tb\nc\t\x83", {.encoding = "CP932"}),
             contains("line 2: the text is not CP932"));
  CHECK_THAT(read_pairs("a\tb\n", {.encoding = "KLINGON"}), contains("iconv cannot convert"));

  CHECK(written({{"ポ", 1}}, {.encoding = "CP932"}) == "text,number\n\x83\x7C,1\n");
  CHECK_THAT(get_error([] { written({{"😀", 1}}, {.encoding = "CP932"}); }),
             contains("CP932 has no character"));
}

TEST_CASE("each file of a source has its own header, and skipped rows are counted") {
  temporary_directory const directory;
  directory.write("in/1.csv", "Title\n\nname,price\na,\"$1,000\"\nname,price\n");
  directory.write("in/2.csv", "price;name\n2;b\n\n");
  auto const prices =
      csv<"name", field<"price", int>>.with<"price">({.thousands_mark = ',', .currency = '$'});
  auto const report = run(source(directory / "in", prices) |
                          sink(directory / "out", csv<"price", "name">({.separator = ", "})));
  CHECK(directory.read("out") == "price, name\n1000, a\n2, b\n");
  CHECK(report.records_read == 8);
  CHECK(report.rows_skipped == 6);
}

TEST_CASE("a field's formats add up, and leave the scheme that they were added to as it was") {
  auto const marked =
      csv<field<"v", double>>({.thousands_mark = ' '}).with<"v">({.decimal_mark = ','});
  auto const priced = marked.with<"v">({.currency = '$'});
  CHECK(get_output(source(text_tap{"v\n$1 000,5\n"}, priced)) == "1000.5\n");
  CHECK_THAT(get_error([&] { return get_output(source(text_tap{"v\n$1\n"}, marked)); }),
             contains("set .currency"));
}

TEST_CASE("a comma in numbers is not the separator of a file of one column") {
  auto const scheme = csv<field<"v", double>>({.decimal_mark = ','});
  CHECK(get_output(source(text_tap{"v\n1,5\n"}, scheme)) == "1.5\n");
  CHECK(get_output(source(text_tap{"w,v\nx,\"1,5\"\n"}, scheme)) == "1.5\n");
}

TEST_CASE("a sink quotes only what needs it, and no rows still gives the header") {
  CHECK(written({}) == "text,number\n");
  CHECK(written({{"a,b", 1.5}, {"", std::nullopt}, {std::nullopt, -1}, {"x\r", 0}}) ==
        "text,number\n\"a,b\",1.5\n\"\",\n,-1\n\"x\r\",0\n");
  CHECK(written({{"NA", std::nullopt}, {"。", 1.5}},
                {.separator = "、", .decimal_mark = ',', .null_text = "NA", .header = false}) ==
        "\"NA\"、NA\n。、1,5\n");
  CHECK_THAT(get_error([] { written({{"a,b", 1}}, {.quote = ""}); }), contains("quoting is off"));
  CHECK_THAT(get_error([] { written({{"a", -1}}, {.null_text = "-1"}); }),
             contains("read back as null"));
}

TEST_CASE("the spreadsheet dialect keeps text from being read as a formula") {
  CHECK(
      written({{"=1+1", -2}, {"+a", 1}, {"-a", 1}, {"@a", 1}, {"a=b", 1}}, {.spreadsheet = true}) ==
      "\357\273\277text,number\r\n\"'=1+1\",-2\r\n\"'+a\",1\r\n\"'-a\",1\r\n\"'@a\",1\r\na=b,"
      "1\r\n");
}

TEST_CASE("an unclosed quote is rejected at the record limit") {
  std::string const text = "word,b\n1,2\n3,\"" + std::string(200'000, '\n');
  CHECK_THAT(get_error([&] {
               get_output(source(text_tap{text}, csv<"word">),
                          {.record_limit = 50'000, .piece_bytes = 4096});
             }),
             contains("line 3: a quote is not closed within the limit"));
}
