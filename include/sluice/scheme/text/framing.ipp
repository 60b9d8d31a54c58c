#pragma once

#include <sluice/scheme/text/framing.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_DEFAULTED line_framing::~line_framing() = default;

SLUICE_INLINE std::unique_ptr<line_framing> line_framing::copy() const {
  return std::make_unique<line_framing>();
}

SLUICE_INLINE std::optional<file_head> line_framing::read_head(text_morsel const& /*top*/,
                                                               bool /*is_all*/,
                                                               scanner const& /*model*/) {
  return file_head{};
}

}  // namespace sluice::detail
