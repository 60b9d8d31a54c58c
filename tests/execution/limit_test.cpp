#include <future>
#include <unistd.h>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a limit ends without waiting for a pipe to close") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  detail::file_descriptor const reader(ends[0], "reader");
  detail::file_descriptor writer(ends[1], "writer");
  writer.write("n,m\n1,1\n2,2\n3,3\n4,");
  auto output = std::async(std::launch::async, [&] {
    return get_output(
        source(fmt::format("/proc/self/fd/{}", reader.number()), csv<field<"n", int>>) | limit(2));
  });
  bool const has_ended = output.wait_for(20s) == std::future_status::ready;
  writer.close();
  CHECK(has_ended);
  CHECK(output.get() == "1\n2\n");
}

TEST_CASE("a lambda before a limit gets no row beyond it") {
  std::string text;
  for (int n = 0; n < 9000; ++n) text += fmt::format("{}\n", n);
  std::atomic<int> call_count = 0;
  auto const is_late = filter<"n">([&](int n) {
    ++call_count;
    return n >= 5000;
  });
  CHECK(get_output(source(text_tap{text}, delimited<field<"n", int>>) | is_late | limit(1),
                   {.threads = 4, .piece_bytes = 500}) == "5000\n");
  CHECK(call_count == 5001);
}
