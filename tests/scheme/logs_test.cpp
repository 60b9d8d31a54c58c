#include <chrono>

#include <sluice/logs.hpp>

#include "log_round_trip.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// The rows with `|` between their fields, or the error.
std::string read_log(auto const& scheme, std::string const& text) {
  std::string outcome;
  try {
    outcome = get_output(source(text_tap{text}, scheme), {.threads = 2, .piece_bytes = 64});
  } catch (error const& failure) {
    return failure.what();
  }
  std::ranges::replace(outcome, '\t', '|');
  return outcome;
}

constexpr auto logfmt_events = logfmt<"level", field<"message", optional<std::string>>,
                                      field<"n", optional<int>>, field<"retry", optional<bool>>>;

}  // namespace

TEST_CASE("an access log reads in the common and combined formats, and their usual variants") {
  auto const [before, after, expected_before, expected_after] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"1.2.3.4 - -", R"("GET /a?b=1 HTTP/1.1" 200 512)", "|1.2.3.4||",
            "GET /a?b=1 HTTP/1.1|GET|/a?b=1|HTTP/1.1|200|512|||"},
           {"::1 ident frank", R"x("POST / HTTP/2" 304 - "http://a/" "Agent (X11)")x",
            "|::1|ident|frank", "POST / HTTP/2|POST|/|HTTP/2|304||http://a/|Agent (X11)|"},
           {"h - Ann Lee", R"("-" 408 0 "-" "-" 0.003 x)", "|h||Ann Lee", "||||408|0|||0.003 x"},
           {"a.test:80 1.2.3.4 - -", R"("GET /a b" 400 1)", "a.test:80|1.2.3.4||",
            "GET /a b|GET|/a b||400|1|||"},
           {R"(h - "")", R"("GET /\"\x22\\ HTTP/1.0" 404 1)", "|h||",
            R"("GET /""""\ HTTP/1.0"|GET|"/""""\"|HTTP/1.0|404|1|||)"},
           {"h - -", R"("\x16\x03 \xA1" 400 1)", "|h||", R"(\x16\x03 \xA1||||400|1|||)"}}));
  CHECK(read_log(access_log, "\r\n" + before + " [01/May/2024:10:00:00 +0200] " + after + "\r\n") ==
        expected_before + "|01/May/2024:08:00:00 +0000|" + expected_after + "\n");
}

TEST_CASE("a line that is not of an access log is an error that names the missing part") {
  auto const [line, reason] = GENERATE(table<std::string, std::string>(
      {{"no log", "before the time"},
       {R"(1.2.3.4, 5.6.7.8 - - [01/May/2024:10:00:00 +0200] "-" 200 1)", "before the time"},
       {R"(h - - [01/May/2024:10:00:00 +0200] "GET /\" 200 1)", "a request in quotes"},
       {R"(h - - [01/May/2024:10:00:00 +0200] "GET /" 200)", "a status and a size"},
       {R"(h - - [01/May/2024:10:00:00 +0200] "GET /" 200 1 "-" "Agent)", "a user agent"},
       {R"(h - - [31/Apr/2024:10:00:00 +0200] "GET /" 200 1)", "is not a date that exists"}}));
  CHECK_THAT(read_log(access_log, "\n" + line), contains("input, line 2: ") && contains(reason));
}

TEST_CASE("syslog messages read in the forms of both RFCs") {
  auto const [line, expected] = GENERATE(table<std::string, std::string>(
      {{"Dec 31 23:59:58 host sshd[12]: a: b", "||2023-12-31T23:59:58.000000Z|host|sshd|12|||a: b"},
       {"<34>Jan  1 00:00:03 host su: failed", "4|2|2024-01-01T00:00:03.000000Z|host|su||||failed"},
       {"<0>Jan 1 00:00:03.5 kernel: no host",
        "0|0|2024-01-01T00:00:03.500000Z||kernel||||no host"},
       {"Jan 01 00:00:03 fe80:: last message repeated",
        "||2024-01-01T00:00:03.000000Z|fe80::|||||last message repeated"},
       {"2024-05-01T10:00:00.000123+02:00 host cron[1]: x",
        "||2024-05-01T08:00:00.000123Z|host|cron|1|||x"},
       {"<165>1 2024-05-01T10:00:00Z host app 7 ID47 [a][b] text",
        "20|5|2024-05-01T10:00:00.000000Z|host|app|7|ID47|[a][b]|text"},
       {"<191>1 - - - - - -", "23|7|||||||"}}));
  using namespace std::chrono_literals;
  CHECK(read_log(syslog_lines({.reference_date = 2024y / 1 / 1}), line) == expected + "\n");
}

TEST_CASE("a line that is no syslog message, or has no year, is an error that names the cause") {
  auto const [line, reason] = GENERATE(
      table<std::string, std::string>({{"Dec 31 23:59:58 host app: x", "Set .reference_date"},
                                       {"  at a stack frame", "a time at its start"},
                                       {"<192>Dec 31 23:59:58 host app: x", "a priority"},
                                       {R"(<1>1 - host app - - [id a="]" text)", "six fields"}}));
  CHECK_THAT(read_log(syslog_lines, line), contains("input, line 1: ") && contains(reason));
}

TEST_CASE("logfmt fields are found by key, in any order, and missing ones are null") {
  CHECK(read_log(logfmt_events,
                 "level=info message=\"a b=\\u00e9\\x41\" n=1 url=/a?n=2\n\n  retry n= "
                 "message=\"\" level=\"x\"\nmessage level=") ==
        "info|a b=éA|1|\nx|\"\"||true\n\"\"|||\n");
}

TEST_CASE("a log field's own format applies to no other field") {
  CHECK(read_log(logfmt_events.with<"n">({.null_values = {"none"}, .thousands_mark = ','}),
                 "level=a n=1,234\nlevel=b n=none message=none") == "a||1234|\nb|none||\n");
  CHECK(read_log(syslog_lines.with<"time">({.year = 2021}), "Dec 31 23:59:58 host app: x") ==
        "||2021-12-31T23:59:58.000000Z|host|app||||x\n");
}

TEST_CASE("a bad line of logfmt is an error that names the cause") {
  auto const [line, reason] =
      GENERATE(table<std::string, std::string>({{"panic: level", "is not logfmt"},
                                                {R"(level="open)", "is not logfmt"},
                                                {R"(level="a"b)", "is not logfmt"},
                                                {"=1", "is not logfmt"},
                                                {"n=1", R"("level" is missing)"},
                                                {"level=a level=b", R"("level" is repeated)"},
                                                {"level=a n=x", "is not a whole number"}}));
  CHECK_THAT(read_log(logfmt_events, "level=a\n" + line),
             contains("input, line 2: ") && contains(reason));
}

TEST_CASE("any text in a line of a log reads back the same") {
  random_generator random(21);
  std::vector<std::string> const parts{"a",
                                       " ",
                                       "\"",
                                       "\\",
                                       "\\x22",
                                       "-",
                                       "]",
                                       " [",
                                       "=",
                                       ":",
                                       "é",
                                       " HTTP/1.0",
                                       "sixteen bytes or more"};
  for (int round = 0; round < 500; ++round) {
    std::string const first = random.text(parts, 8);
    REQUIRE(find_misread_log_line(first, random.text(parts, 8)) == std::nullopt);
  }
}

TEST_CASE("the vector scan of a logfmt line agrees with reading each pair") {
  random_generator random(22);
  std::vector<std::string> const parts{" a=",
                                       " ab=",
                                       " other=",
                                       "1",
                                       "=",
                                       " ",
                                       "\"",
                                       "a",
                                       "\\",
                                       " q=\"a=1 \"",
                                       " path=/thirty/one/bytes/of/text"};
  for (int round = 0; round < 20'000; ++round) {
    std::string const line = random.text(parts, 12);
    if (!do_logfmt_tokenizers_agree(line)) FAIL(line);
  }
  std::string const padded =
      std::string(60, ' ') + R"(q="a=1 b=2" a=3 b="4")" + std::string(detail::padding, '"');
  two_key_logfmt_tokenizer::line_fields fields;
  REQUIRE(two_key_logfmt_tokenizer::tokenize_regular(
      {padded.data(), padded.size() - detail::padding}, fields));
  CHECK(fields == two_key_logfmt_tokenizer::line_fields{"3", "\"4\""});
}
