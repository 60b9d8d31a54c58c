#pragma once

#include <algorithm>

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

SLUICE_INLINE void byte_source::seek(std::uint64_t /*begin*/, std::uint64_t /*end*/) {
  throw io_error("this input cannot seek");
}

SLUICE_INLINE void byte_source::read_at(std::uint64_t /*offset*/, char* /*to*/,
                                        std::size_t /*count*/) const {
  throw io_error("this input cannot seek");
}

SLUICE_INLINE std::string output::get_staging_directory() {
  throw io_error("on Spark, a sink must be a file or a directory");
}

}  // namespace sluice

namespace sluice::detail {

SLUICE_INLINE std::uint64_t get_total_bytes(std::vector<input> const& inputs) {
  std::uint64_t total = 0;
  for (input const& each : inputs) {
    if (!each.size && each.version.empty()) return 0;
    total += each.size.value_or(0);
  }
  return total;
}

SLUICE_INLINE void copy_input(input const& from, function_ref<void(std::string_view)> consume) {
  auto const source = from.open();
  std::string buffer(256 << 10, '\0');
  while (std::size_t const count = source->read(buffer.data(), buffer.size()))
    consume({buffer.data(), count});
}

SLUICE_INLINE void copy_swapped(input const& from, std::size_t offset, std::size_t swap_size,
                                function_ref<void(std::string_view)> consume) {
  std::string pending;
  copy_input(from, [&](std::string_view bytes) {
    std::size_t const skipped = std::min(offset, bytes.size());
    offset -= skipped;
    pending += bytes.substr(skipped);
    std::size_t const size = pending.size() / swap_size * swap_size;
    for (char* unit = pending.data(); unit != pending.data() + size; unit += swap_size)
      std::reverse(unit, unit + swap_size);
    consume({pending.data(), size});
    pending.erase(0, size);
  });
}

}  // namespace sluice::detail
