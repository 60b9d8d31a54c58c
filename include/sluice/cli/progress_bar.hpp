#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>
#include <sys/ioctl.h>
#include <unistd.h>

#include <sluice/execution/progress.hpp>
#include <sluice/support/error.hpp>
#include <sluice/workflow/table_text.hpp>

namespace sluice::detail {

/// One line on the terminal, which is drawn again and again, and wiped at the end.
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(progress_bar const&) = delete;
  progress_bar& operator=(progress_bar const&) = delete;

  ~progress_bar() {
    if (is_drawn_) static_cast<void>(std::fputs("\r\033[K", stderr));
  }

  /// A pipeline that ends at once is never shown.
  void draw(progress const& now) {
    if (!is_drawn_ && now.fraction == 1) return;
    is_drawn_ = true;
    winsize window{};
    ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    std::string const line =
        fit_to_width(format_line(now), window.ws_col > 1 ? window.ws_col - 1U : 79);
    static_cast<void>(std::fputs(format_message("\r{}\033[K", line).c_str(), stderr));
  }

  static std::string format_line(progress const& now) {
    auto const whole = [](double number) { return static_cast<std::size_t>(number); };
    std::string line;
    if (now.fraction) {
      constexpr std::size_t width = 20;
      line = format_message(
          "[{}] {}%  ",
          std::string(whole(*now.fraction * width), '#').append(width, '.').substr(0, width),
          whole(*now.fraction * 100));
    }
    if (now.bytes != 0) {
      line += format_message(
          "{} MB at {} MB/s  ", now.bytes / 1'000'000,
          whole(static_cast<double>(now.bytes) / 1e6 / std::max(now.elapsed.count(), 1e-3)));
    }
    if (auto const left = now.time_left()) {
      std::size_t const seconds = whole(left->count() + 0.999);
      line += format_message("{}{}{} left  ", seconds / 60, seconds % 60 < 10 ? ":0" : ":",
                             seconds % 60);
    }
    return line.append(now.step);
  }

 private:
  bool is_drawn_ = false;
};

}  // namespace sluice::detail
