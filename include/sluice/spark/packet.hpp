#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/serialization.hpp>

// Messages between the processes of a run on a cluster, which are all the same program. A number is
// 64 bits, and text or a list starts with its size. A struct lists its members in `members(visit)`.

namespace sluice::detail {

class packet_writer {
 public:
  template <class... Ts>
  void operator()(Ts const&... values) {
    (put(values), ...);
  }

  [[nodiscard]] std::string get_bytes() const { return std::string(bytes_.view()); }

 private:
  [[gnu::noinline]] void put(std::uint64_t number) { write_value(number, bytes_); }

  [[gnu::noinline]] void put(std::string_view text) { write_value(text, bytes_); }

  template <class T>
  void put(std::vector<T> const& list) {
    put(list.size());
    for (T const& each : list) put(each);
  }

  template <class T>
    requires requires(T value, packet_writer writer) { value.members(writer); }
  void put(T const& value) {
    const_cast<T&>(value).members(*this);
  }

  text_buffer bytes_;
};

class packet_reader {
 public:
  explicit packet_reader(std::string_view bytes) : rest_(bytes) {}

  template <class... Ts>
  void operator()(Ts&... values) {
    (get(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  [[gnu::noinline]] std::string_view consume(std::uint64_t count) {
    if (count > rest_.size()) fail<io_error>("a message from Spark is truncated");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  void get(std::uint64_t& number) { number = load(consume(sizeof number).data()); }
  void get(std::string_view& text) { text = consume(load(consume(8).data())); }
  [[gnu::noinline]] void get(std::string& text) { text = consume(load(consume(8).data())); }

  template <class T>
  void get(std::vector<T>& list) {
    list.clear();
    for (std::uint64_t count = load(consume(8).data()); count > 0; --count)
      list.push_back(next<T>());
  }

  template <class T>
    requires requires(T value, packet_reader reader) { value.members(reader); }
  void get(T& value) {
    value.members(*this);
  }

  std::string_view rest_;
};

template <class... Ts>
std::string pack(Ts const&... values) {
  packet_writer writer;
  writer(values...);
  return writer.get_bytes();
}

template <class T>
T unpack(std::string_view bytes) {
  return packet_reader(bytes).next<T>();
}

}  // namespace sluice::detail
