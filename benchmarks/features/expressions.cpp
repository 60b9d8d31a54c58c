// Jobs of field expressions, and the same with lambdas: expressions NAME EVENTS OUTPUT
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "events.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using benchmarks::on_events;

namespace {

std::string make_label(std::string_view word) {
  std::string label(word.substr(0, 2));
  std::ranges::transform(label, label.begin(),
                         [](char letter) { return static_cast<char>(letter - 32); });
  return label + "-";
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<int> multiples;
  for (int n = 0; n < 5000; n += 7) multiples.push_back(n);
  auto const by_kind = group_by<"kind"> | every<Count, Sum<"y">>;
  auto const by_label = group_by<"label"> | every<Count>;
  // clang-format off
  return job_main(argc, argv,
      on_events("arithmetic", filter(between("n"_f, 100, 4000) && "x"_f > 50) | derive<"y">(if_else("n"_f % 3 == 0, "n"_f * "id"_f, "n"_f - 7)) | by_kind),
      on_events("arithmetic_lambda", filter<"n", "x">([](int n, double x) { return n >= 100 && n <= 4000 && x > 50; }) |
          derive<"y", from<"n", "id">>([](int n, std::int64_t id) { return n % 3 == 0 ? n * id : n - 7; }) | by_kind),
      on_events("text", filter(contains("key"_f, "a")) | derive<"label">(concatenate(to_upper(substring("word"_f, 0, 2)), "-")) | by_label),
      on_events("text_lambda", filter<"key">([](std::string_view key) { return key.contains('a'); }) | derive<"label", from<"word">>(make_label) | by_label),
      on_events("dates", filter(part_of<calendar::month>("time"_f) != 2) | derive<"label">(time_bucket("time"_f, 6h)) | by_label),
      on_events("dates_lambda", filter<"time">([](auto time) { return part_of<calendar::month>(time) != 2; }) |
          derive<"label", from<"time">>([](auto time) -> decltype(time) { return time - time.time_since_epoch() % 6h; }) | by_label),
      on_events("like", filter(like("key"_f, "%a%b%")) | rename_field<"n", "y"> | by_kind),
      on_events("is_in", filter(is_in("n"_f, multiples)) | rename_field<"n", "y"> | by_kind),
      on_events("conditional", group_by<"kind"> | every<where<Count, "n"_f < 1000>, where<Sum<"n">, "x"_f >= 500>>),
      on_events("decimal_sum", derive<"y">("n"_f * 1.19_dec) | by_kind));
  // clang-format on
}
