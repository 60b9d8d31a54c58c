#include <thread>

#include <boost/hana/define_struct.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/transform.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

struct Order {
  int64_t id;
  std::string customer;
  decimal<2> total;

  bool operator==(Order const&) const = default;
};

struct NamedOrder {
  BOOST_HANA_DEFINE_STRUCT(NamedOrder, (optional<std::string>, customer), (int64_t, id));
};

std::string list_numbers(int count) {
  std::string text;
  for (int n = 0; n < count; ++n) text += std::to_string(n) + '\n';
  return text;
}

auto read_numbers(std::string text) {
  return source(text_tap{std::move(text)}) | split<field<"n", int>>(',');
}

run_options const small_morsels{.threads = 3, .piece_bytes = 64};

}  // namespace

TEST_CASE("structs go in without a copy, and come out by position") {
  std::vector<Order> orders{{1, "Aoki", 120}, {2, "Berg", 35}};
  auto const large = rows<"id", "customer", "total">(orders) | filter("total"_f > 100);
  orders[1].total = 101;
  CHECK(collect<Order>(large) == orders);
  auto const owned = rows<"id", "customer", "total">(std::vector(orders));
  auto const filtered = rows<"id", "customer", "total">(
      orders | ranges::views::filter([](Order const& each) { return each.id == 2; }));
  orders.clear();
  CHECK(collect<std::pair<int64_t, std::string>>(merge(owned, filtered) | discard<"total">) ==
        std::vector<std::pair<int64_t, std::string>>{{1, "Aoki"}, {2, "Berg"}, {2, "Berg"}});
}

TEST_CASE("a struct's member names declare a scheme, and bind its members") {
  auto const orders = collect<NamedOrder>(source(text_tap{"id,n,customer\n1,x,\n2,y,Berg\n"},
                                                 csv<field<"n", int>, fields_of<NamedOrder>>) |
                                          sort_by<desc<"id">>);
  CHECK(get_output(rows(orders)) == "Berg\t2\n\t1\n");
}

TEST_CASE(
    "for_each_row gives rows in order on the caller's thread, until it returns false or fails") {
  auto const caller = std::this_thread::get_id();
  for (int const max_count : {5, 3000}) {
    int count = 0;
    auto const consume = [&](auto const& values) {
      REQUIRE((values["n"_f] == count && std::this_thread::get_id() == caller));
      return ++count < max_count;
    };
    std::string const outcome = get_error([&] {
      for_each_row(read_numbers(list_numbers(2000) + "bad\n" + list_numbers(2000)), consume,
                   small_morsels);
    });
    CHECK(count == std::min(max_count, 2000));
    CHECK_THAT(outcome, contains(max_count == 5 ? "no error" : "line 2001"));
  }
  CHECK_THROWS_AS(for_each_row(
                      read_numbers(list_numbers(2000)),
                      [](auto const&) { throw std::domain_error("stop"); }, small_morsels),
                  std::domain_error);
}

TEST_CASE(
    "a stream reads ahead by a bounded amount, and a trap is complete though it is left early") {
  std::atomic<int> read_count = 0;
  auto const numbers = read_numbers(list_numbers(20'000) + "bad\n") |
                       filter<"n">([&](int) { return ++read_count > 0; });
  auto const to_number = [](auto const& values) { return values["n"_f]; };
  {
    auto all = stream(numbers, small_morsels);
    CHECK((all | ranges::views::take(3) | ranges::views::transform(to_number) |
           ranges::to<std::vector>) == std::vector{0, 1, 2});
    std::this_thread::sleep_for(30ms);
    CHECK(read_count < 1000);
    CHECK(to_number(*all.begin()) == 3);
  }
  temporary_directory const directory;
  CHECK(to_number(*stream(numbers | trap(directory / "trap")).begin()) == 0);
  CHECK_THAT(directory.read("trap"), contains("20001"));
}

TEST_CASE("a stream has the rows of several pipelines in order") {
  auto const numbers = read_numbers(list_numbers(500));
  auto const flow = merge(numbers | limit(100), numbers | sort_by<desc<"n">>);
  CHECK((stream(flow, small_morsels) | ranges::to<std::vector>) == collect(flow));
}
