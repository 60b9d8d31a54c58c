#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/bytes.hpp>
#include <sluice/tap/tap.hpp>

namespace testing {

using std::optional;

/// A tap whose one input is a string in memory: mapped, as it were, or else a stream of short
/// reads.
struct text_tap {
  std::string text;
  bool is_stream = false;

  class bytes : public sluice::byte_source {
   public:
    explicit bytes(text_tap const& tap)
        : padded_(tap.text + std::string(sluice::detail::padding, '\n')),
          rest_(padded_.data(), tap.text.size()),
          is_stream_(tap.is_stream) {}

    std::size_t read(char* to, std::size_t max_bytes) override {
      std::size_t const count =
          rest_.copy(to, std::min<std::size_t>(max_bytes, 1 + rest_.size() / 3));
      rest_.remove_prefix(count);
      return count;
    }
    [[nodiscard]] optional<std::string_view> whole() const override {
      return is_stream_ ? std::nullopt : optional(rest_);
    }

   private:
    std::string padded_;
    std::string_view rest_;
    bool is_stream_;
  };

  [[nodiscard]] std::vector<sluice::input> inputs() const {
    return {{"input", [tap = *this] { return std::make_unique<bytes>(tap); }, text.size()}};
  }
};

/// A tap that writes to a string.
struct string_tap {
  std::string* text;

  struct writer : sluice::output {
    writer(std::string& target, std::string header) : to(target), held(std::move(header)) {}
    void write(std::string_view /*partition*/, std::string_view records) override {
      held += records;
    }
    void finish() override {}
    void commit() override { to = held; }

    std::string& to;
    std::string held;
  };

  [[nodiscard]] std::unique_ptr<sluice::output> open(sluice::output_request const& request) const {
    return std::make_unique<writer>(*text, request.header);
  }
};

}  // namespace testing
