#include <sluice/json_lines.hpp>
#include <sluice/parquet.hpp>

#include "formats/python_scripts.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using moment = timestamp<"yyyy-MM-dd HH:mm:ss.SSS">;

template <auto... Fields>
struct declared {
  static constexpr auto as_parquet = parquet<Fields...>;
  static constexpr auto as_json = json_lines<Fields...>;
};

using all_types =
    declared<field<"id", int64_t>, field<"flag", bool>, field<"tiny", std::int8_t>,
             field<"huge", std::uint64_t>, field<"single", float>, field<"ratio", optional<double>>,
             field<"price", decimal<2>>, field<"word", optional<std::string>>, field<"day", date>,
             field<"time", moment>, field<"clock", time_of_day>>;

/// The same rows as TABLE in peers.py.
auto row_number(int64_t i) {
  std::string const word = fmt::format("語 \"{}{}", i % 50, i % 2 == 0 ? "" : "\n");
  return std::tuple{i,
                    i % 3 == 0,
                    static_cast<std::int8_t>(i % 200 - 100),
                    UINT64_MAX - static_cast<std::uint64_t>(i),
                    static_cast<float>(i) / 4,
                    i % 5 > 0 ? optional(static_cast<double>(i) / 8) : std::nullopt,
                    decimal<2>::from_units(i - 100),
                    i % 7 > 0 ? optional(word) : std::nullopt,
                    date(1969y / 12 / 1) + std::chrono::days(i),
                    moment() + 1001ms * (i - 100),
                    time_of_day(1500ms * i)};
}

auto make_table(int64_t count) {
  std::vector<decltype(row_number(0))> all;
  all.reserve(static_cast<std::size_t>(count));
  for (int64_t i = 0; i < count; ++i) all.push_back(row_number(i));
  return rows<"id", "flag", "tiny", "huge", "single", "ratio", "price", "word", "day", "time",
              "clock">(all);
}

}  // namespace

TEST_CASE("files that DuckDB and Polars write are read correctly") {
  temporary_directory const directory;
  run_python(directory, "SLUICE_PEERS_PYTHON", "peers.py write");
  std::string const expected = get_output(make_table(30'000));
  for (std::string const peer : {"duckdb", "polars"}) {
    for (std::string const kind : {"-snappy", "-zstd", "-uncompressed", "-empty"}) {
      INFO(peer << kind);
      CHECK(find_difference(
                get_output(source(directory / (peer + kind + ".parquet"), all_types::as_parquet),
                           {.threads = 3}),
                (kind == "-empty" ? "" : expected)) == no_difference);
    }
    CHECK(find_difference(get_output(source(directory / (peer + ".jsonl"), all_types::as_json)),
                          expected) == no_difference);
  }

  auto const outcome = [&](auto const& scheme) {
    std::string text;
    std::string const failure =
        get_error([&] { text = get_output(source(directory / "odd.parquet", scheme)); });
    return text.empty() ? failure : text;
  };
  CHECK(
      outcome(parquet<field<"USER.id", std::uint8_t>, "user.key", field<"none", optional<int>>>) ==
      "7\tf81d4fae-7dec-11d0-a765-00a0c91e6bf6\t\n");
  CHECK_THAT(
      outcome(parquet<"user.id">),
      contains("odd.parquet: the column \"user.id\" is Int(bitWidth=32, isSigned=true), but its "
               "field is declared as text"));
  CHECK_THAT(outcome(parquet<"name">),
             contains("has no column \"name\". The names found are \"user.id\""));
  CHECK_THAT(outcome(parquet<field<"list", int>>), contains("is a list"));
  CHECK(outcome(parquet<"list", "map", "mixed">) ==
        R"([1])"
        "\t"
        R"("[{""key"":""a"",""value"":[[],[2]]}]")"
        "\t"
        R"("[{""t"":""1969-12-31 23:59:59.5"",""d"":""2024-02-29"",)"
        R"(""p"":-1.50,""f"":0.1,""b"":true}]")"
        "\n");
  CHECK_THAT(outcome(parquet<field<"price", decimal<2>>>),
             contains("line 1: field \"price\": the value would be changed as decimal<2>"));
  CHECK_THAT(outcome(parquet<field<"none", int>>), contains("\"none\" is null"));
  CHECK_THAT(outcome(parquet<"bytes">), contains("not UTF-8"));

  CHECK(get_output(source(directory / "duration.parquet",
                          parquet<field<"span", std::chrono::seconds>>)) == "90\n");
  CHECK_THAT(get_error([&] {
               get_output(source(directory / "legacy.parquet", parquet<field<"day", date>>));
             }),
             contains("line 2") && contains("legacy Julian calendar"));
}

TEST_CASE("DuckDB and Polars read back what Sluice writes") {
  temporary_directory const directory;
  run(make_table(30'000) | sink(directory / "snappy.parquet", parquet<>), {.memory = 4 << 20});
  run(make_table(30'000) | sink(directory / "zstd.parquet", parquet<>({.compression = "zstd"})));
  run(make_table(30'000) | sink(directory / "gzip.parquet", parquet<>({.compression = "gzip"})));
  run(make_table(0) | sink(directory / "empty.parquet", parquet<>));
  run(make_table(30'000) | sink(directory / "all.jsonl", json_lines<>));
  CHECK(run_python(
            directory, "SLUICE_PEERS_PYTHON",
            "peers.py read snappy.parquet zstd.parquet gzip.parquet empty.parquet all.jsonl") ==
        "30000\n30000\n30000\n30000\n30000\n30000\n0\n0\n30000\n30000\n");
}

TEST_CASE("Parquet works with partitions, streams and traps, and damage is an error") {
  temporary_directory const directory;
  auto const table = make_table(5000) | retain<"id", "flag">;
  run(table |
          sink(directory / "parts/", parquet<>).partitioned_by<"flag">().with_suffix(".parquet"),
      {.memory = 100'000});
  run(table | sink(directory / "parts/", parquet<>, sink_mode::update).partitioned_by<"flag">());
  CHECK(get_output(source(directory / "parts", parquet<field<"id", int>>).partitioned_by<"flag">() |
                   group_by<"flag"> | every<Count>) == "false\t6666\ntrue\t3334\n");

  std::string bytes;
  run(table | sink(string_tap{&bytes}, parquet<>));
  auto const small_ids = [&] {
    return get_output(source(text_tap{bytes, true}, parquet<field<"id", std::int8_t>>) |
                      trap(directory / "bad", sink_mode::replace) | group_by<> |
                      every<Count, Max<"id">>);
  };
  CHECK(small_ids() == "128\t127\n");
  CHECK_THAT(directory.read("bad"), contains("input\t129\t"));
  bytes[100] ^= 1;
  CHECK_THAT(get_error(small_ids), contains("cannot read input as Parquet"));
  bytes.pop_back();
  CHECK_THAT(get_error(small_ids), contains("cannot read input as Parquet"));
  CHECK_THAT(get_error([&] {
               run(table | sink(directory.write("file", "x"), parquet<>, sink_mode::update));
             }),
             contains("cannot be added to"));
}
