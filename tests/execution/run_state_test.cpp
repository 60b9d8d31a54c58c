#include <sluice/execution/early_termination.hpp>
#include <sluice/execution/memory_budget.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("an operator may reserve the memory that others do not use, but not their guarantee") {
  detail::memory_budget budget(1000);
  budget.begin_pipeline(2);
  CHECK(budget.get_guaranteed_bytes() == 250);
  detail::resource_usage usage;
  detail::memory_reservation first(budget, usage);
  detail::memory_reservation second(budget, usage);
  CHECK_FALSE(first.try_reserve(751));
  CHECK(first.try_reserve(750));
  CHECK(second.try_reserve(250));
  CHECK_FALSE(second.try_reserve(251));
  first.release();
  CHECK(second.try_reserve(750));
}

TEST_CASE("retained memory is limited, and later pipelines work in what is left") {
  detail::memory_budget budget(1000);
  detail::resource_usage usage;
  detail::retained_memory table(usage);
  CHECK_FALSE(table.try_add(budget, 751));
  CHECK(table.try_add(budget, 600));
  CHECK_FALSE(table.try_add(budget, 151));
  budget.begin_pipeline(1);
  CHECK(budget.get_guaranteed_bytes() == 200);
  CHECK_FALSE(detail::memory_reservation(budget, usage).try_reserve(401));
  table.release();
  CHECK(detail::memory_reservation(budget, usage).try_reserve(1000));
}

TEST_CASE("a stop point ends one pipeline at the earliest morsel, and does not abort the run") {
  detail::early_termination termination;
  termination.stop_at({0, 3});
  termination.stop_at({0, 5});
  CHECK_FALSE(termination.has_stopped_by({0, 2}));
  CHECK(termination.has_stopped_by({0, 3}));
  CHECK_FALSE(termination.is_aborted());
  termination.begin_pipeline();
  CHECK_FALSE(termination.has_stopped_by({0, 5}));
}

TEST_CASE("of several failures, the first in input order is rethrown") {
  detail::early_termination termination;
  for (std::uint32_t const index : {4U, 2U, 3U}) {
    try {
      throw sluice::error(std::to_string(index));
    } catch (...) {
      termination.fail_at({0, index});
    }
  }
  CHECK(termination.is_aborted());
  CHECK(get_error([&] { termination.rethrow_failure(); }) == "2");
}
