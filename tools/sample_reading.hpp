#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <sluice/sluice.hpp>
#include <sluice/tap/compression/codec.hpp>

namespace declare {

namespace detail = sluice::detail;

/// Text in memory, as an input's bytes.
class view_source final : public sluice::byte_source {
 public:
  explicit view_source(std::string_view text) : rest_(text) {}

  std::size_t read(char* output, std::size_t capacity) override {
    std::size_t const size = rest_.copy(output, capacity);
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
};

/// Splits `text` into morsels as the library splits a file, and calls `read_morsel(records,
/// file_framing)` for each.
template <class Framing>
void for_each_morsel(std::string const& file_name, std::string_view text, Framing const& framing,
                     auto read_morsel) {
  sluice::run_options const options{.threads = 1};
  sluice::run_context run(options);
  sluice::worker_context context{run};
  // The text is decompressed already, so the input's name must not ask for a codec.
  std::string const input_name =
      detail::find_codec(file_name) == nullptr ? file_name : file_name + " (decompressed)";
  detail::text_files files({{input_name, [text] { return std::make_unique<view_source>(text); }}},
                           {}, framing, run);
  detail::text_files::reader morsels(files, context);
  while (morsels.claim(context.morsel)) {
    morsels.read([&](detail::record_loop& records, detail::line_framing const& file_framing) {
      read_morsel(records, static_cast<Framing const&>(file_framing));
    });
  }
}

}  // namespace declare
