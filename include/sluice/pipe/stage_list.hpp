#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <sluice/tap/tap.hpp>

namespace sluice::detail {

struct trap_settings {
  std::string uri;
  sink_mode mode;
  std::optional<std::uint64_t> max_errors;
  /// Another trap of the same pipe, which is an error once the flow is planned.
  std::shared_ptr<trap_settings const> conflicting{};

  [[nodiscard]] bool is_same_trap(trap_settings const& other) const;
};

struct stage_entry {
  std::shared_ptr<void const> stage;
  std::source_location location;  ///< Of the `|` that joined it. Its line is 0 before that.
};

/// The stages of a `pipeline`, without their types. Stages never change, so lists share them, and
/// no code to copy or destroy a list is compiled for each `|`.
class stage_list {
 public:
  stage_list();
  stage_list(stage_list const& other);
  stage_list& operator=(stage_list const& other);
  ~stage_list();

  [[nodiscard]] stage_entry const* get_entries() const;

  template <class Stage>
  void append(Stage const& stage) {
    if constexpr (std::is_trivially_copyable_v<Stage>) {
      append_bytes(&stage, sizeof stage, alignof(Stage));
    } else {
      append_owned(new Stage(stage),
                   [](void const* erased) { delete static_cast<Stage const*>(erased); });
    }
  }

  /// Both lists, with both traps. Stages that have no location get `location`.
  [[nodiscard]] stage_list concatenate(stage_list const& right,
                                       std::source_location location) const;

  /// The list with `replacement` instead of `count` stages from `index` on. The new stages inherit
  /// the location of the first that they replace.
  [[nodiscard]] stage_list splice(std::size_t index, std::size_t count,
                                  stage_list const& replacement) const;

  std::shared_ptr<trap_settings const> trap;

 private:
  void append_owned(void const* stage, void (*destroy)(void const*));

  void append_bytes(void const* stage, std::size_t size, std::size_t alignment);

  std::vector<stage_entry> entries_;
};

/// Some consecutive stages of a `stage_list`, with their types.
template <class... Stages>
struct stage_view {
  template <std::size_t Index>
  [[nodiscard]] auto const& get() const {
    return *static_cast<std::tuple_element_t<Index, std::tuple<Stages...>> const*>(
        entries[Index].stage.get());
  }

  stage_entry const* entries;
};

}  // namespace sluice::detail
