#pragma once

#include <utility>

#include <sluice/support/deferred_work.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE void deferred_work::add(std::function<void()> task, deferred_work& other) {
  tasks_.push_back(std::make_shared<shared_task>());
  tasks_.back()->run = std::move(task);
  other.tasks_.push_back(tasks_.back());
}

SLUICE_INLINE void deferred_work::finish() {
  for (auto const& task : tasks_) std::call_once(task->once, [&]() noexcept { task->run(); });
  tasks_.clear();
}

}  // namespace sluice
