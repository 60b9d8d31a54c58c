#include <tuple>

#include "plain_readers.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

constexpr int reader_round_count = is_sanitized ? 40 : 120;

std::vector<dialect> const& dialects() {
  static std::vector<dialect> const all{
      {},
      {.separator = ';', .decimal_mark = ',', .thousands_mark = '.'},
      {.separator = ',', .decimal_mark = ','},
      {.separator = '\t', .null_values = {"NA", "-"}, .null_text = "\\N"},
      {.separator = "||"},
      {.separator = ", ", .header = false},
      {.separator = "、", .encoding = "UTF-16"},
      {.separator = '|', .encoding = "GB18030"},
      {.separator = ' ', .quote = '\'', .escape = '\\'},
      {.separator = ',', .comment = "#", .trim = true},
      {.separator = '-', .pad_short_rows = true},
      {.encoding = "UTF-16LE", .spreadsheet = true},
      {.spreadsheet = true},
  };
  return all;
}

std::string awkward_text(random_generator& random) {
  return random.text(
      {"a",  "b",  "A", ",", ";", "|",  " ",  "\t", "\"",  "'",        "\\",
       "\n", "\r", "#", "=", "-", "、", "ポ", "NA", "\\N", "\xC2\xA0", "\xEF\xBB\xBF"},
      random.below(3) == 0 ? 5 : 1);
}

template <class T>
optional<T> sometimes(random_generator& random, T value) {
  return random.below(3) == 0 ? std::nullopt : optional(std::move(value));
}

void check_round_trip(auto const& scheme, auto const& make_rows) {
  random_generator random(12);
  for (dialect const& options : dialects()) {
    auto const original = make_rows(random);
    std::string text;
    run(original | sink(string_tap{&text}, scheme(options)), {.threads = 2, .piece_bytes = 2000});
    auto const back =
        collect(source(text_tap{text}, scheme(options)), {.threads = 2, .piece_bytes = 100});
    if (back != collect(original))
      FAIL("dialect " << &options - dialects().data() << ":\n" << text);
  }
}

/// Fields are plain with stray quotes, or quoted with text that looks like records.
std::string tricky_table(random_generator& random, std::string const& separator,
                         std::size_t records, bool has_trailing_separators) {
  auto const raw_field = [&] {
    if (random.below(2) == 0) return random.text({"x", "x\"", "x\"\""}, 2);
    return '"' +
           random.text({"a", separator, "\"\"", "\n", "\r\n", "\nb" + separator + "\"\"c\"\"\n"},
                       3) +
           '"';
  };
  std::string text;
  while (records-- > 0) {
    text += raw_field() + separator;
    text += raw_field();
    if (has_trailing_separators && random.below(8) != 0) text += separator;
    text += std::array{"\n", "\r\n", "\r\r\n", "\n\n"}[random.below(4)];
  }
  return text;
}

}  // namespace

TEST_CASE("random rows read back unchanged in every dialect") {
  using stamp = timestamp<"EEE, d MMM yyyy HH:mm">;
  check_round_trip(
      csv<field<"a", optional<std::string>>, "b", field<"x", optional<double>>,
          field<"t", optional<stamp>>>,
      [](random_generator& random) {
        std::vector<
            std::tuple<optional<std::string>, std::string, optional<double>, optional<stamp>>>
            values(300);
        for (auto& [a, b, x, t] : values) {
          a = sometimes(random, awkward_text(random));
          b = awkward_text(random);
          x = sometimes(random, static_cast<double>(random.between(-9999, 9999)) / 8);
          t = sometimes(
              random, stamp(std::chrono::sys_days() + std::chrono::minutes(random.below(1 << 25))));
        }
        return rows<"a", "b", "x", "t">(values);
      });
}

TEST_CASE("rows that look blank or like the header read back unchanged") {
  check_round_trip(csv<"a", "b">, [](random_generator& random) {
    std::vector<std::pair<std::string, std::string>> values{{"a", "b"}, {"B", "A"}, {"", ""}};
    while (values.size() < 300) {
      auto first = awkward_text(random);
      values.emplace_back(std::move(first), awkward_text(random));
    }
    return rows<"a", "b">(values);
  });
  check_round_trip(csv<field<"a", optional<std::string>>>, [](random_generator& random) {
    std::vector<optional<std::string>> values(300);
    for (auto& value : values) value = sometimes(random, awkward_text(random));
    return rows<"a">(values);
  });
}

TEST_CASE("the parallel reader equals a byte-at-a-time reader at every split offset") {
  random_generator random(13);
  for (int round = 0; round < reader_round_count; ++round) {
    std::string const separator = round % 4 == 3 ? "::" : ",";
    auto const flow = [&](text_tap const& tap) {
      return source(tap, delimited<"a", "b">({.separator = separator, .quote = '"'})) |
             format_fields<"<{}><{}>">;
    };
    bool const is_long = round % 20 == 0;
    std::string text = tricky_table(random, separator, is_long ? 3000 : 7, round % 5 == 2);
    if (is_long && round % 40 == 0)
      std::erase_if(text, [last = ' '](char c) mutable {
        return std::exchange(last, c == '"' ? last : c) == 'x' && c == '"';
      });
    if (round % 3 == 1) text.insert(random.below(text.size()), "\"");

    plain_reader reference{text, separator};
    std::string const expected = reference.read();
    std::string found;
    if (is_long) {
      auto const failure = get_error(
          [&] { found = get_output(flow({text}), {.threads = 3, .piece_bytes = 20'000}); });
      if (found.empty()) found = failure;
    } else {
      found = get_outcome_at_every_boundary(flow, text);
    }
    if (!plain_reader::agrees(expected, found))
      FAIL(text << "\ngives:\n" << found << "\nand not:\n" << expected);
  }
}
