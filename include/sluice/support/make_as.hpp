#pragma once

#include <concepts>
#include <memory>
#include <utility>

namespace sluice::detail {

/// `std::make_unique<Derived>`, without the forty functions of a `std::unique_ptr<Derived>` to
/// compile.
template <class Base, std::derived_from<Base> Derived, class... Args>
std::unique_ptr<Base> make_as(Args&&... args) {
  return std::unique_ptr<Base>(new Derived(std::forward<Args>(args)...));
}

}  // namespace sluice::detail
