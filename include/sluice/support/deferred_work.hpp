#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace sluice {

/// Tasks that can be done outside a critical section. Whichever thread first
/// waits for a task runs it, and all are done by the time that this is destroyed. None may throw.
class deferred_work {
 public:
  deferred_work() = default;
  deferred_work(deferred_work&&) noexcept = default;
  deferred_work& operator=(deferred_work&&) = delete;
  ~deferred_work() { finish(); }

  /// `other` waits for the task too.
  void add(std::function<void()> task, deferred_work& other);

  void take_over(deferred_work other) {
    for (auto const& task : other.tasks_) tasks_.push_back(task);
    other.tasks_.clear();
  }

  void finish();

 private:
  struct shared_task {
    std::function<void()> run;
    std::once_flag once;
  };

  std::vector<std::shared_ptr<shared_task>> tasks_;
};

}  // namespace sluice
