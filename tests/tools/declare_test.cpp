#include "support.hpp"

using namespace testing;

namespace {

/// What the program prints for `text`, on one line and without its comments.
std::string declare_text(std::string const& text, std::string const& flags = "") {
  temporary_directory const directory;
  directory.write("in", text);
  auto const result =
      run_shell(directory, "sluice-declare " + flags +
                               R"( in | sed 's,\(^\|  \)// .*,,; s/^ *//' | tr -d '\n')");
  return result.out + result.err;
}

}  // namespace

TEST_CASE(
    "sluice-declare gives each column the type that all its fields fit, and guesses at nothing") {
  temporary_directory const directory;
  directory.write("in",
                  "\xEF\xBB\xBFSales;;;;;;;;;;\r\n\r\n"
                  "id;\"a \"\"b\"\"\\\";zip;price;ratio;day;either;time;ok;;big\r\n"
                  "1;\"x;\ny\";01234;1,50;NA;31/01/2024;01/02/"
                  "2024;2024-01-02T03:04:05.678Z;yes;;12345678901234567890\r\n"
                  "-2;;99999;;1e+3;01/02/2024;03/04/2024;2024-01-02T03:04:05.000+09:00;no;;1\r\n");
  CHECK(run_shell(directory, "sluice-declare in").out ==
        R"(// Column 10 is left out, since it has no name.
csv<
    field<"id", std::int64_t>,
    field<"a \"b\"\\", std::optional<std::string>>,
    "zip",  // digits, which a number would not keep as they are
    field<"price", std::optional<decimal<2>>>,
    field<"ratio", std::optional<double>>,
    field<"day", date_as<"dd/MM/yyyy">>,
    "either",  // date_as<"dd/MM/yyyy"> or date_as<"MM/dd/yyyy">
    field<"time", timestamp<"yyyy-MM-dd'T'HH:mm:ss.SSSXXX">>,
    field<"ok", bool>,
    "big"  // too many digits for an integer
>
    .with<"price">({.decimal_mark = ','})
    .with<"ratio">({.null_values = {"NA"}})
)");
}

TEST_CASE(
    "sluice-declare reads files without a header or in other encodings, and reports what is "
    "wrong") {
  temporary_directory const directory;
  directory.write("in", "caf\xE9\t1,234\n");
  CHECK_THAT(run_shell(directory, "sluice-declare in").err,
             contains("is not UTF-8. Name its encoding with --encoding"));
  CHECK(run_shell(directory,
                  "gzip in; sluice-declare --no-header --separator '\t' --encoding latin1 in.gz")
            .out == R"(delimited<
    "c1",
    "c2"  // numbers, if you set .decimal_mark or .thousands_mark
>({.encoding = "latin1"})
)");
  CHECK_THAT(run_shell(directory, "echo 1 | gzip >upper.GZ; sluice-declare --job upper.GZ").out,
             contains("#include <sluice/gzip.hpp>"));
  CHECK_THAT(run_shell(directory, "sluice-declare - </dev/null").err,
             contains("standard input has no rows"));
  CHECK(run_shell(directory, "sluice-declare").status == 2);
}

TEST_CASE("sluice-declare finds the marks of amounts, and comments") {
  temporary_directory const directory;
  directory.write("in",
                  "# export\n"
                  "eu;sign;us;whole;either;time;twice;twice\n"
                  "1.234,50;12,50 €;$1,234.50;£7;$1,234;2024-01-02T03:04:05Z;;\n"
                  "# by; me\n"
                  "7,00;-1,00 €;-$0.10;£12;$5;2024-01-02T03:04:05.25Z;;\n");
  CHECK(run_shell(directory, "sluice-declare in").out ==
        R"(// Column 7 is left out, since the name "twice" is repeated.
// Column 8 is left out, since the name "twice" is repeated.
// Every line that starts with "#" is taken for a comment.
csv<
    field<"eu", decimal<2>>,
    field<"sign", decimal<2>>,
    field<"us", decimal<2>>,
    field<"whole", std::int64_t>,
    "either",  // numbers, if you set .decimal_mark or .thousands_mark
    field<"time", timestamp<"yyyy-MM-dd'T'HH:mm:ss.SSSXXX">>
>({.comment = "#"})
    .with<"eu">({.decimal_mark = ',', .thousands_mark = '.'})
    .with<"sign">({.decimal_mark = ',', .currency = "€"})
    .with<"us">({.thousands_mark = ',', .currency = "$"})
    .with<"whole">({.currency = "£"})
)");
  directory.write("colours", "#,code\n1,red\n#2,blue\n");
  directory.write("noted", "# export\n#,ip,id\n1,192.168.100.200,$007\n#2,172.217.160.110,$012\n");
  CHECK_THAT(run_shell(directory, "sluice-declare noted").out,
             contains("csv<\n    \"#\",\n    \"ip\",\n    \"id\"\n>({.comment = \"# \"})\n"));
  CHECK(run_shell(directory, "sluice-declare colours").out ==
        "csv<\n    \"#\",\n    \"code\"\n>\n");
}

TEST_CASE("sluice-declare tells a header from data") {
  std::string const id = R"(field<"c1", std::int64_t>)";
  CHECK(declare_text("1,2.5,2024-05-01\n2,3.5,2024-05-02\n") ==
        "delimited<" + id + R"(,field<"c2", decimal<1>>,field<"c3", date>>({.separator = ","}))");
  CHECK(declare_text("0,0\n1,2\n") ==
        "delimited<" + id + R"(,field<"c2", std::int64_t>>({.separator = ","}))");
  CHECK(declare_text("1|a|\n2|b|\n") == "delimited<" + id + R"(,"c2">({.separator = "|"}))");
  CHECK(declare_text("1\t2\n3\t4\n", "--header") ==
        R"(csv<field<"1", std::int64_t>,field<"2", std::int64_t>>)");
  for (char const* text :
       {"Ann,Paris\nBo,Paris\n", "A1,x\nB2,y\n", "Ann,unknown,5\nBo,3,6\nCy,4,7\n",
        "Ann,NA\nBo,3\n", "1,5;2,5\n3,5;4,5\n"})
    CHECK_THAT(declare_text(text), contains("delimited<") && !contains("skip_rows"));
  for (char const* text : {"name,city\nAnn,Paris\n", "name,2019,2020\nAnn,1,2\n",
                           "name,age\nAnn,unknown\nBo,3\nCy,4\n"})
    CHECK_THAT(declare_text(text), contains("csv<\"name\"") && !contains("({"));
}

TEST_CASE("sluice-declare proposes the options that a file needs, and no others") {
  std::string const header = "id,name,size\n";
  std::string const body = "1,a,2\n2,b,3\n3,c,4\n";
  std::string settings;
  for (int line = 0; line < 30; ++line) settings += "Gain,5\n";
  std::vector<std::pair<std::string, std::string>> const files{
      {header + "1,a,2,\n2,b,3,\n", ""},
      {"id,name,size,\n" + body, ""},
      {settings + header + body, ""},
      {"sep=^\nid^name^size\n1^a^2\n", ""},
      {"id,name,size\r1,a,2\r2,b,3\r", ""},
      {header + "1,a\rb\rc\rd\re\rf\rg\rh,2\n2,b,3\n", ""},
      {header + body + header + body, ""},
      {"Bank, Statement, May\n" + header + body, ".skip_rows = 1"},
      {header + ",,[kg]\n" + body, ".skip_after_header = 1"},
      {header + "-,,-\n" + body, ".skip_after_header = 1"},
      {"Gain,high,5\nMode,slow,safe\n" + header + body, ".skip_rows = 2"},
      {"id,,\n,name,size\n" + body, ".header_rows = 2"},
      {header + body + "Total,,9\nEnd of statement\n", ".footer_rows = 2"},
      {header + body + "\nOther table\nkey,value\nx,y\n", ".ends_at_blank_row = true"},
      {header + body + "\n" + body + "\nOther table\nkey,value\nx,y\n",
       R"(.end_marker = "Other table")"},
      {header + body + "4,d,5,x\n", ".ignore_extra_fields = true"},
      {header + "1,'a,b',2\n2,'c',3\n", R"(.quote = '\'')"},
      {header + "1,\"a \\\"b\\\"\",2\n", R"(.escape = '\\')"},
      {header + "1,\"a,2\n" + body, R"(.quote = "")"},
      {"id name size\n1 a 2\n2 b 3\n", R"(.separator = " ")"},
      {"id\tname\tsize\n1\ta\\\nb\t2\n", ".dump = dump_format::mysql"},
  };
  for (auto const& [text, options] : files) {
    INFO(text);
    CHECK(declare_text(text) ==
          R"(csv<field<"id", std::int64_t>,"name",field<"size", std::int64_t>>)" +
              (options.empty() ? "" : "({" + options + "})"));
  }
  CHECK_THAT(declare_text(header + "4,d\n" + body), contains(".pad_short_rows = true"));
  CHECK(
      declare_text("1\t\\N\n2\ta\\nb\n\\.\n") ==
      R"(delimited<field<"c1", std::int64_t>,field<"c2", std::optional<std::string>>>({.dump = dump_format::postgresql}))");
  CHECK(declare_text("#Version: 1.0\n\n#Fields: date bytes\n2024-05-01 512\n2024-05-02 -\n") ==
        R"(w3c_log<field<"date", date>,field<"bytes", std::optional<std::int64_t>>>)");
  CHECK(
      declare_text("x,x\nA,1,2\nB,3,4\n") ==
      R"(delimited<"c1",field<"c2", std::int64_t>,field<"c3", std::int64_t>>({.separator = ",", .header = true}))");
  CHECK(declare_text("\xFF\xFEn\0\n\0001\0"s) ==
        R"(csv<field<"n", std::int64_t>>({.encoding = "UTF-16"}))");
}

TEST_CASE("sluice-declare gives the reader's error where no option reads its sample") {
  CHECK_THAT(declare_text("id,name,size\n1,a,2\n2,Smith, J,3\n3,c,4\n"),
             contains("line 3: expected 3 columns") && !contains("csv<"));
}

TEST_CASE("sluice-declare leaves codes as text, and makes text with empty fields optional") {
  CHECK(
      declare_text("id,version,code,key,amount\n1,1.10,12E3,a,(12.50)\n2,1.1,15,,3.00-\n") ==
      R"(csv<field<"id", std::int64_t>,"version","code",field<"key", std::optional<std::string>>,field<"amount", decimal<2>>>)");
}

TEST_CASE("sluice-declare declares JSON Lines, and an array of objects") {
  std::string const first =
      R"({"id":1,"user":{"zip":"007","day":"2024-05-01"},"tags":["}"],"x":1.5e3,"any":1})";
  std::string const second = R"({"id":2,"user":null,"tags":[],"x":NaN,"any":"a","ok":true})";
  std::string const expected =
      R"(json_lines<field<"id", std::int64_t>,field<"user.zip", std::optional<std::string>>,)"
      R"(field<"user.day", std::optional<date>>,field<"tags", raw_json>,field<"x", double>,"any",)"
      R"(field<"ok", std::optional<bool>>>)";
  CHECK(declare_text(first + "\n\n" + second + "\n") == expected);
  CHECK(declare_text("[\n " + first + ",\n " + second + "\n]\n") == expected);
  CHECK(declare_text("[]\n[" + first + "][" + second + "]\n") == expected);
  CHECK_THAT(declare_text(first + "\n" + "{\"id\":\n"),
             contains("line 2: ") && contains("not one whole JSON object"));
  CHECK_THAT(declare_text("[" + first + ",\n"), contains("the JSON array is not closed"));
}

TEST_CASE("sluice-declare ignores the JSON record in which its sample ends") {
  std::string const record = R"({"text":")" + std::string(1'500'000, 'x') + "\"}";
  for (auto const& [start, separator, end] :
       {std::array{"", "\n", ""}, {"[", ",", "]"}, {"[", "][", "]"}})
    CHECK(declare_text(fmt::format("{1}{0}{2}{0}{2}{0}{3}", record, start, separator, end)) ==
          R"(json_lines<"text">)");
}

TEST_CASE("sluice-declare takes the last #Fields directive, unless another header follows it") {
  CHECK(declare_text("#Fields: a\n#Fields: b c\r\n\r\nx y\r\n") == R"(w3c_log<"b","c">)");
  std::string const columns = R"(<field<"id", std::int64_t>,field<"size", std::int64_t>>)";
  // The reader skips a line that only repeats the directive.
  CHECK(declare_text("#Fields: id size\nid size\n1 5\n2 6\n") == "w3c_log" + columns);
  CHECK(declare_text("#Fields: id,size\nid,size\n1,5\n2,6\n") == "w3c_log" + columns);
  CHECK_THAT(declare_text("#Fields: id size\nid;size\n1;5\n2;6\n"), contains("csv" + columns));
}

TEST_CASE("sluice-declare names an epoch type where a column's name and range both suggest it") {
  temporary_directory const directory;
  directory.write("in",
                  "ts,createdAt,id,time_ms,date,status\n"
                  "1700000000,1700000000000,1700000000,250,2024010112,1700000000\n"
                  "0,1700000000001,1700000001,1700000000,2024010113,1700000001\n");
  CHECK(run_shell(directory, "sluice-declare in | grep //").out ==
        R"(    field<"ts", std::int64_t>,  // epoch_seconds, if it is a time since 1970
    field<"createdAt", std::int64_t>,  // epoch_milliseconds, if it is a time since 1970
)");
  CHECK_THAT(
      run_shell(directory, R"(echo '{"event":{"time":1700000000000000}}' | sluice-declare -)").out,
      contains("std::int64_t>  // epoch_microseconds"));
}

TEST_CASE("sluice-declare declares the partition fields below a directory or a glob") {
  temporary_directory const directory;
  auto const result = run_shell(directory, R"(
    first=run=1/day=2024-01-01/a%2Fb=1/size=1/price=1,5/id=7
    second=run=1/DAY=2024-01-02/a%2Fb=__HIVE_DEFAULT_PARTITION__/size=__SLUICE_EMPTY__/price=2/id=8/x=1
    mkdir -p $first $second
    touch $first/part.csv
    printf 'id\n8\n' >$second/part.csv
    sluice-declare run=1 | sed 's,"run=1/D.*",FILE,')");
  CHECK(result.out == R"(// The sample is from FILE, the largest of 2 files.
// The partition field "id" is left out, since the files have a field of that name.
// The partition field "x" is left out, since some files are in no such directory.
source("run=1", csv<
    field<"id", std::int64_t>
>).partitioned_by<
    field<"DAY", date>,
    field<"a/b", std::optional<std::int64_t>>,
    "size",
    "price"
>()
)");
  CHECK_THAT(
      run_shell(directory, "sluice-declare --job 'run=*/DAY=*'").out,
      contains(
          "files.source(input_scheme).partitioned_by<\n        field<\"run\", std::int64_t>,"));
  CHECK_THAT(run_shell(directory, "sluice-declare $(find run=1/DAY* -type f)").out,
             contains("csv<") && !contains("partition"));
}
