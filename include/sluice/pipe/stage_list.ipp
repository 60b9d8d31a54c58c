#pragma once

#include <cstdlib>
#include <cstring>
#include <new>
#include <span>

#include <sluice/pipe/stage_list.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE bool trap_settings::is_same_trap(trap_settings const& other) const {
  return uri == other.uri && mode == other.mode && max_errors == other.max_errors;
}

inline std::shared_ptr<trap_settings const> combine_traps(
    std::shared_ptr<trap_settings const> const& first,
    std::shared_ptr<trap_settings const> const& second) {
  if (!first || (second && second->conflicting)) return second;
  if (!second || first->conflicting || first->is_same_trap(*second)) return first;
  return std::make_shared<trap_settings const>(first->uri, first->mode, first->max_errors, second);
}

SLUICE_DEFAULTED stage_list::stage_list() = default;

SLUICE_DEFAULTED stage_list::stage_list(stage_list const& other) = default;

SLUICE_DEFAULTED stage_list& stage_list::operator=(stage_list const& other) = default;

SLUICE_DEFAULTED stage_list::~stage_list() = default;

SLUICE_INLINE stage_entry const* stage_list::get_entries() const { return entries_.data(); }

SLUICE_INLINE stage_list stage_list::concatenate(stage_list const& right,
                                                 std::source_location location) const {
  stage_list joined = splice(entries_.size(), 0, right);
  for (stage_entry& entry : joined.entries_) {
    if (entry.location.line() == 0) entry.location = location;
  }
  return joined;
}

SLUICE_INLINE stage_list stage_list::splice(std::size_t index, std::size_t count,
                                            stage_list const& replacement) const {
  stage_list spliced;
  spliced.trap = combine_traps(trap, replacement.trap);
  for (stage_entry const& entry : std::span(entries_).first(index))
    spliced.entries_.push_back(entry);
  for (stage_entry const& entry : replacement.entries_) {
    spliced.entries_.push_back(entry);
    if (count != 0) spliced.entries_.back().location = entries_[index].location;
  }
  for (stage_entry const& entry : std::span(entries_).subspan(index + count))
    spliced.entries_.push_back(entry);
  return spliced;
}

SLUICE_INLINE void stage_list::append_owned(void const* stage, void (*destroy)(void const*)) {
  entries_.push_back({std::shared_ptr<void const>(stage, destroy), {}});
}

SLUICE_INLINE void stage_list::append_bytes(void const* stage, std::size_t size,
                                            std::size_t alignment) {
  void* const copy = std::aligned_alloc(alignment, size);
  if (copy == nullptr) throw std::bad_alloc();
  append_owned(std::memcpy(copy, stage, size),
               [](void const* erased) { std::free(const_cast<void*>(erased)); });
}

}  // namespace sluice::detail
