#include <numeric>

#include <sluice/operator/join/join_table.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using build_key = schema<field<"key", int64_t>>;
using build_values = schema<field<"value", int64_t>>;
using integer_codec = detail::key_codec<build_key, detail::ordering<detail::key<"key", false>>>;
using integer_table = detail::join_table<integer_codec, build_values>;

integer_table::key pack_key(int64_t key) {
  text_buffer unused;
  return integer_codec::pack(row_of<build_key>{std::in_place, key}, unused, 0);
}

void insert_rows(integer_table::builder& builder, int64_t key, std::vector<int64_t> const& values) {
  std::vector<detail::byte_record> records(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::string_view const bytes(reinterpret_cast<char const*>(&values[index]), sizeof(int64_t));
    records[index].values = row_of<detail::byte_record::schema>{std::in_place, index, bytes};
  }
  builder.insert(padded(std::string(pack_key(key).bytes())), records);
}

std::vector<int64_t> find_rows(integer_table const& table, int64_t key) {
  struct probe_row {
    integer_table::key key;
    std::uint64_t hash;
    integer_table::slot const* slot;
  } probe{pack_key(key), 0, nullptr};
  table.find_slots(std::span(&probe, 1));
  if (probe.slot->count != 0 && !table.get_filter().may_contain(probe.hash))
    FAIL("the filter drops " << key);
  std::vector<int64_t> values(probe.slot->count);
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = detail::value_of<"value">(table.get_row(*probe.slot, index));
  return values;
}

/// Key `k` has `k % 4` rows.
std::vector<int64_t> make_build_rows(int64_t key) {
  std::vector<int64_t> values(static_cast<std::size_t>(key % 4));
  std::ranges::iota(values, 10 * key);
  return values;
}

}  // namespace

TEST_CASE("join_table finds the rows of each key in order, and none for an absent key") {
  // The largest count fills buckets, so that keys overflow into the next.
  int64_t const key_count = GENERATE(0, 2, 100, 30'000);
  integer_table table;
  table.reserve(static_cast<std::size_t>(key_count - key_count / 4),
                2 * static_cast<std::size_t>(key_count));
  std::array const builders{table.make_builder(), table.make_builder()};
  for (int64_t key = 0; key < key_count; ++key) {
    if (key % 4 != 0) insert_rows(*builders[key % 3 == 0], key, make_build_rows(key));
  }
  for (auto const& builder : builders) builder->flush();

  for (int64_t key = 0; key < key_count + 50; ++key) {
    if (find_rows(table, key) != make_build_rows(key < key_count ? key : 0)) FAIL("key " << key);
  }
  CHECK(find_rows(table, -1).empty());
}

TEST_CASE("count_joined_rows follows the kind of join") {
  using enum detail::join_kind;
  auto const count_rows = [](detail::join_kind kind) {
    return std::array{detail::count_joined_rows(kind, 0), detail::count_joined_rows(kind, 3)};
  };
  CHECK(count_rows(inner) == std::array{0UZ, 3UZ});
  CHECK(count_rows(detail::join_kind::left) == std::array{1UZ, 3UZ});
  CHECK(count_rows(semi) == std::array{0UZ, 1UZ});
  CHECK(count_rows(anti) == std::array{1UZ, 0UZ});
}
