#include <future>
#include <thread>

#include <sluice/execution/reorder_buffer.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

class string_batch final : public detail::output_batch {
 public:
  string_batch(std::string& destination, std::string text)
      : destination_(destination), text_(std::move(text)) {}

  [[nodiscard]] std::size_t get_bytes() const override { return text_.size(); }
  void clear() override { text_.clear(); }
  deferred_work deliver() override {
    destination_ += text_;
    return {};
  }
  [[nodiscard]] std::unique_ptr<output_batch> make_empty() const override {
    return std::make_unique<string_batch>(destination_, "");
  }

 private:
  std::string& destination_;
  std::string text_;
};

struct reorder_fixture {
  /// Returns the size of the batch that the worker is left with.
  std::size_t submit(morsel_id morsel, std::string text) {  // NOLINT(*-use-nodiscard)
    std::unique_ptr<detail::output_batch> batch =
        std::make_unique<string_batch>(delivered, std::move(text));
    buffer.submit(context, morsel, batch);
    return batch->get_bytes();
  }

  /// 16 bytes may be pending.
  run_context context{{.threads = 1, .piece_bytes = 4}};
  detail::reorder_buffer buffer;
  std::string delivered;
};

}  // namespace

TEST_CASE_METHOD(reorder_fixture, "reorder_buffer holds early batches until the gap is filled") {
  CHECK(submit({1, 0, true}, "d") == 0);
  CHECK(submit({0, 1}, "b") == 0);
  CHECK(delivered.empty());
  CHECK(submit({0, 0}, "a") == 0);
  CHECK(delivered == "ab");
  submit({0, 2, true}, "c");
  CHECK(delivered == "abcd");

  std::uint64_t const next_pipeline = morsel_id::get_base(3, 0);
  submit({0, 1, true, next_pipeline}, "f");
  submit({0, 0, false, next_pipeline}, "e");
  CHECK(delivered == "abcdef");
}

TEST_CASE_METHOD(reorder_fixture,
                 "reorder_buffer delivers in order what threads flush and submit") {
  constexpr std::size_t morsel_count = 500;
  detail::morsel_counter morsels(morsel_count);
  std::vector<std::jthread> workers(4);
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (morsel_id morsel; morsels.claim(morsel);) {
        string_batch first_part(delivered, "+");
        if (morsel.index % 7 == 0) buffer.flush(context, morsel, first_part);
        submit(morsel, fmt::format("{},", morsel.index));
      }
    });
  }
  workers.clear();

  std::string expected;
  for (std::size_t index = 0; index < morsel_count; ++index)
    expected += fmt::format("{}{},", index % 7 == 0 ? "+" : "", index);
  CHECK(delivered == expected);
}

TEST_CASE_METHOD(reorder_fixture, "reorder_buffer blocks an early worker when it is full") {
  std::string const filling(16, 'b');
  submit({0, 1}, filling);
  auto blocked = std::async(std::launch::async, [&] { return submit({0, 2}, "c"); });
  CHECK(blocked.wait_for(20ms) == std::future_status::timeout);

  SECTION("until the gap is filled") {
    submit({0, 0}, "a");
    CHECK(blocked.get() == 0);
    CHECK(delivered == "a" + filling + "c");
  }
  SECTION("until the run is aborted") {
    context.termination().cancel();
    CHECK(blocked.get() == 0);
    CHECK(delivered.empty());
  }
}
