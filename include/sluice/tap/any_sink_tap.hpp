#pragma once

#include <concepts>
#include <memory>
#include <string>

#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice::detail {

/// A sink tap without its type.
class any_sink_tap {
 public:
  explicit any_sink_tap(uri_sink const& tap) : uri_(&tap) {}

  template <class Tap>
    requires(!std::same_as<Tap, any_sink_tap> && sink_tap<Tap>)
  explicit any_sink_tap(Tap const& tap)
      : custom_(&tap),
        get_custom_name_(
            [](void const* erased) { return get_tap_name(*static_cast<Tap const*>(erased)); }),
        open_custom_([](void const* erased, output_request const& request) {
          return static_cast<Tap const*>(erased)->open(request);
        }) {}

  /// Null for a tap of the user's own.
  [[nodiscard]] uri_sink const* get_uri() const { return uri_; }

  [[nodiscard]] std::string get_name() const {
    return uri_ != nullptr ? uri_->uri : get_custom_name_(custom_);
  }

  /// Only for a tap of the user's own.
  [[nodiscard]] std::unique_ptr<output> open_custom(output_request const& request) const {
    return open_custom_(custom_, request);
  }

 private:
  uri_sink const* uri_ = nullptr;
  void const* custom_ = nullptr;
  std::string (*get_custom_name_)(void const*) = nullptr;
  std::unique_ptr<output> (*open_custom_)(void const*, output_request const&) = nullptr;
};

}  // namespace sluice::detail
