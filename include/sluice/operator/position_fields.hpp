#pragma once

#include <cstdint>

#include <sluice/schema/schema.hpp>

namespace sluice::detail {

/// A row's position in the input, as fields. No user's field starts with a space.
using position_fields = schema<field<" morsel", std::uint64_t>, field<" row", std::uint64_t>>;

}  // namespace sluice::detail
