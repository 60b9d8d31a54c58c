#pragma once

#include <memory>
#include <utility>

#include <sluice/pipe/stage_list.hpp>
#include <sluice/pipe/trap.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE pipeline<> trap(std::string uri, sink_mode mode,
                              std::optional<std::uint64_t> max_errors) {
  pipeline<> result;
  result.stages.trap = std::make_shared<detail::trap_settings const>(
      detail::trap_settings{std::move(uri), mode, max_errors});
  return result;
}

}  // namespace sluice
