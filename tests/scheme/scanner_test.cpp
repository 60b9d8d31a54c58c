#include "plain_readers.hpp"
#include "support.hpp"

using namespace sluice;
using namespace sluice::detail;
using namespace testing;

namespace {

std::vector<instruction_set> usable_sets() {
  std::vector<instruction_set> sets;
  for (auto const set :
       {instruction_set::baseline, instruction_set::avx2, instruction_set::avx512}) {
    if (set <= get_widest_instruction_set()) sets.push_back(set);
  }
  return sets;
}

using table = std::vector<std::vector<std::string>>;

table split_plainly(std::string_view text, std::string_view separator) {
  table lines;
  for (bool starts_line = true; !text.empty();) {
    if (std::exchange(starts_line, false)) lines.emplace_back(1);
    if (skip_line_end(text)) {
      starts_line = true;
    } else if (consume(text, separator)) {
      lines.back().emplace_back();
    } else {
      lines.back().back() += text[0];
      text.remove_prefix(1);
    }
  }
  return lines;
}

table split_by_scanner(std::string const& text, std::string const& separator, instruction_set set) {
  padded const bytes(text, '\n');
  scanner scan(1 << 20, {}, set);
  table lines;
  for (std::string_view rest = bytes; !rest.empty();) {
    block const& found = scan.scan(rest, {separator, 1});
    record line{found.text, 0, 0, found.separators};
    for (std::size_t const end : found.ends) {
      line.end_at(end, found.has_returns);
      auto const raw_fields = split_raw_fields(line, separator.size());
      lines.emplace_back(raw_fields.begin(), raw_fields.end());
      line.skip_separators();
      line.begin = end + 1;
    }
    rest.remove_prefix(found.size);
  }
  return lines;
}

}  // namespace

TEST_CASE("the scanner splits as a byte-at-a-time reader does, with each instruction set") {
  random_generator random(8);
  for (int round = 0; round < 600; ++round) {
    std::string const separator = std::array{",", ",,", "、", ", "}[random.below(4)];
    std::vector<std::string> parts{"a", ",", " ", "、", "。", "\n", "\r", "\r\n"};
    if (round % 20 == 0) parts.emplace_back(random.below(20'000), round % 40 == 0 ? ',' : 'x');
    std::string const text = random.text(parts, round % 20 == 1 ? 9000 : 100);
    auto const expected = split_plainly(text, separator);
    for (auto const set : usable_sets()) {
      if (split_by_scanner(text, separator, set) != expected) FAIL("round " << round);
    }
  }
}

TEST_CASE("the scanner skips what a backslash escapes, with each instruction set") {
  random_generator random(10);
  for (int round = 0; round < 200; ++round) {
    std::string const text =
        random.text({"a", "\\", ",", "\n", std::string(random.below(600), '\\')}, 40) + "aa\n";
    std::vector<std::uint32_t> expected;
    for (std::uint32_t offset = 0; offset < text.size(); offset += text[offset] == '\\' ? 2U : 1U) {
      if (text[offset] == ',' || text[offset] == '\n') expected.push_back(offset);
    }
    if (text.size() > 8000) continue;
    for (auto const set : usable_sets()) {
      padded const bytes(text, '\\');
      scanner scan(1 << 20, {}, set);
      block const& scanned = scan.scan(bytes, {.separator = ",", .has_backslash_escapes = true});
      std::vector<std::uint32_t> actual;
      std::ranges::merge(scanned.ends, std::span(scanned.separators, scanned.separators_end),
                         std::back_inserter(actual));
      if (actual != expected) FAIL("round " << round);
    }
  }
}

TEST_CASE("UTF-8 is checked by its definition, at every alignment") {
  std::vector<std::string> const parts{
      "a",    "é",    "語",   "😀",   "\x80", "\x8F", "\x90", "\x9F", "\xA0",     "\xBF",    "\xC1",
      "\xC2", "\xE0", "\xED", "\xEF", "\xF0", "\xF4", "\xF5", "\xFF", "\x80\x80", "\xBF\xBF"};
  random_generator random(9);
  int valid = 0;
  for (int round = 0; round < 60'000; ++round) {
    std::string const text = std::string(55 + random.below(12), 'x') + random.text(parts, 4);
    padded const bytes(text, '\x80');
    bool const expected = decodes(text);
    valid += expected ? 1 : 0;
    if ((find_bad_utf8{bytes}.run<portable_bytes>() == std::string::npos) != expected) FAIL(text);
    for (auto const set : usable_sets()) {
      if ((run_with(set, find_bad_utf8{bytes}) == std::string::npos) != expected) FAIL(text);
    }
  }
  CHECK(valid > 10'000);
}
