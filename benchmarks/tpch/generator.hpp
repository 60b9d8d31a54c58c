#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "../dataset_writer.hpp"

// Seeded tables with the schema, sizes and distributions of the TPC-H specification (clause 4.2.3).
// Comments come from a shorter grammar than its own, so results differ from the published ones.
namespace tpch {

class generator {
 public:
  generator(std::string directory, double scale_factor, std::uint64_t seed)
      : directory_(std::move(directory)), scale_factor_(scale_factor), seed_(seed) {}

  void write_tables() {
    std::filesystem::create_directories(directory_);
    write_regions_and_nations();
    write_parts();
    write_suppliers();
    write_customers();
    write_orders();
  }

 private:
  using writer = benchmarks::dataset_writer;

  static std::vector<std::string_view> split_words(std::string_view text, char separator = ' ') {
    std::vector<std::string_view> words;
    for (; !text.empty(); text.remove_prefix(std::min(words.back().size() + 1, text.size())))
      words.push_back(text.substr(0, text.find(separator)));
    return words;
  }

  static std::string format_cents(std::int64_t cents) {
    return fmt::format("{}{}.{:02}", cents < 0 ? "-" : "", std::abs(cents) / 100,
                       std::abs(cents) % 100);
  }

  static std::string format_date(std::chrono::sys_days day) {
    std::chrono::year_month_day const parts(day);
    return fmt::format("{}-{:02}-{:02}", int{parts.year()}, unsigned{parts.month()},
                       unsigned{parts.day()});
  }

  static std::string quote_if_needed(std::string const& text) {
    return text.contains(',') ? '"' + text + '"' : text;
  }

  static std::int64_t get_retail_cents(std::int64_t part) {
    return 90'000 + part / 10 % 20'001 + 100 * (part % 1000);
  }

  [[nodiscard]] std::int64_t scale(double count) const {
    return std::max<std::int64_t>(std::llround(count * scale_factor_), 4);
  }

  /// The supplier at `index`, from 0 to 3, of those that have `part`.
  [[nodiscard]] std::int64_t get_supplier(std::int64_t part, std::int64_t index) const {
    std::int64_t const count = scale(10'000);
    return (part + index * (count / 4 + (part - 1) / count)) % count + 1;
  }

  writer open_table(std::string const& name, std::string_view header) {
    writer out(directory_ + "/" + name + ".csv", seed_ * 8 + table_count_++);
    out.write("{}\n", std::tuple{header});
    return out;
  }

  void fill_text_pool(writer& out) {
    auto const adjectives = split_words(
        "regular regular regular final final ironic ironic even bold special pending unusual "
        "express silent");
    auto const nouns = split_words(
        "packages requests accounts deposits foxes ideas theodolites instructions dependencies "
        "excuses platelets asymptotes");
    auto const verbs =
        split_words("sleep wake are cajole haggle nag use boost affix detect integrate");
    auto const adverbs = split_words("slyly carefully furiously blithely quickly fluffily");
    auto const prepositions = split_words("about above across after against along among around");
    auto const terminators = split_words(". . . . . . , ; : ? !");
    while (text_pool_.size() < 1 << 22) {
      for (auto const* words :
           {&adverbs, &adjectives, &nouns, &verbs, &adverbs, &prepositions, &adjectives, &nouns})
        text_pool_.append(" ").append(out.one_of(*words));
      text_pool_ += out.one_of(terminators);
    }
  }

  std::string draw_text(writer& out, std::int64_t min_size, std::int64_t max_size) const {
    auto const size = static_cast<std::size_t>(out.between(min_size, max_size));
    return text_pool_.substr(out.below(text_pool_.size() - size), size);
  }

  std::string draw_comment(writer& out, std::int64_t min_size, std::int64_t max_size) const {
    return quote_if_needed(draw_text(out, min_size, max_size));
  }

  /// An address, a nation, a phone number and an account balance.
  static std::string draw_contact(writer& out) {
    constexpr std::string_view letters =
        "0123456789abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ,";
    std::string address(static_cast<std::size_t>(out.between(10, 40)), ' ');
    for (char& letter : address) letter = out.one_of(letters);
    std::array const numbers{out.between(0, 24), out.between(100, 999), out.between(100, 999),
                             out.between(1000, 9999), out.between(-99'999, 999'999)};
    return fmt::format("{},{},{}-{}-{}-{},{}", quote_if_needed(address), numbers[0],
                       numbers[0] + 10, numbers[1], numbers[2], numbers[3],
                       format_cents(numbers[4]));
  }

  void write_regions_and_nations() {
    writer regions = open_table("region", "r_regionkey,r_name,r_comment");
    fill_text_pool(regions);
    for (int key = 0;
         std::string_view const name : split_words("AFRICA,AMERICA,ASIA,EUROPE,MIDDLE EAST", ','))
      regions.write("{},{},{}\n", std::tuple{key++, name, draw_comment(regions, 31, 115)});
    regions.flush();
    writer nations = open_table("nation", "n_nationkey,n_name,n_regionkey,n_comment");
    auto const names = split_words(
        "ALGERIA,ARGENTINA,BRAZIL,CANADA,EGYPT,ETHIOPIA,FRANCE,GERMANY,INDIA,INDONESIA,IRAN,IRAQ,"
        "JAPAN,"
        "JORDAN,KENYA,MOROCCO,MOZAMBIQUE,PERU,CHINA,ROMANIA,SAUDI ARABIA,VIETNAM,RUSSIA,UNITED "
        "KINGDOM,UNITED STATES",
        ',');
    constexpr std::string_view region_keys = "0111403322442400012342331";
    for (std::size_t key = 0; key < names.size(); ++key)
      nations.write("{},{},{},{}\n",
                    std::tuple{key, names[key], region_keys[key], draw_comment(nations, 31, 114)});
    nations.flush();
  }

  void write_parts() {
    auto colors = split_words(
        "almond antique aquamarine azure beige bisque black blanched blue blush brown burlywood "
        "burnished chartreuse "
        "chiffon chocolate coral cornflower cornsilk cream cyan dark deep dim dodger drab "
        "firebrick floral forest frosted gainsboro ghost "
        "goldenrod green grey honeydew hot indian ivory khaki lace lavender lawn lemon light lime "
        "linen magenta maroon medium metallic "
        "midnight mint misty moccasin navajo navy olive orange orchid pale papaya peach peru pink "
        "plum powder puff purple red rose rosy "
        "royal saddle salmon sandy seashell sienna sky slate smoke snow spring steel tan thistle "
        "tomato turquoise violet wheat white yellow");
    auto const grades = split_words("STANDARD SMALL MEDIUM LARGE ECONOMY PROMO");
    auto const finishes = split_words("ANODIZED BURNISHED PLATED POLISHED BRUSHED");
    auto const metals = split_words("TIN NICKEL BRASS STEEL COPPER");
    auto const container_sizes = split_words("SM LG MED JUMBO WRAP");
    auto const containers = split_words("CASE BOX BAG JAR PKG PACK CAN DRUM");
    writer parts = open_table(
        "part",
        "p_partkey,p_name,p_mfgr,p_brand,p_type,p_size,p_container,p_retailprice,p_comment");
    writer supplies =
        open_table("partsupp", "ps_partkey,ps_suppkey,ps_availqty,ps_supplycost,ps_comment");
    for (std::int64_t key = 1; key <= scale(200'000); ++key) {
      for (std::size_t i = 0; i < 5; ++i)
        std::swap(colors[i], colors[i + parts.below(colors.size() - i)]);
      std::int64_t const maker = parts.between(1, 5);
      parts.write("{},{} {} {} {} {},Manufacturer#{},Brand#{}{},{} {} {},{},{} {},{},{}\n",
                  std::tuple{key, colors[0], colors[1], colors[2], colors[3], colors[4], maker,
                             maker, parts.between(1, 5), parts.one_of(grades),
                             parts.one_of(finishes), parts.one_of(metals), parts.between(1, 50),
                             parts.one_of(container_sizes), parts.one_of(containers),
                             format_cents(get_retail_cents(key)), draw_comment(parts, 5, 22)});
      for (std::int64_t index = 0; index < 4; ++index) {
        supplies.write("{},{},{},{},{}\n",
                       std::tuple{key, get_supplier(key, index), supplies.between(1, 9999),
                                  format_cents(supplies.between(100, 100'000)),
                                  draw_comment(supplies, 49, 198)});
      }
    }
    parts.flush();
    supplies.flush();
  }

  void write_suppliers() {
    writer out = open_table("supplier",
                            "s_suppkey,s_name,s_address,s_nationkey,s_phone,s_acctbal,s_comment");
    for (std::int64_t key = 1; key <= scale(10'000); ++key) {
      std::string comment = draw_text(out, 25, 100);
      // One supplier in 2,000 has complaints, and one has recommendations.
      if (key % 1000 == 17)
        comment.replace(0, 8, "Customer")
            .replace(comment.size() - 10, 10, key % 2000 == 17 ? "Complaints" : "Recommends");
      out.write("{0},Supplier#{0:09},{1},{2}\n",
                std::tuple{key, draw_contact(out), quote_if_needed(comment)});
    }
    out.flush();
  }

  void write_customers() {
    auto const segments = split_words("AUTOMOBILE BUILDING FURNITURE MACHINERY HOUSEHOLD");
    writer out = open_table(
        "customer",
        "c_custkey,c_name,c_address,c_nationkey,c_phone,c_acctbal,c_mktsegment,c_comment");
    for (std::int64_t key = 1; key <= scale(150'000); ++key)
      out.write(
          "{0},Customer#{0:09},{1},{2},{3}\n",
          std::tuple{key, draw_contact(out), out.one_of(segments), draw_comment(out, 29, 116)});
    out.flush();
  }

  /// Returns the order's status and its total in cents.
  std::pair<char, std::int64_t> write_lines(writer& out, std::int64_t order,
                                            std::chrono::sys_days ordered) const {
    using namespace std::chrono;
    static auto const instructions =
        split_words("DELIVER IN PERSON,COLLECT COD,NONE,TAKE BACK RETURN", ',');
    static auto const modes = split_words("REG AIR,AIR,RAIL,SHIP,TRUCK,MAIL,FOB", ',');
    constexpr sys_days today = 1995y / 6 / 17;
    std::int64_t const line_count = out.between(1, 7);
    std::int64_t open_count = 0;
    std::int64_t total = 0;
    for (std::int64_t number = 1; number <= line_count; ++number) {
      auto const [part, quantity, discount, tax] =
          std::array{out.between(1, scale(200'000)), out.between(1, 50), out.between(0, 10),
                     out.between(0, 8)};
      sys_days const shipped = ordered + days(out.between(1, 121));
      sys_days const received = shipped + days(out.between(1, 30));
      std::int64_t const price = quantity * get_retail_cents(part);
      total += price * (100 - discount) / 100 * (100 + tax) / 100;
      open_count += shipped > today ? 1 : 0;
      out.write("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n",
                std::tuple{order, part, get_supplier(part, out.between(0, 3)), number, quantity,
                           format_cents(price), format_cents(discount), format_cents(tax),
                           received > today    ? 'N'
                           : out.below(2) == 0 ? 'R'
                                               : 'A',
                           shipped > today ? 'O' : 'F', format_date(shipped),
                           format_date(ordered + days(out.between(30, 90))), format_date(received),
                           out.one_of(instructions), out.one_of(modes), draw_comment(out, 10, 43)});
    }
    return {open_count == 0 ? 'F' : open_count == line_count ? 'O' : 'P', total};
  }

  void write_orders() {
    using namespace std::chrono;
    auto const priorities = split_words("1-URGENT,2-HIGH,3-MEDIUM,4-NOT SPECIFIED,5-LOW", ',');
    writer orders = open_table("orders",
                               "o_orderkey,o_custkey,o_orderstatus,o_totalprice,o_orderdate,o_"
                               "orderpriority,o_clerk,o_shippriority,o_comment");
    writer lines = open_table(
        "lineitem",
        "l_orderkey,l_partkey,l_suppkey,l_linenumber,l_quantity,l_extendedprice,l_discount,l_tax,l_"
        "returnflag,"
        "l_linestatus,l_shipdate,l_commitdate,l_receiptdate,l_shipinstruct,l_shipmode,l_comment");
    constexpr sys_days first_day = 1992y / 1 / 1;
    constexpr days day_range = sys_days(1998y / 12 / 31) - days(151) - first_day;
    for (std::int64_t index = 0; index < scale(1'500'000); ++index) {
      std::int64_t const key = index / 8 * 32 + index % 8 + 1;  // Eight of each 32 keys are used.
      std::int64_t customer = 0;
      while (customer % 3 == 0)
        customer = orders.between(1, scale(150'000));  // A third have no order.
      sys_days const ordered = first_day + days(orders.between(0, day_range.count()));
      auto const [status, total] = write_lines(lines, key, ordered);
      orders.write("{},{},{},{},{},{},Clerk#{:09},0,{}\n",
                   std::tuple{key, customer, status, format_cents(total), format_date(ordered),
                              orders.one_of(priorities), orders.between(1, scale(1000)),
                              draw_comment(orders, 19, 78)});
    }
    orders.flush();
    lines.flush();
  }

  std::string directory_;
  double scale_factor_;
  std::uint64_t seed_;
  std::uint64_t table_count_ = 0;
  std::string text_pool_;
};

}  // namespace tpch
