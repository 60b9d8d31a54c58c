#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <tuple>

#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/datetime/chrono.hpp>

namespace sluice {

/// `every<Sessions<"time">>(30min)` numbers the sessions of a group from 1, as `session`. A new one
/// starts after a gap longer than this. The field is a timestamp or a date, and the group is sorted
/// by it.
template <literal Field>
struct Sessions {
  using arguments = fields<Field>;
  explicit Sessions(std::chrono::microseconds longest_gap) : gap(longest_gap) {}
  std::chrono::microseconds gap;

  [[nodiscard]] auto get_state() const { return std::tie(gap); }

  template <detail::instant T>
  struct typed : detail::ordered_window {
    using results = schema<field<"session", std::int64_t>>;
    explicit typed(Sessions const& settings) : gap(settings.gap) {}

    void operate(auto group, auto emit) const {
      std::optional<T> earlier;
      for (std::int64_t session = 1; auto row : group) {
        std::optional<T> const later = row.template get<0>();
        if (earlier && later && later < earlier)
          detail::fail("Sessions needs its group sorted by {}, ascending", Field.view());
        if (earlier && later && *later - *earlier > gap) ++session;
        emit(row, session);
        earlier = later;
      }
    }

    std::chrono::microseconds gap;
  };
};

}  // namespace sluice
