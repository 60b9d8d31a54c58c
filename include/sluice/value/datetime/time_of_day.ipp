#pragma once

#include <sluice/support/linkage.hpp>
#include <sluice/value/datetime/date_writer.hpp>
#include <sluice/value/datetime/time_of_day.hpp>

namespace sluice {

SLUICE_INLINE void value_traits<time_of_day>::print(time_of_day value, text_buffer& out) {
  detail::write_date<"HH:mm:ss.SSSSSSSSS">(instant(value.since_midnight()), out);
  detail::trim_fraction_zeros(out);
}

}  // namespace sluice
