// several errors
// The remaining diagnostics share one job, to save time. No other test compiles their messages.
#ifdef INVALID
#include <sluice/json_lines.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace rare_mistakes {

auto const input = source("in", csv<"key", field<"n", int>, field<"day", date>>);
auto const other = source("other", csv<"id", field<"m", int>>);
auto const third = source("third", csv<"name">);

struct Neither {
  using context = int;
  using arguments = fields<"n">;
  using results = schema<field<"x", int>>;
};

struct Pair {
  int first;
  int second;
};

struct Opaque {};

void job() {
  // expects: must be a bool
  input | filter("n"_f + 1);
  // expects: are average lengths
  input | derive<"next">("day"_f + std::chrono::months(1));
  // expects: digits after the point
  source("in", csv<field<"x", decimal<18>>>) | derive<"cube">("x"_f * "x"_f * "x"_f);
  // expects: every takes an aggregator
  input | group_by<"key"> | every<Neither>;
  // expects: is not an operation
  input | group_by<"key"> | every<Pair>;
  // expects: takes one name for each
  input | group_by<"key"> | every<as<Count, "a", "b">>;
  // expects: cannot end in a
  input | hash_join<"key">(input | sink("out"));
  // expects: where applies to aggregators
  input | group_by<"key", sort_by<"n">> | every<where<RowNumber, ("n"_f > 1)>>;
  // expects: the function that derives "x" returns
  input | derive<"x", from<"n">>([](int) {});
  // expects: the stages of enabled_if
  input | enabled_if(true, retain<"key">);
  // expects: group_by takes its keys
  input | group_by<sort_by<"n">, "key">;
  // expects: constructor arguments go to one operation
  input | group_by<"key"> | every<Count, Sum<"n">>(1);
  // expects: a source must be the first stage
  input | other;
  // expects: rows needs one field name for each part
  rows<"a", "b", "c">(std::vector<Pair>{}) | sink("out");
  // expects: must be text
  input | split<"a", "b">(',').of<"n">();
  // expects: unnest needs a field that holds a JSON array
  input | unnest<"n", "x">;
  // expects: this scheme has no fields
  source("in", csv<>) | sink("out");
  // expects: as a source, text_line takes
  source("in", text_line<"a", "b", "c">) | sink("out");
  // expects: date_as holds no time
  csv<field<"at", date_as<"yyyy-MM-dd HH">>>();
  // expects: cannot be read
  source("in", csv<field<"x", Opaque>>) | sink("out");
  // expects: needs one member for each field
  collect<std::tuple<int, int>>(input);
  // expects: source takes a file's name
  source(42);
  // expects: every after co_group takes one buffer
  co_group<"key">(input, other | rename_field<"id", "key">) | every<Count>;
  // expects: each side of as_of_join
  as_of_join<"n">(input | keyed_by<sort_by<desc<"n">>>, input) | sink("out");
  // expects: where cannot follow an outer join
  co_group<"key">.outer(input, other | keyed_by<"id">, third | keyed_by<"name">).where("n"_f > "m"_f) | sink("out");
}

}  // namespace rare_mistakes
#endif
