#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/tap/s3/aws_settings.hpp>
#include <sluice/tap/s3/aws_signer.hpp>
#include <sluice/tap/s3/credential_chain.hpp>

namespace sluice::detail {

/// Keeps credentials, and refreshes them before they expire. Unlike the cache of aws-c-auth, it
/// uses them up to their expiration if a refresh fails. Any thread may call it.
class credential_cache {
 public:
  using clock = std::chrono::system_clock;

  /// The cache that all stores share while AWS's variables and files stay the same.
  static std::shared_ptr<credential_cache> get_shared(aws_settings const& settings) {
    std::string configuration = settings.profiles.get_text();
    for (char** entry = ::environ; *entry != nullptr; ++entry) {
      if (std::string_view(*entry).starts_with("AWS_"))
        configuration.append(*entry).push_back('\0');
    }
    static std::mutex mutex;
    static std::string shared_configuration;
    static std::shared_ptr<credential_cache> shared;
    std::scoped_lock const lock(mutex);
    if (!shared || configuration != shared_configuration) {
      shared = std::make_shared<credential_cache>();
      shared_configuration = std::move(configuration);
    }
    return shared;
  }

  aws_keys get_keys(clock::time_point now = clock::now()) {
    std::scoped_lock const lock(mutex_);
    if (now >= refresh_time_) refresh(now);
    return keys_;
  }

 private:
  /// The files are read again, since other programs rotate the keys in them.
  void refresh(clock::time_point now) {
    using namespace std::chrono_literals;
    try {
      aws_keys fetched = credential_chain(aws_settings()).fetch_keys();
      if (fetched.is_anonymous() && !keys_.is_anonymous()) throw io_error(fetched.source);
      keys_ = std::move(fetched);
    } catch (io_error const&) {
      if (!keys_.expiration || *keys_.expiration <= floor<std::chrono::seconds>(now)) throw;
    }
    if (!keys_.expiration) {
      refresh_time_ = now + 5min;
      return;
    }
    // In seconds, since a distant expiration overflows in the clock's own unit.
    std::chrono::seconds const remaining =
        std::min<std::chrono::seconds>(*keys_.expiration - floor<std::chrono::seconds>(now), 12h);
    refresh_time_ = now + std::max(remaining - 5min, remaining / 2);
  }

  std::mutex mutex_;
  aws_keys keys_;
  clock::time_point refresh_time_ = clock::time_point::min();
};

}  // namespace sluice::detail
