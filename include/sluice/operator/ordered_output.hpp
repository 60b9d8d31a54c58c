#pragma once

#include <string>
#include <utility>

#include <sluice/execution/reorder_buffer.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/appending.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/compression/codec.hpp>
#include <sluice/tap/compression/coding.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// An `output` that takes text, and the order of what workers write to it.
class ordered_output {
 public:
  /// `name` is the tap's, and its ending may ask for compression.
  ordered_output(std::string const& name, text_format const& format, output_request base_request)
      : request(std::move(base_request)),
        file_name_(name + request.suffix),
        encoding_(format.encoding) {
    request.header = make_encoder().start(format.header, format.has_byte_order_mark);
    request.joint = [format](input const& existing) {
      return get_append_separator(existing, format);
    };
    request.get_swap_size = [encoding = format.encoding](input const& existing) {
      return get_swap_size(existing, encoding);
    };
    request.builder = format.builder;
    if (format.builder && find_codec(file_name_) != nullptr)
      fail<io_error>("the sink {} compresses itself. Drop the ending of its name", file_name_);
  }

  [[nodiscard]] file_encoder make_encoder() const { return {file_name_, encoding_}; }

  output_request request;
  output* target = nullptr;  ///< Set once the executor has opened the tap for `request`.
  reorder_buffer order;

 private:
  std::string file_name_;
  std::string encoding_;
};

}  // namespace sluice::detail
