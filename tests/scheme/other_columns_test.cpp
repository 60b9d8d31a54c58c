#include <sluice/json_lines.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

constexpr auto totals = csv<field<"total", decimal<2>>, other_columns>;

std::string write_with(auto const& pipe, auto const& scheme, run_options const& options = {}) {
  std::string text;
  run(pipe | sink(string_tap{&text}, scheme), options);
  return text;
}

}  // namespace

TEST_CASE("other columns reach a sink in the file's order, with their quotes and nulls") {
  std::string const input = "Id;Total;Note;\n1;120;\"a;\"\"b\"\"\nc\";\n2;35.5;x;\n3;101;\"\";,\n";
  for (bool const is_stream : {false, true}) {
    auto const large = source(text_tap{input, is_stream}, totals) | filter("total"_f > 100) |
                       derive<"twice">("total"_f * 2) | sort_by<"total">;
    CHECK(
        write_with(large, csv<>, {.piece_bytes = 8}) ==
        "Id,Total,Note,,twice\n3,101.00,\"\",\",\",202.00\n1,120.00,\"a;\"\"b\"\"\nc\",,240.00\n");
  }
  auto const small = source(text_tap{"id,total,note\n2,35.5,\n"}, totals);
  CHECK(write_with(small, csv<"total", other_columns>) == "total,id,note\n35.50,2,\n");
  CHECK(write_with(small, json_lines<>) == "{\"id\":\"2\",\"total\":35.50,\"note\":null}\n");
  CHECK(preview(small) == "id  total  note\n--  -----  ----\n2   35.50  null\n");
  CHECK(write_with(source(text_tap{""}, totals), csv<>) == "total\n");
}

TEST_CASE("other columns are bound by name in each file, and none is lost") {
  temporary_directory const directory;
  directory.write("in/0", "");
  directory.write("in/1", "a,total,b\n1,2,3\n");
  directory.write("in/2", "B,a,total\n6,4,5\n");
  auto const all = source(directory / "in", totals);
  CHECK(write_with(all, csv<>) == "a,total,b\n1,2.00,3\n4,5.00,6\n");
  directory.write("in/3", "a,total,b,c\n");
  CHECK_THAT(get_error([&] { write_with(all, csv<>); }), contains("in/3 has the column \"c\""));
  directory.write("in/3", "a,total\n");
  CHECK_THAT(get_error([&] { write_with(all, csv<>); }), contains("in/3 lacks the column \"b\""));
  CHECK_THAT(get_error([&] { write_with(all | derive<"b">("total"_f), csv<>); }),
             contains("two columns called \"b\""));
}

TEST_CASE(
    "both sides of a join carry their other columns, under a name that is bound at run time") {
  std::string const column_name = "Customer No";
  constexpr auto keyed = csv<"key", other_columns>;
  auto const orders =
      source(text_tap{"id,Customer No\n1,a\n2,z\n"}, keyed.bind<"key">(column_name));
  auto const customers = source(text_tap{"id,key,city\n7,a,Oslo\n"}, keyed) | with_prefix<"c_">;
  CHECK(write_with(orders | hash_join<"key">.left(customers), csv<>) ==
        "id,Customer No,c_id,c_city\n1,a,7,Oslo\n2,z,,\n");
  CHECK(write_with(source(text_tap{R"({"u":{"id":"a"}})"}, json_lines<"key">.bind<"key">("u.id")),
                   csv<"key">.bind<"key">("user")) == "user\na\n");
}
