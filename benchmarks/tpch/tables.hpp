#pragma once

#include <cstdint>
#include <string>

#include <sluice/sluice.hpp>

#ifdef TPCH_PARQUET
#include <sluice/parquet.hpp>
#endif

// The tables of TPC-H, as CSV or Parquet files in a directory. A query converts only the fields
// that it uses.
namespace tpch {

template <sluice::literal Name>
inline constexpr auto key = sluice::field<Name, std::int64_t>;
template <sluice::literal Name>
inline constexpr auto number = sluice::field<Name, int>;
template <sluice::literal Name>
inline constexpr auto amount = sluice::field<Name, sluice::decimal<2>>;
template <sluice::literal Name>
inline constexpr auto day = sluice::field<Name, sluice::date>;

#ifdef TPCH_PARQUET
inline constexpr char const* extension = ".parquet";
template <auto... Fields>
using table = decltype(sluice::source("", sluice::parquet<Fields...>));
#else
inline constexpr char const* extension = ".csv";
template <auto... Fields>
using table = decltype(sluice::source("", sluice::csv<Fields...>));
#endif

template <sluice::literal Name>
inline constexpr auto text = sluice::field<Name>;

struct database {
  std::string directory;

  /// Converts to the source of any table.
  struct file {
    template <class Table>
    operator Table() const {
      return sluice::source(path, decltype(Table::scheme){});
    }

    std::string path;
  };

  [[nodiscard]] file open_table(char const* name) const {
    return {directory + "/" + name + extension};
  }

  table<key<"r_regionkey">, text<"r_name">> region = open_table("region");
  table<key<"n_nationkey">, text<"n_name">, key<"n_regionkey">> nation = open_table("nation");
  table<key<"p_partkey">, text<"p_name">, text<"p_mfgr">, text<"p_brand">, text<"p_type">,
        number<"p_size">, text<"p_container">>
      part = open_table("part");
  table<key<"s_suppkey">, text<"s_name">, text<"s_address">, key<"s_nationkey">, text<"s_phone">,
        amount<"s_acctbal">, text<"s_comment">>
      supplier = open_table("supplier");
  table<key<"ps_partkey">, key<"ps_suppkey">, number<"ps_availqty">, amount<"ps_supplycost">>
      partsupp = open_table("partsupp");
  table<key<"c_custkey">, text<"c_name">, text<"c_address">, key<"c_nationkey">, text<"c_phone">,
        amount<"c_acctbal">, text<"c_mktsegment">, text<"c_comment">>
      customer = open_table("customer");
  table<key<"o_orderkey">, key<"o_custkey">, text<"o_orderstatus">, amount<"o_totalprice">,
        day<"o_orderdate">, text<"o_orderpriority">, number<"o_shippriority">, text<"o_comment">>
      orders = open_table("orders");
  table<key<"l_orderkey">, key<"l_partkey">, key<"l_suppkey">, amount<"l_quantity">,
        amount<"l_extendedprice">, amount<"l_discount">, amount<"l_tax">, text<"l_returnflag">,
        text<"l_linestatus">, day<"l_shipdate">, day<"l_commitdate">, day<"l_receiptdate">,
        text<"l_shipinstruct">, text<"l_shipmode">>
      lineitem = open_table("lineitem");
};

}  // namespace tpch
