#include <sluice/json_lines.hpp>
#include <sluice/parquet.hpp>

#include "formats/python_scripts.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

template <literal Name, class T>
constexpr auto nullable_field = field<Name, optional<T>>;

/// The same values as make_row() in arrow_variants.py.
std::string format_variant_row(int64_t i) {
  std::string items;
  for (int64_t j = 0; j < i % 6; ++j) {
    items += j == 0 ? "" : ",";
    items += j == 3 ? "null"
                    : fmt::format(R"({{"sku":"\"{}","tags":[{}]}})", i,
                                  j == 0   ? ""
                                  : j == 1 ? "null"
                                           : fmt::format("null,{}", j));
  }
  return fmt::format("{}|{}|{}|{}|{}.5|{}|{}|{}|{}\n",
                     static_cast<int64_t>(static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15),
                     i % 7 == 3 ? "-" : std::to_string(i - 5),
                     i % 11 == 4  ? "-"
                     : i % 3 == 0 ? "true"
                                  : "false",
                     i % 5 == 2 ? "-" : fmt::format("語{}", i / 3), i, i - 7, i, 60 * i,
                     i % 6 == 5 ? "-" : "[" + items + "]");
}

}  // namespace

TEST_CASE("Spark, DuckDB and Polars read every type that a Parquet sink writes") {
  temporary_directory const directory;
  std::string const nines(35, '9');
  std::string const text =
      "flag,i8,i16,i32,i64,u8,u16,u32,u64,f32,f64,price,total,day,seconds,millis,micros,nanos,"
      "clock,span,word,json,key\n"
      "true,127,32767,2147483647,9223372036854775807,255,65535,4294967295,18446744073709551615,"
      "0.5,0.1,92233720368547758.07," +
      nines +
      ".999,9999-12-31,2024-02-29 01:02:03,"
      "2024-02-29 01:02:03.004,2024-02-29 01:02:03.000004,2024-02-29 01:02:03.000004000,"
      "23:59:59.999999999,90,語,[1],high\n"
      "false,-128,-32768,-2147483648,-9223372036854775808,0,0,0,0,-inf,-1e300,-0.01,-" +
      nines +
      ".999,0001-01-01,1969-12-31 23:59:59,1969-12-31 23:59:59.999,1969-12-31 23:59:59.999999,"
      "1969-12-31 23:59:59.999999000,00:00,-90,\"\",{},\"\"\n" +
      std::string(22, ',') + "\n";
  run(source(text_tap{text},
             csv<nullable_field<"flag", bool>, nullable_field<"i8", std::int8_t>,
                 nullable_field<"i16", std::int16_t>, nullable_field<"i32", int>,
                 nullable_field<"i64", int64_t>, nullable_field<"u8", std::uint8_t>,
                 nullable_field<"u16", std::uint16_t>, nullable_field<"u32", unsigned>,
                 nullable_field<"u64", std::uint64_t>, nullable_field<"f32", float>,
                 nullable_field<"f64", double>, nullable_field<"price", decimal<2>>,
                 nullable_field<"total", wide_decimal<3>>, nullable_field<"day", date>,
                 nullable_field<"seconds", timestamp<"yyyy-MM-dd HH:mm:ss">>,
                 nullable_field<"millis", timestamp<"yyyy-MM-dd HH:mm:ss.SSS">>,
                 nullable_field<"micros", timestamp<"yyyy-MM-dd HH:mm:ss.SSSSSS">>,
                 nullable_field<"nanos", timestamp<"yyyy-MM-dd HH:mm:ss.SSSSSSSSS">>,
                 nullable_field<"clock", time_of_day>, nullable_field<"span", std::chrono::seconds>,
                 nullable_field<"word", std::string>, nullable_field<"json", raw_json>,
                 nullable_field<"key", std::string>>) |
      sink(directory / "table/", parquet<>).partitioned_by<"key">());
  run_python(directory, "SLUICE_PEERS_PYTHON", "every_type.py duckdb table");
  run_python(directory, "SLUICE_PEERS_PYTHON", "every_type.py polars table");
  run_python(directory, "PYSPARK_PYTHON", "every_type.py spark table");
  CHECK(get_output(source(directory / "spark.parquet",
                          parquet<field<"time", timestamp<"yyyy-MM-dd HH:mm:ss.SSSSSS">>, "list">) |
                   unnest<nullable_field<"list", int>>) ==
        "2024-02-29 01:02:03.000004\t1\n2024-02-29 01:02:03.000004\t\n");
}

TEST_CASE("each encoding and codec that Arrow writes is declared, and read in any morsels") {
  constexpr int64_t row_count = 9000;
  temporary_directory const directory;
  run_python(directory, "PYSPARK_PYTHON", fmt::format("arrow_variants.py {} .", row_count));
  for (std::string const variant : {"dictionary", "delta", "split", "codecs"}) {
    for (auto const& [first, piece_bytes] : {std::pair(0, 1UL << 20), {0, 300}, {8001, 4000}}) {
      INFO(variant << " from row " << first << " with piece_bytes " << piece_bytes);
      std::string expected;
      for (int64_t i = first; i < row_count; ++i) expected += format_variant_row(i);
      std::string actual;
      auto const report = run(
          source(directory / (variant + ".parquet"),
                 parquet<field<"id", int64_t>, nullable_field<"small", int>,
                         nullable_field<"flag", bool>, nullable_field<"word", std::string>,
                         field<"ratio", double>, field<"price", int>,
                         field<"time", std::chrono::sys_seconds>,
                         field<"span", std::chrono::seconds>, nullable_field<"items", raw_json>>) |
              filter("price"_f >= first - 7) |
              derive<"time">("time"_f - std::chrono::sys_seconds()) |
              retain<"id", "small", "flag", "word", "ratio", "price", "time", "span", "items"> |
              sink(string_tap{&actual},
                   csv<>({.separator = "|", .null_text = "-", .header = false, .quote = ""})),
          {.threads = 3, .piece_bytes = piece_bytes});
      CHECK(find_difference(actual, expected) == no_difference);
      CHECK(report.records_read == row_count);
      CHECK((report.get_skipped_count(skip_reason::statistics) > row_count / 2) == (first != 0));
    }
  }

  std::string declarations;
  for (auto const& [name, type, is_nullable, is_list] : detail::list_parquet_columns(
           text_tap{directory.read("delta.parquet")}.inputs()[0], directory / "")) {
    declarations +=
        fmt::format("{} {}{}{}\n", name, type, is_nullable ? "?" : "", is_list ? " list" : "");
  }
  CHECK(declarations ==
        "id std::int64_t\nsmall std::int64_t?\nflag bool?\nword std::string?\nratio double\n"
        "price decimal<0>\ntime timestamp<\"yyyy-MM-dd HH:mm:ss.SSSSSS\">\n"
        "span std::chrono::microseconds\nitems std::string? list\n");
  CHECK_THAT(run_shell(directory, "sluice-declare delta.parquet").out,
             contains("parquet<\n    field<\"id\", std::int64_t>,\n") &&
                 contains("field<\"items\", std::optional<std::string>>  // A JSON array"));
}
