#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

template <class Pipe>
constexpr std::size_t rewritten_stage_count = 0;
template <class... Stages>
constexpr std::size_t rewritten_stage_count<pipeline<Stages...>> =
    []<class... Rewritten>(std::type_identity<pipeline<Rewritten...>>) {
      return sizeof...(Rewritten);
    }(std::type_identity<decltype(detail::rewrite<detail::before_source>(
          std::declval<pipeline<Stages...>>()))>{});

std::string list_pipelines(auto const& flow) {
  std::string const text = explain(flow);
  return text.substr(text.find("pipeline 1"));
}

struct untouchable_tap {
  [[nodiscard]] static std::vector<input> inputs() { throw std::logic_error("listed"); }
  [[nodiscard]] static std::unique_ptr<output> open(output_request const& /*request*/) {
    throw std::logic_error("opened");
  }
};

}  // namespace

TEST_CASE("split is fused into the scan only if no other field of the line is left") {
  using fused = decltype(source("in") | split<"a", "b">(','));
  using after_filter = decltype(source("in") | limit(1) | split<"a", "b">(','));
  CHECK(rewritten_stage_count<fused> == 1);
  CHECK(rewritten_stage_count<after_filter> == 3);
}

TEST_CASE("planning neither lists a source nor opens a sink") {
  temporary_directory const directory;
  auto const flow = source(untouchable_tap{}) | checkpoint(directory / "checkpoint") |
                    branch(sink(untouchable_tap{}), sink(directory / "parts/"));
  CHECK_THAT(explain(flow), contains("pipeline 1: "));
  CHECK(fs::is_empty(directory / ""));
}

TEST_CASE("each pipeline breaker ends one pipeline and starts another") {
  auto const table = source("in", csv<"key">);
  CHECK(list_pipelines(table | limit(1) | sink("out")) == "pipeline 1: 1, 2, 3\n");
  CHECK(list_pipelines(table | group_by<"key"> | every<Count> | sort_by<"count"> | sink("out")) ==
        "pipeline 1: 1, 2\n"
        "pipeline 2: 2, 3; after pipeline 1\n"
        "pipeline 3: 3, 4; after pipeline 2\n");
}

TEST_CASE("a hash join's table is built before its probe side is scanned") {
  auto const table = source("in", csv<"key">);
  CHECK(list_pipelines(table | hash_join<"key">(table) | sink("out")) ==
        "pipeline 1: 2, 3\n"
        "pipeline 2: build the table of 3 if it fits; after pipeline 1\n"
        "pipeline 3: 1, 3, 4; after pipeline 2\n"
        "pipeline 4: 3, 4 if its left side was read first; after pipeline 1 and 3\n"
        "pipeline 5: sort-merge join for 3 if it has no table; after pipeline 1 and 3 and 4\n"
        "pipeline 6: 3, 4 if it has no table; after pipeline 1 and 3 and 4 and 5\n");
}
