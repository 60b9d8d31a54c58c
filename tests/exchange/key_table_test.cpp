#include <sluice/exchange/key_sampler.hpp>
#include <sluice/exchange/key_table.hpp>

#include "support.hpp"

using namespace testing;

namespace {

/// A key whose hash is the same for all keys with the same remainder.
template <std::uint64_t HashCount>
struct colliding_key {
  std::uint64_t number = 0;

  [[nodiscard]] std::uint64_t hash(std::uint64_t seed) const {
    return sluice::detail::mix((number % HashCount) ^ seed, sluice::detail::golden_ratio);
  }
  [[nodiscard]] bool is_identical(colliding_key const& other) const { return *this == other; }
  [[nodiscard]] std::string_view bytes() const { return {}; }
  [[nodiscard]] colliding_key materialize_in(auto const&... /*storage*/) const { return *this; }
  bool operator==(colliding_key const&) const = default;
};

struct no_payload {};

struct key_counter {
  static int start() { return 0; }
  static void update(auto& entry, std::uint32_t /*index*/, no_payload /*payload*/) {
    ++entry.value;
  }
};

/// Counts random keys below `key_count`, and compares the entries with those of a `std::map`.
template <std::uint64_t HashCount>
void check_key_counts(std::size_t key_count) {
  using table_type = sluice::detail::key_table<colliding_key<HashCount>, int, no_payload>;
  auto const table = std::make_unique<table_type>();
  key_counter counter;
  typename table_type::batch rows;
  random_generator random(key_count);
  // The second round starts with the index size that the first ended with.
  for (int round = 0; round < 2; ++round) {
    std::map<std::uint64_t, int> counts;
    std::vector<std::uint64_t> first_appearances;
    for (std::size_t row = 0; row < 3 * key_count; ++row) {
      std::uint64_t const number = random.below(key_count);
      if (counts[number]++ == 0) first_appearances.push_back(number);
      if (rows.add({number}, {}, {})) table->drain(rows, counter);
    }
    table->drain(rows, counter);
    auto const contents = table->release();
    CHECK(table->size() == 0);
    REQUIRE(contents.entries.size() == counts.size());
    CHECK(std::ranges::equal(contents.entries, first_appearances,
                             [&](auto const& entry, auto number) {
                               return entry.key.number == number && entry.value == counts[number];
                             }));
  }
}

}  // namespace

TEST_CASE("key_table has one entry for each key, in order of first appearance") {
  check_key_counts<UINT64_MAX>(GENERATE(1UZ, 31UZ, 600UZ, 2049UZ, 40'000UZ));
}

TEST_CASE("key_table distinguishes keys whose hashes are equal") {
  check_key_counts<1>(300);
  check_key_counts<500>(5000);
}

TEST_CASE("key_sampler takes one sample in each step, however the weight is divided") {
  random_generator random(3);
  sluice::detail::key_sampler<std::uint64_t> sampler(10);
  for (std::uint64_t total = 0; total < 50;) {
    std::uint64_t const weight = std::min<std::uint64_t>(random.below(25), 50 - total);
    sampler.advance(weight, [&](std::uint64_t offset) { return total + offset; });
    total += weight;
  }
  CHECK(sampler.take_samples() == std::vector<std::uint64_t>{9, 19, 29, 39, 49});
}

TEST_CASE("key_sampler doubles its step to stay below max_samples") {
  sluice::detail::key_sampler<int> sampler(1, 4);
  for (int key = 1; key <= 13; ++key)
    sampler.advance(1, [&](std::uint64_t /*offset*/) { return key; });
  CHECK(sampler.get_step() == 4);
  CHECK(sampler.take_samples() == std::vector{4, 8, 12});
}
