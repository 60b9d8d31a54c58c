#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

/// Piped anywhere into a flow, it takes the records that fail to parse or that a row stage rejects,
/// and the flow goes on. More than `max_errors` of them fail the flow. Without an error limit, a
/// flow that would replace a sink's data fails if more than half of its records are trapped.
pipeline<> trap(std::string uri, sink_mode mode = sink_mode::keep,
                std::optional<std::uint64_t> max_errors = {});

}  // namespace sluice
