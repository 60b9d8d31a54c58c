#include <bit>
#include <cmath>
#include <limits>

#include "value/raw_fields.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// The quick parser may decline a field, but must otherwise agree with the general one.
template <class T>
void check_quick_parser(std::vector<std::string> const& parts, std::size_t max_value) {
  random_generator random(1);
  int accepted = 0;
  for (int i = 0; i < 30'000; ++i) {
    std::string const text = random.text(parts, max_value);
    T value{};
    if (!value_traits<T>::parse_quickly(padded(text, i % 2 == 0 ? '7' : '.'), value)) continue;
    ++accepted;
    auto const general = value_traits<T>::parse(text);
    if (!general || printed(*general) != printed(value)) FAIL(text);
  }
  CHECK(accepted > 1000);
}

}  // namespace

TEST_CASE("the quick number parsers agree with the general ones") {
  std::vector<std::string> const parts{"0",  "1", "5", "9", "12", "345", "9999",
                                       "00", "-", ".", ".", ":",  "/",   "\xB0"};
  check_quick_parser<std::int8_t>(parts, 4);
  check_quick_parser<std::uint32_t>(parts, 7);
  check_quick_parser<int64_t>(parts, 12);
  check_quick_parser<std::uint64_t>(parts, 12);
  check_quick_parser<float>(parts, 8);
  check_quick_parser<double>(parts, 10);
  check_quick_parser<decimal<3>>(parts, 8);
  check_quick_parser<decimal<14>>(parts, 8);
}

TEST_CASE("integers print as the standard library prints them") {
  random_generator random(2);
  for (int i = 0; i < 50'000; ++i) {
    std::uint64_t const value = random.bits() >> random.below(64);
    auto const negative = static_cast<int64_t>(0 - value);
    if (printed(value) != std::to_string(value) || printed(negative) != std::to_string(negative)) {
      FAIL(value);
    }
  }
  for (std::uint64_t const power : detail::powers_of_ten) {
    CHECK(printed(power) == std::to_string(power));
    CHECK(printed(power - 1) == std::to_string(power - 1));
  }
}

TEST_CASE("a whole field converts to an integer, or it is an error") {
  CHECK(raw_field<int>(" +42\t") == 42);
  CHECK(raw_field<int>("42.0") == 42);
  CHECK(raw_field<int>("000000000000000000000042") == 42);
  CHECK(raw_field<int64_t>("-9223372036854775808") == std::numeric_limits<int64_t>::min());
  CHECK(raw_field<std::uint64_t>("18446744073709551615") ==
        std::numeric_limits<std::uint64_t>::max());
  for (char const* bad : {"1.5", "1.000", "1e3", "12x", "+-1", "--1", "-", "0x10", "2147483648"}) {
    CHECK_THAT(refusal<int>(bad), contains("is not a whole number from -2147483648 to 2147483647"));
  }
  CHECK_THAT(refusal<std::uint8_t>("256"), contains("from 0 to 255"));
  CHECK_THAT(refusal<unsigned>("-1"), contains("from 0 to"));
  CHECK_THAT(refusal<int64_t>("9223372036854775808"), contains("is not a whole number"));
}

TEST_CASE("floats read back as they print, and are never rounded to zero or infinity") {
  random_generator random(3);
  for (int i = 0; i < 20'000; ++i) {
    auto const value = std::bit_cast<double>(random.bits());
    if (!std::isnan(value) && raw_field<double>(printed(value)) != value) FAIL(value);
  }
  CHECK(printed(0.1) == "0.1");
  CHECK(printed(0.1F) == "0.1");
  CHECK(printed(100000.0) == "100000");
  CHECK(printed(raw_field<double>("-0.0")) == "-0");
  CHECK(printed(raw_field<double>("-NaN")) == "nan");
  CHECK(printed(raw_field<double>("-Infinity")) == "-inf");
  CHECK(raw_field<double>("0e999") == 0);
  CHECK_THAT(refusal<double>("1e999"), contains("a double can hold"));
  CHECK_THAT(refusal<float>("1e-60"), contains("a float can hold"));
}

TEST_CASE("decimals are exact") {
  using cents = decimal<2>;
  CHECK(raw_field<cents>("19.99").units() == 1999);
  CHECK(raw_field<cents>("-.5").units() == -50);
  CHECK(raw_field<cents>("1.500").units() == 150);
  CHECK(raw_field<cents>("1.5E+3").units() == 150'000);
  CHECK(printed(cents::from_units(-5)) == "-0.05");
  CHECK(printed(raw_field<cents>("-92233720368547758.08")) == "-92233720368547758.08");
  CHECK(printed(decimal<0>(7)) == "7");
  for (char const* bad : {"1.005", "92233720368547758.08", ".", "1.2.3", "1e-3", "1e"}) {
    CHECK_THAT(refusal<cents>(bad), contains("and 2 after"));
  }

  auto const price = raw_field<cents>("9.99");
  CHECK(printed(price * 3 + 1) == "30.97");
  CHECK(printed(price * raw_field<decimal<1>>("0.5")) == "4.995");
  CHECK(printed(raw_field<decimal<1>>("0.5") - price) == "-9.49");
  CHECK(price == 9.99_dec);
  CHECK(price < 10);
  CHECK(price > raw_field<decimal<3>>("9.989"));
  CHECK_THAT(get_error([&] { return price * std::numeric_limits<int64_t>::max(); }),
             contains("does not fit in decimal<2>"));
}

TEST_CASE("a decimal is made of a double only if no digit is lost, and divides into one") {
  using cents = decimal<2>;
  for (int units = -3000; units <= 3000; ++units) REQUIRE(cents(units / 100.0).units() == units);
  for (double const bad : {1.005, 1e17, std::numeric_limits<double>::quiet_NaN()})
    CHECK_THAT(get_error([&] { return cents(bad); }), contains("too many digits for decimal<2>"));
  CHECK(printed(cents(2.5) * cents(1.19)) == "2.9750");
  CHECK(printed(cents(0.3) / 3) == "0.1");
  CHECK(printed(cents(0.3) / decimal<1>(0.1)) == "3");
  CHECK(printed(1 / cents(0.25)) == "4");
  CHECK(printed(decimal<18>(0.1)) == "0.100000000000000000");
  CHECK_THAT(get_error([] { return decimal<18>(10.0); }), contains("does not fit in decimal<18>"));
  CHECK_THAT(get_error([] { return cents(1) / 0; }), contains("division by zero"));
}

TEST_CASE("booleans read their usual spellings") {
  CHECK(raw_field<bool>("TRUE"));
  CHECK(raw_field<bool>("1"));
  CHECK(raw_field<bool>("Yes"));
  for (char const* const text : {"false", "0", "n"}) CHECK_FALSE(raw_field<bool>(text));
  CHECK(printed(true) == "true");
  CHECK_THAT(refusal<bool>("2"), contains("true or false"));
}

TEST_CASE("an empty field is null, empty text, or an error that suggests std::optional") {
  CHECK(raw_field<optional<int>>("") == std::nullopt);
  CHECK(raw_field<optional<int>>("  ") == std::nullopt);
  CHECK_THAT(refusal<int>(""), contains("std::optional"));

  cell_format const format{.null_values = {"NA", "-1"}};
  CHECK(raw_field<optional<int>>(" NA", format) == std::nullopt);
  CHECK(raw_field<optional<int>>("-1", format) == std::nullopt);
  CHECK(raw_field<int>("-1", format) == -1);
  CHECK_THAT(refusal<int>("NA", format), contains(".null_values of a std::optional field"));
}

TEST_CASE("marks and currency signs are read only when named") {
  CHECK_THAT(refusal<double>("1,5"), contains(".decimal_mark"));
  CHECK_THAT(refusal<int>("1,234"), contains(".thousands_mark"));
  CHECK_THAT(refusal<decimal<2>>("$74.69"), contains(".currency"));
  CHECK_THAT(refusal<double>("(1,5 €)", {.decimal_mark = ',', .currency = "€"}),
             !contains("set ."));
  CHECK_THAT(refusal<double>("1.5", {.decimal_mark = ',', .thousands_mark = '.'}),
             contains("between groups of digits"));

  cell_format const german{.decimal_mark = ',', .thousands_mark = '.', .currency = "€"};
  CHECK(raw_field<double>("1,5", german) == 1.5);
  CHECK(raw_field<double>("1.234", german) == 1234);
  CHECK(raw_field<int>("-1.234.567", german) == -1'234'567);
  CHECK(raw_field<decimal<2>>("1.234,50 €", german) == 1234.5_dec);
  CHECK(refusal<double>("1.5", german) != "no error");
  CHECK(refusal<double>("1.5", {.decimal_mark = ','}) != "no error");

  cell_format const dollars{.thousands_mark = ',', .currency = '$'};
  CHECK(raw_field<decimal<2>>("-$1,074.69", dollars) == -1074.69_dec);
  CHECK(raw_field<decimal<2>>("$-74.69", dollars) == -74.69_dec);
  CHECK(raw_field<int>("12,34,567", dollars) == 1'234'567);
  for (char const* bad : {"1,5", "0,123", "1234,567", "1,,234", ",123", "-$-1", "$"}) {
    CHECK(refusal<double>(bad, dollars) != "no error");
  }
  CHECK_THAT(refusal<int>("1", {.thousands_mark = '.'}), contains("set .decimal_mark"));
}

TEST_CASE("a stable sum is the same in any order and any grouping") {
  random_generator random(4);
  for (int round = 0; round < 300; ++round) {
    std::vector<double> values(1 + random.below(40));
    auto const centre = static_cast<int>(random.between(-1100, 850));
    long double plain = 0;
    long double magnitude = 0;
    stable_sum forwards;
    for (double& value : values) {
      value = std::ldexp(static_cast<double>(random.between(-(1LL << 52), 1LL << 52)),
                         centre + static_cast<int>(random.below(round % 2 == 0 ? 4 : 110)));
      forwards.add(value);
      plain += value;
      magnitude += std::fabs(value);
    }
    std::array<stable_sum, 3> parts;
    std::ranges::reverse(values);
    for (double const value : values) parts[random.below(3)].add(value);
    parts[2].merge(parts[0]);
    parts[1].merge(parts[2]);
    REQUIRE(parts[1].value() == forwards.value());
    REQUIRE(std::fabs(forwards.value() - plain) <= magnitude * 2.3e-16L);
  }
}

TEST_CASE("a stable sum copes with cancellation, overflow and values that are not finite") {
  auto const sum = [](std::initializer_list<double> values) {
    stable_sum total;
    for (double const value : values) total.add(value);
    return total;
  };
  double const huge = std::numeric_limits<double>::max();
  double const infinity = std::numeric_limits<double>::infinity();
  CHECK(sum({1e16, 1, -1e16}).value() == 1);
  CHECK(sum({huge, huge, -huge}).value() == huge);
  CHECK(sum({huge, huge}).divided_by(2) == huge);
  CHECK(sum({5e-324, 5e-324}).value() == 1e-323);
  CHECK(sum({1, -infinity}).value() == -infinity);
  CHECK(std::isnan(sum({infinity, 1, -infinity}).value()));
  CHECK(sum({infinity, 0, -huge}).value() == infinity);
  for (bool const is_first : {false, true}) {
    stable_sum merged = is_first ? sum({-infinity}) : sum({huge});
    merged.merge(is_first ? sum({huge}) : sum({-infinity}));
    CHECK(merged.value() == -infinity);
    merged.merge(sum({infinity}));
    CHECK(std::isnan(merged.value()));
  }
}

TEST_CASE("floats and doubles have an exponent below 1e-4 and from 1e16, with any version of fmt") {
  std::vector<std::pair<float, std::string>> const cases{
      {1e-5F, "1e-05"},
      {0.0001F, "0.0001"},
      {9999999.F, "9999999"},
      {12345678.F, "12345678"},
      {-1e15F, "-1000000000000000"},
      {1e16F, "1e+16"},
      {std::numeric_limits<float>::infinity(), "inf"}};
  for (auto const& [value, expected] : cases) {
    CHECK(printed(value) == expected);
    CHECK(printed(raw_field<double>(expected)) == expected);
    CHECK(get_output(rows<"x">({value}) | format_fields<"{}">) == expected + "\n");
  }
  CHECK(get_output(rows<"x">({0.1F}) | format_fields<"{0:.10f}|{0:f>5}">) ==
        "0.1000000015|ff0.1\n");
}

TEST_CASE("a _dec literal is exact, and has the scale that it is written in") {
  STATIC_REQUIRE(std::same_as<decltype(0.070_dec), decimal<3>>);
  CHECK((1'000.07_dec).units() == 100'007);
  CHECK(raw_field<decimal<2>>("0.07") <= 0.06_dec + 0.01_dec);
}
