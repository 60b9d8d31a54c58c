#pragma once

#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/spill_file.hpp>

namespace sluice::detail {

SLUICE_INLINE void extent::read(char* output, std::size_t size) const {
  file->file().read_at(offset, output, size);
}

}  // namespace sluice::detail
