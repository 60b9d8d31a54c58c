#pragma once

#include <concepts>
#include <vector>

#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice::detail {

/// A source tap without its type.
class any_source_tap {
 public:
  explicit any_source_tap(uri_source const& tap) : uris_(&tap) {}

  template <class Tap>
    requires(!std::same_as<Tap, any_source_tap> && source_tap<Tap>)
  explicit any_source_tap(Tap const& tap)
      : custom_(&tap),
        list_custom_([](void const* erased) { return static_cast<Tap const*>(erased)->inputs(); }) {
  }

  /// Null for a tap of the user's own.
  [[nodiscard]] uri_source const* get_uris() const { return uris_; }

  [[nodiscard]] std::vector<input> list_inputs() const {
    return uris_ != nullptr ? uris_->inputs() : list_custom_(custom_);
  }

 private:
  uri_source const* uris_ = nullptr;
  void const* custom_ = nullptr;
  std::vector<input> (*list_custom_)(void const*) = nullptr;
};

}  // namespace sluice::detail
