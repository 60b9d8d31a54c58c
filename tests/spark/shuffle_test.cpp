#include <sluice/spark/messages.hpp>
#include <sluice/spark/received_runs.hpp>
#include <sluice/spark/shuffle_writer.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using run_entries = std::vector<std::pair<std::string, std::string>>;

struct block_recorder final : detail::shuffle_writer::destination {
  std::uint64_t allocate_run_id() override { return run_count++; }
  void send_block(detail::block_label const& label, std::string_view bytes) override {
    blocks.emplace_back(detail::pack(label), bytes);
  }

  std::uint64_t run_count = 0;
  std::vector<std::pair<std::string, std::string>> blocks;
};

void write_run(detail::sorted_run_writer& writer, run_entries const& entries) {
  for (auto const& [key, value] : entries) {
    writer.begin_entry(padded(key), 1, value.size());
    for (std::size_t offset = 0; offset < value.size(); offset += 100'000) {
      writer.get_buffer().append(std::string_view(value).substr(offset, 100'000));
      writer.flush_if_full();
    }
  }
  writer.finish_run();
}

run_entries read_run(detail::spilled_run& spilled) {
  text_buffer bytes;
  spilled.read_range({}, 0, std::nullopt, 1 << 16, bytes);
  run_entries entries;
  for (detail::spilled_entry entry(bytes.view().data()); entry.start() != bytes.view().end();
       entry = entry.next()) {
    std::string value(entry.header().value_bytes, '\0');
    entry.copy_value(value.data());
    entries.emplace_back(entry.key(), std::move(value));
  }
  return entries;
}

}  // namespace

TEST_CASE("shuffled runs are reassembled whole, in whatever order their blocks arrive") {
  random_generator random(5);
  std::vector<run_entries> runs(2);
  for (run_entries& entries : runs) {
    for (int key = 0; key < 40; ++key) {
      std::size_t const size = key == 20 ? 2'500'000 : random.below(2) * random.below(200'000);
      entries.emplace_back(fmt::format("{:02}", key),
                           fmt::format("{:.>{}}", random.bits(), size + 1));
    }
  }
  block_recorder recorder;
  detail::shuffle_writer writer(recorder, {});
  for (run_entries const& entries : runs) write_run(writer, entries);
  CHECK(recorder.blocks.size() >= 10);
  if (GENERATE(false, true)) std::ranges::reverse(recorder.blocks);

  run_context const context({});
  detail::received_runs received(context.options());
  for (auto const& [label, bytes] : recorder.blocks)
    received.add(detail::unpack<detail::block_label>(label), padded(bytes));
  detail::resource_usage usage;
  detail::run_store store(usage);
  received.move_to(store);

  CHECK(store.statistics.row_count == 80);
  REQUIRE(store.spilled_runs.size() == runs.size());
  for (std::size_t index = 0; index < runs.size(); ++index)
    CHECK((read_run(store.spilled_runs[index]) == runs[index]));
}

TEST_CASE("a report survives packing") {
  run_report report;
  report.records_read = 7;
  report.counters["negative"] = -3;
  report.steps.push_back({"source", 7});
  run_report const unpacked = detail::unpack_report(detail::pack_report(report));
  CHECK(unpacked.records_read == 7);
  CHECK(unpacked.counters == report.counters);
  REQUIRE(unpacked.steps.size() == 1);
  CHECK(unpacked.steps[0].name == "source");
  CHECK(unpacked.steps[0].rows == 7);
}

TEST_CASE("every truncation of a packet is an error") {
  using names = std::vector<std::string>;
  std::string const packet = detail::pack(names{"a", "", "bcd"});
  CHECK(detail::unpack<names>(packet) == names{"a", "", "bcd"});
  for (std::size_t size = 0; size < packet.size(); ++size) {
    CHECK(get_error([&] { detail::unpack<names>(packet.substr(0, size)); }) ==
          "a message from Spark is truncated");
  }
}
