#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sluice::detail {

/// Reading a mapped file past an end that has moved raises SIGBUS. While a mapping is guarded, the
/// handler here replaces it with zeros and records that, so the reader can fail with an error. Any
/// other SIGBUS goes to the handler that was there before.
class mapping_guard {
 public:
  mapping_guard(void* start, std::size_t size) {
    [[maybe_unused]] static bool const installed = install();
    for (slot& each : slots) {
      if (each.is_taken.exchange(true)) continue;
      each.has_faulted = false;
      each.size = size;
      each.start = start;
      slot_ = &each;
      return;
    }
  }
  mapping_guard(mapping_guard const&) = delete;
  mapping_guard& operator=(mapping_guard const&) = delete;
  ~mapping_guard() {
    if (slot_ == nullptr) return;
    slot_->start = nullptr;
    slot_->is_taken = false;
  }

  /// False if too many mappings are guarded already.
  [[nodiscard]] bool is_active() const { return slot_ != nullptr; }
  [[nodiscard]] bool has_faulted() const { return slot_->has_faulted; }

 private:
  struct slot {
    std::atomic<bool> is_taken;
    std::atomic<bool> has_faulted;
    std::atomic<void*> start;
    std::atomic<std::size_t> size;
  };

  static bool install() {
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    return ::sigaction(SIGBUS, &action, &previous_action) == 0;
  }

  /// It makes the system call itself, since a wrapper of `mmap` need not be async-signal-safe.
  /// ThreadSanitizer's also counts as a write, which races with the threads that still read.
  static bool replace_with_zeros(void* start, std::size_t size) {
    return ::syscall(SYS_mmap, start, size, long{PROT_READ},
                     long{MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED}, -1L, 0L) != -1;
  }

  static void on_signal(int number, siginfo_t* info, void* context) {
    for (slot& each : slots) {
      void* const start = each.start;
      auto const offset =
          reinterpret_cast<std::uintptr_t>(info->si_addr) - reinterpret_cast<std::uintptr_t>(start);
      if (start == nullptr || offset >= each.size) continue;
      each.has_faulted = true;
      if (replace_with_zeros(start, each.size)) return;
    }
    if ((previous_action.sa_flags & SA_SIGINFO) != 0) {
      previous_action.sa_sigaction(number, info, context);
    } else if (previous_action.sa_handler != SIG_DFL && previous_action.sa_handler != SIG_IGN) {
      previous_action.sa_handler(number);
    } else {
      static_cast<void>(std::signal(SIGBUS, SIG_DFL));
      static_cast<void>(std::raise(SIGBUS));
    }
  }

  static inline std::array<slot, 1024> slots{};
  static inline struct sigaction previous_action{};

  slot* slot_ = nullptr;
};

}  // namespace sluice::detail
