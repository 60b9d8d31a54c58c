#pragma once

// Seeded data for the workloads. The same seed gives the same bytes on every machine, so it draws
// from the engine directly and not through the standard distributions.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "dataset_writer.hpp"

namespace benchmarks {

/// Draws word number n with a chance in proportion to 1/n.
class zipf_words {
 public:
  explicit zipf_words(std::vector<std::string> words) : words_(std::move(words)) {
    for (std::uint64_t rank = 1, total = 0; rank <= words_.size(); ++rank) {
      limits_.push_back(total += (std::uint64_t{1} << 40) / rank);
    }
  }

  std::string const& draw(dataset_writer& out) const {
    auto const found = std::upper_bound(limits_.begin(), limits_.end(), out.below(limits_.back()));
    return words_[static_cast<std::size_t>(found - limits_.begin())];
  }

 private:
  std::vector<std::string> words_;
  std::vector<std::uint64_t> limits_;
};

inline std::string day_text(std::int64_t days_since_2020, char separator) {
  using namespace std::chrono;
  year_month_day const day(sys_days(2020y / 1 / 1) + days(days_since_2020));
  return fmt::format("{1}{0}{2:02}{0}{3:02}", separator, static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

inline void write_sum(dataset_writer& out, std::size_t rows) {
  auto keys = out.words(900, 3, 12);
  for (auto const& key : out.words(100, 13, 22)) keys.push_back(key);
  for (std::size_t i = 0; i < rows; ++i) {
    out.write("{},{}\n", std::tuple{std::string_view(out.one_of(keys)), out.between(-999, 9999)});
  }
}

inline void write_sum_many(dataset_writer& out, std::size_t rows) {
  auto const keys = out.words(rows / 4 + 1, 7, 16);
  for (std::size_t i = 0; i < rows; ++i) {
    out.write("{},{}\n", std::tuple{std::string_view(out.one_of(keys)), out.between(-999, 9999)});
  }
}

/// Keys that come in order, and never again.
inline void write_sum_sorted(dataset_writer& out, std::size_t rows) {
  for (std::size_t i = 0; i < rows; ++i)
    out.write("k{:010},{}\n", std::tuple{i / 2, out.between(-999, 9999)});
}

inline void write_sum_prefixed(dataset_writer& out, std::size_t rows) {
  std::string const prefix(100, '/');
  for (std::size_t i = 0; i < rows; ++i)
    out.write("{}{},{}\n", std::tuple{prefix, out.below(rows / 2 + 1), out.between(-999, 9999)});
}

/// So many rows in ten have the same key.
template <unsigned Skew>
void write_time_delta(dataset_writer& out, std::size_t rows) {
  auto const keys = out.words(rows / 100 + 1, 5, 11);
  for (std::size_t i = 0; i < rows; ++i) {
    std::string_view const key = i % 10 + Skew >= 10 ? keys[0] : out.one_of(keys);
    out.write("{},{} {:02}:{:02}:{:02}.{:03}\n",
              std::tuple{key, day_text(out.between(0, 729), '/'), out.below(24), out.below(60),
                         out.below(60), out.below(1000)});
  }
}

inline void write_stations(dataset_writer& out, std::size_t rows) {
  constexpr std::array<std::string_view, 6> accents{"é", "ü", "ã", "ñ", "ı", "ō"};
  auto names = out.words(400, 4, 11);
  for (auto const& name : out.words(13, 12, 26)) names.push_back(name);
  for (std::size_t i = 0; i < names.size(); i += 16) names[i].insert(2, out.one_of(accents));
  for (std::size_t i = 0; i < rows; ++i) {
    std::size_t const station = out.below(names.size());
    auto const mean = static_cast<std::int64_t>(station % 300);
    std::int64_t tenths = mean;
    for (int draw = 0; draw < 3; ++draw) tenths += out.between(-100, 100);
    out.write("{};{}{}.{}\n", std::tuple{std::string_view(names[station]), tenths < 0 ? "-" : "",
                                         std::abs(tenths) / 10, std::abs(tenths) % 10});
  }
}

inline void write_reviews(dataset_writer& out, std::size_t rows) {
  zipf_words const words(out.words(20'000, 2, 9));
  out.write("id,product,stars,day,text\n", std::tuple{});
  for (std::size_t id = 1; id <= rows; ++id) {
    std::string text = words.draw(out);
    for (auto count = out.between(2, 17); count > 0; --count) {
      auto const chance = out.below(100);
      text += chance < 8 ? ", " : chance < 10 ? ".\n" : " ";
      text += chance > 97 ? "\"\"" + words.draw(out) + "\"\"" : words.draw(out);
    }
    char const* const quote = text.find_first_of(",\"\n") == std::string::npos ? "" : "\"";
    out.write("{},P{:06},{},{},{}{}{}\n",
              std::tuple{id, out.below(200'000), out.between(1, 5),
                         day_text(out.between(0, 1460), '-'), quote, text, quote});
  }
}

inline void write_db_benchmark(dataset_writer& out, std::size_t rows) {
  auto const many = static_cast<std::int64_t>(rows / 100 + 1);
  out.write("id1,id2,id3,id4,id5,id6,v1,v2,v3\n", std::tuple{});
  for (std::size_t i = 0; i < rows; ++i) {
    out.write(
        "id{:03},id{:03},id{:010},{},{},{},{},{},{}.{:06}\n",
        std::tuple{out.between(1, 100), out.between(1, 100), out.between(1, many),
                   out.between(1, 100), out.between(1, 100), out.between(1, many),
                   out.between(1, 5), out.between(1, 15), out.below(100), out.below(1'000'000)});
  }
}

inline void write_word_count(dataset_writer& out, std::size_t rows) {
  zipf_words const words(out.words(200'000, 2, 9));
  for (std::size_t i = 0; i < rows; ++i) {
    for (auto count = out.between(4, 16); count > 0; --count) {
      out.write("{}{}", std::tuple{std::string_view(words.draw(out)), count > 1 ? ' ' : '\n'});
    }
  }
}

inline void write_access_log(dataset_writer& out, std::size_t rows) {
  constexpr std::array methods{"GET", "GET", "GET", "GET", "POST", "HEAD"};
  constexpr std::array statuses{200, 200, 200, 200, 200, 200, 301, 304, 404, 500};
  constexpr std::array folders{"/", "/img/", "/docs/", "/api/v2/", "/static/assets/"};
  auto pages = out.words(5'000, 3, 14);
  for (auto& page : pages) page.insert(0, out.one_of(folders));
  zipf_words const paths(pages);
  for (std::size_t i = 0; i < rows; ++i) {
    int const status = out.one_of(statuses);
    out.write(
        "{}.{}.{}.{} - - [{:02}/Mar/2024:{:02}:{:02}:{:02} +0000] \"{} {} HTTP/1.1\" {} {}{}\n",
        std::tuple{out.below(224), out.below(256), out.below(256), out.below(256),
                   out.between(1, 31), out.below(24), out.below(60), out.below(60),
                   out.one_of(methods), std::string_view(paths.draw(out)), status,
                   status == 304 ? "-" : std::to_string(out.below(90'000)),
                   out.below(8) == 0 ? R"( "-" "Mozilla/5.0 (X11; Linux) Firefox/128")" : ""});
  }
}

/// Sparse ids that the orders and the customers agree on: multiplying by an odd number is one to
/// one.
constexpr std::uint64_t customer_id(std::uint64_t number) {
  return (number + 1) * 0x9E3779B97F4A7C15 % (std::uint64_t{1} << 42);
}

inline void write_customers(dataset_writer& out, std::size_t rows) {
  auto const countries = out.words(60, 4, 12);
  auto const names = out.words(50'000, 5, 14);
  out.write("customer_id,name,country\n", std::tuple{});
  for (std::size_t i = 0; i < rows; ++i) {
    out.write("{},{},{}\n", std::tuple{customer_id(i), out.one_of(names), out.one_of(countries)});
  }
}

/// For a twentieth as many customers. One order in eleven matches none.
inline void write_orders(dataset_writer& out, std::size_t rows) {
  out.write("order_id,customer_id,cents\n", std::tuple{});
  for (std::size_t id = 1; id <= rows; ++id) {
    out.write("{},{},{}\n",
              std::tuple{id, customer_id(out.below(rows * 11 / 200 + 1)), out.between(1, 9999)});
  }
}

/// Keys of about 200 bytes, or of Japanese.
template <bool IsJapanese>
void write_sum_of_other_keys(dataset_writer& out, std::size_t rows) {
  std::vector<std::string> keys;
  for (auto const& word :
       IsJapanese ? out.words(5'000, 3, 12) : out.words(rows / 40 + 1, 180, 220)) {
    std::string& key = keys.emplace_back(IsJapanese ? "" : word);
    // The hiragana from U+3041 on.
    for (char const letter : IsJapanese ? word : "")
      key += {'\xE3', '\x81', static_cast<char>(letter - 'a' + 0x81)};
  }
  for (std::size_t i = 0; i < rows; ++i)
    out.write("{},{}\n", std::tuple{std::string_view(out.one_of(keys)), out.between(-999, 9999)});
}

/// No two events have the same time. If it `IsFaulty`, one `n` in ten is no number.
template <bool IsFaulty>
void write_events(dataset_writer& out, std::size_t rows) {
  auto const keys = out.words(rows / 50 + 1, 5, 14);
  zipf_words const words(out.words(20'000, 2, 12));
  out.write("id,key,kind,time,n,x,word\n", std::tuple{});
  for (std::size_t id = 1; id <= rows; ++id) {
    auto const second = static_cast<std::int64_t>(id * 0x9E3779B1 % (1U << 26));
    out.write("{},{},{},{} {:02}:{:02}:{:02},{}{},{}.{:04},{}\n",
              std::tuple{id, std::string_view(out.one_of(keys)), out.below(100),
                         day_text(second / 86400, '-'), second / 3600 % 24, second / 60 % 60,
                         second % 60, out.below(5000), IsFaulty && out.below(10) == 0 ? "?" : "",
                         out.below(1000), out.below(10'000), std::string_view(words.draw(out))});
  }
}

/// Adjacent intervals that cover the `x` of the events.
inline void write_bands(dataset_writer& out, std::size_t rows) {
  out.write("low,high,grade\n", std::tuple{});
  auto const get_bound = [&](std::size_t index) {
    return 1000 * static_cast<double>(index) / static_cast<double>(rows);
  };
  for (std::size_t index = 0; index < rows; ++index)
    out.write("{},{},{}\n", std::tuple{get_bound(index), get_bound(index + 1), out.below(50)});
}

/// JSON Lines with an object and an array of objects in each.
inline void write_baskets(dataset_writer& out, std::size_t rows) {
  auto const words = out.words(5000, 4, 12);
  for (std::size_t row = 0; row < rows; ++row) {
    out.write(R"({{"user":{{"id":{},"name":"{}"}},"items":[)",
              std::tuple{out.below(100'000), std::string_view(out.one_of(words))});
    for (std::int64_t remaining = out.between(1, 5); remaining > 0; --remaining)
      out.write(R"({{"sku":"{}","quantity":{}}}{})",
                std::tuple{std::string_view(out.one_of(words)), out.between(1, 20),
                           remaining > 1 ? "," : "]}\n"});
  }
}

inline void write_wide(dataset_writer& out, std::size_t rows) {
  auto const keys = out.words(1000, 3, 12);
  for (int column = 0; column < 100; ++column)
    out.write("c{}{}", std::tuple{column, column < 99 ? ',' : '\n'});
  for (std::size_t i = 0; i < rows; ++i) {
    out.write("{}", std::tuple{std::string_view(out.one_of(keys))});
    for (int column = 1; column < 100; ++column)
      out.write(",{}{}", std::tuple{out.below(2000), column < 99 ? "" : "\n"});
  }
}

/// Four cells in five are empty.
inline void write_nulls(dataset_writer& out, std::size_t rows) {
  auto const keys = out.words(1000, 3, 12);
  auto const seldom = [&](std::string const& cell) { return out.below(5) == 0 ? cell : ""; };
  out.write("key,n,x\n", std::tuple{});
  for (std::size_t i = 0; i < rows; ++i) {
    out.write("{},{},{}\n",
              std::tuple{seldom(out.one_of(keys)), seldom(std::to_string(out.below(5000))),
                         seldom(std::to_string(out.below(1000)) + ".25")});
  }
}

/// The tables of db-benchmark's joins. Each id has as many values as the right side that it joins
/// has rows, and nine in ten match.
template <bool IsLeft>
void write_join_side(dataset_writer& out, std::size_t rows) {
  out.write("id1,id2,id3,id4,id5,id6,{}\n", std::tuple{IsLeft ? "v1" : "v2"});
  for (std::size_t i = 0; i < rows; ++i) {
    std::uint64_t const own = i * 2'147'483'647 % rows + (IsLeft ? rows / 10 : 0);
    std::uint64_t const small = IsLeft ? out.below(rows / 900'000 + 1) : own;
    std::uint64_t const medium = IsLeft ? out.below(rows / 900 + 1) : own;
    out.write("{0},{1},{2},id{0},id{1},id{2},{3}.{4:06}\n",
              std::tuple{small, medium, own, out.below(100), out.below(1'000'000)});
  }
}

inline auto const& datasets() {
  static std::map<std::string, void (*)(dataset_writer&, std::size_t)> const all{
      {"sum", write_sum},
      {"sum_many", write_sum_many},
      {"sum_sorted", write_sum_sorted},
      {"sum_prefixed", write_sum_prefixed},
      {"time_delta", write_time_delta<0>},
      {"time_delta_skewed", write_time_delta<9>},
      {"stations", write_stations},
      {"reviews", write_reviews},
      {"db_benchmark", write_db_benchmark},
      {"word_count", write_word_count},
      {"access_log", write_access_log},
      {"customers", write_customers},
      {"orders", write_orders},
      {"sum_long_keys", write_sum_of_other_keys<false>},
      {"sum_japanese", write_sum_of_other_keys<true>},
      {"events", write_events<false>},
      {"events_faulty", write_events<true>},
      {"wide", write_wide},
      {"bands", write_bands},
      {"baskets", write_baskets},
      {"nulls", write_nulls},
      {"join_left", write_join_side<true>},
      {"join_small", write_join_side<false>},
      {"join_medium", write_join_side<false>},
      {"join_big", write_join_side<false>}};
  return all;
}

inline void write_dataset(std::string const& name, std::size_t rows, std::string const& path,
                          std::uint64_t seed = 1) {
  if (!datasets().contains(name)) throw std::invalid_argument("no data set is called " + name);
  std::string const unfinished = path + ".part";
  dataset_writer out(unfinished, seed);
  datasets().at(name)(out, rows);
  out.flush();
  std::filesystem::rename(unfinished, path);
}

}  // namespace benchmarks
