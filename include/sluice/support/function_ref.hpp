#pragma once

namespace sluice::detail {

/// Refers to a callable, as C++26's class of this name does. It compiles in a small part of the
/// time of a `std::function`.
template <class Signature>
class function_ref;

template <class Result, class... Args>
class function_ref<Result(Args...)> {
 public:
  template <class F>
  function_ref(F const& callable)
      : callable_(&callable), call_([](void const* erased, Args... args) -> Result {
          return (*static_cast<F const*>(erased))(static_cast<Args&&>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, static_cast<Args&&>(args)...); }

 private:
  void const* callable_;
  Result (*call_)(void const*, Args...);
};

}  // namespace sluice::detail
