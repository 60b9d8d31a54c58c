#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

// The instances of the exchange's templates that are behind byte_runs.hpp.
namespace sluice::detail {

template <class Key>
struct byte_exchange {
  using keys = schema<field<"key", Key>>;
  using codec = key_codec<keys, ordering<key<"key", false>>>;
  using sink = row_run_sink<concat<keys, byte_record::schema>, codec, fields<"key">,
                            ordering<key<"order", false>>, byte_record::schema, false>;
};

using word_exchange = byte_exchange<std::uint64_t>;
using text_exchange = byte_exchange<std::string_view>;

// Records are the same under both kinds of key.
using byte_segments = std::span<word_exchange::sink::segment* const>;
using byte_merger = word_exchange::sink::merger;

}  // namespace sluice::detail
