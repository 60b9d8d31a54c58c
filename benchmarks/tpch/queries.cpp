// The 22 queries of TPC-H, with the parameters of its validation run: tpch q1 DIRECTORY OUTPUT
// queries.sql has them in SQL.
#include <chrono>

#include "tables.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using tpch::database;

namespace {

// clang-format off
constexpr auto discounted_price = "l_extendedprice"_f * (1 - "l_discount"_f);

auto q1(database const& db) {
  return db.lineitem
       | filter("l_shipdate"_f <= date(1998y / 12 / 1) - std::chrono::days(90))
       | derive<"disc_price">(discounted_price)
       | derive<"charge">("disc_price"_f * (1 + "l_tax"_f))
       | group_by<"l_returnflag", "l_linestatus">
       | every<as<Sum<"l_quantity">, "sum_qty">, as<Sum<"l_extendedprice">, "sum_base_price">,
               as<Sum<"disc_price">, "sum_disc_price">, as<Sum<"charge">, "sum_charge">,
               as<Average<"l_quantity">, "avg_qty">, as<Average<"l_extendedprice">, "avg_price">,
               as<Average<"l_discount">, "avg_disc">, Count>;
}

auto q2(database const& db) {
  auto nations = db.nation | hash_join<"n_regionkey">(db.region | filter("r_name"_f == "EUROPE") | keyed_by<"r_regionkey">);
  auto suppliers = db.supplier | hash_join<"s_nationkey">(nations | keyed_by<"n_nationkey">);
  auto parts = db.part | filter("p_size"_f == 15 && like("p_type"_f, "%BRASS"));
  return db.partsupp
       | hash_join<"ps_partkey">(parts | keyed_by<"p_partkey">)
       | hash_join<"ps_suppkey">(suppliers | keyed_by<"s_suppkey">)
       | group_by<"ps_partkey"> | every<over<Min<"ps_supplycost">>>
       | filter("ps_supplycost"_f == "min"_f)
       | sort_by<desc<"s_acctbal">, "n_name", "s_name", "ps_partkey"> | limit(100)
       | retain<"s_acctbal", "s_name", "n_name", "ps_partkey", "p_mfgr", "s_address", "s_phone", "s_comment">;
}

auto q3(database const& db) {
  auto customers = db.customer | filter("c_mktsegment"_f == "BUILDING");
  auto orders = db.orders | filter("o_orderdate"_f < 1995y / 3 / 15) | hash_join<"o_custkey">(customers | keyed_by<"c_custkey">);
  return db.lineitem
       | filter("l_shipdate"_f > 1995y / 3 / 15)
       | hash_join<"l_orderkey">(orders | keyed_by<"o_orderkey">)
       | derive<"revenue">(discounted_price)
       | group_by<"l_orderkey", "o_orderdate", "o_shippriority"> | every<Sum<"revenue">>
       | sort_by<desc<"sum">, "o_orderdate"> | limit(10)
       | retain<"l_orderkey", "sum", "o_orderdate", "o_shippriority">;
}

auto q4(database const& db) {
  auto late = db.lineitem | filter("l_commitdate"_f < "l_receiptdate"_f);
  return db.orders
       | filter("o_orderdate"_f >= 1993y / 7 / 1 && "o_orderdate"_f < 1993y / 10 / 1)
       | hash_join<"o_orderkey">.semi(late | keyed_by<"l_orderkey">)
       | group_by<"o_orderpriority"> | every<Count>;
}

auto q5(database const& db) {
  auto nations = db.nation | hash_join<"n_regionkey">(db.region | filter("r_name"_f == "ASIA") | keyed_by<"r_regionkey">);
  auto customers = db.customer | hash_join<"c_nationkey">(nations | keyed_by<"n_nationkey">);
  auto orders = db.orders | filter(part_of<calendar::year>("o_orderdate"_f) == 1994)
              | hash_join<"o_custkey">(customers | keyed_by<"c_custkey">);
  return db.lineitem
       | hash_join<"l_orderkey">(orders | keyed_by<"o_orderkey">)
       | hash_join<"l_suppkey", "c_nationkey">(db.supplier | keyed_by<"s_suppkey", "s_nationkey">)
       | derive<"revenue">(discounted_price)
       | group_by<"n_name"> | every<Sum<"revenue">>
       | sort_by<desc<"sum">>;
}

auto q6(database const& db) {
  return db.lineitem
       | filter("l_shipdate"_f >= 1994y / 1 / 1 && "l_shipdate"_f < 1995y / 1 / 1)
       | filter(between("l_discount"_f, 0.06_dec - 0.01_dec, 0.06_dec + 0.01_dec) && "l_quantity"_f < 24)
       | derive<"revenue">("l_extendedprice"_f * "l_discount"_f)
       | group_by<> | every<Sum<"revenue">>;
}

auto q7(database const& db) {
  auto nations = db.nation | filter(is_in("n_name"_f, "FRANCE", "GERMANY"));
  auto suppliers = db.supplier | hash_join<"s_nationkey">(nations | with_prefix<"s_"> | keyed_by<"s_n_nationkey">);
  auto customers = db.customer | hash_join<"c_nationkey">(nations | with_prefix<"c_"> | keyed_by<"c_n_nationkey">);
  auto orders = db.orders | hash_join<"o_custkey">(customers | keyed_by<"c_custkey">);
  return db.lineitem
       | filter(between("l_shipdate"_f, 1995y / 1 / 1, 1996y / 12 / 31))
       | hash_join<"l_suppkey">(suppliers | keyed_by<"s_suppkey">)
       | hash_join<"l_orderkey">(orders | keyed_by<"o_orderkey">).where("s_n_name"_f != "c_n_name"_f)
       | derive<"year">(part_of<calendar::year>("l_shipdate"_f))
       | derive<"volume">(discounted_price)
       | group_by<"s_n_name", "c_n_name", "year"> | every<Sum<"volume">>;
}

auto q8(database const& db) {
  auto nations = db.nation | hash_join<"n_regionkey">(db.region | filter("r_name"_f == "AMERICA") | keyed_by<"r_regionkey">);
  auto customers = db.customer | hash_join<"c_nationkey">.semi(nations | keyed_by<"n_nationkey">);
  auto orders = db.orders | filter(between("o_orderdate"_f, 1995y / 1 / 1, 1996y / 12 / 31))
              | hash_join<"o_custkey">(customers | keyed_by<"c_custkey">);
  auto suppliers = db.supplier | hash_join<"s_nationkey">(db.nation | keyed_by<"n_nationkey">);
  return db.lineitem
       | hash_join<"l_partkey">(db.part | filter("p_type"_f == "ECONOMY ANODIZED STEEL") | keyed_by<"p_partkey">)
       | hash_join<"l_orderkey">(orders | keyed_by<"o_orderkey">)
       | hash_join<"l_suppkey">(suppliers | keyed_by<"s_suppkey">)
       | derive<"year">(part_of<calendar::year>("o_orderdate"_f))
       | derive<"volume">(discounted_price)
       | group_by<"year"> | every<Sum<"volume">, as<where<Sum<"volume">, "n_name"_f == "BRAZIL">, "brazil">>
       | derive<"share">(coalesce("brazil"_f, 0) / "sum"_f)
       | retain<"year", "share">;
}

auto q9(database const& db) {
  auto suppliers = db.supplier | hash_join<"s_nationkey">(db.nation | keyed_by<"n_nationkey">);
  auto supplies = db.partsupp
                | hash_join<"ps_partkey">(db.part | filter(contains("p_name"_f, "green")) | keyed_by<"p_partkey">)
                | hash_join<"ps_suppkey">(suppliers | keyed_by<"s_suppkey">);
  return db.lineitem
       | hash_join<"l_partkey", "l_suppkey">(supplies | keyed_by<"ps_partkey", "ps_suppkey">)
       | hash_join<"l_orderkey">(db.orders | keyed_by<"o_orderkey">)
       | derive<"year">(part_of<calendar::year>("o_orderdate"_f))
       | derive<"amount">(discounted_price - "ps_supplycost"_f * "l_quantity"_f)
       | group_by<"n_name", desc<"year">> | every<Sum<"amount">>;
}

auto q10(database const& db) {
  auto orders = db.orders | filter("o_orderdate"_f >= 1993y / 10 / 1 && "o_orderdate"_f < 1994y / 1 / 1);
  auto losses = db.lineitem
              | filter("l_returnflag"_f == "R")
              | hash_join<"l_orderkey">(orders | keyed_by<"o_orderkey">)
              | derive<"revenue">(discounted_price)
              | group_by<"o_custkey"> | every<Sum<"revenue">>;
  return db.customer
       | hash_join<"c_custkey">(losses | keyed_by<"o_custkey">)
       | hash_join<"c_nationkey">(db.nation | keyed_by<"n_nationkey">)
       | sort_by<desc<"sum">, "c_custkey"> | limit(20)
       | retain<"c_custkey", "c_name", "sum", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment">;
}

auto q11(database const& db) {
  auto suppliers = db.supplier | hash_join<"s_nationkey">(db.nation | filter("n_name"_f == "GERMANY") | keyed_by<"n_nationkey">);
  return db.partsupp
       | hash_join<"ps_suppkey">(suppliers | keyed_by<"s_suppkey">)
       | derive<"value">("ps_supplycost"_f * "ps_availqty"_f)
       | group_by<"ps_partkey"> | every<as<Sum<"value">, "value">>
       | group_by<> | every<over<Sum<"value">>>
       | filter("value"_f > "sum"_f * 0.0001_dec)
       | sort_by<desc<"value">> | discard<"sum">;
}

auto q12(database const& db) {
  constexpr auto is_urgent = is_in("o_orderpriority"_f, "1-URGENT", "2-HIGH");
  auto late = db.lineitem
            | filter(is_in("l_shipmode"_f, "MAIL", "SHIP"))
            | filter("l_commitdate"_f < "l_receiptdate"_f && "l_shipdate"_f < "l_commitdate"_f)
            | filter("l_receiptdate"_f >= 1994y / 1 / 1 && "l_receiptdate"_f < 1995y / 1 / 1);
  return db.orders
       | hash_join<"o_orderkey">(late | keyed_by<"l_orderkey">)
       | group_by<"l_shipmode"> | every<as<where<Count, is_urgent>, "high">, as<where<Count, !is_urgent>, "low">>;
}

auto q13(database const& db) {
  auto counts = db.orders | filter(!like("o_comment"_f, "%special%requests%")) | group_by<"o_custkey"> | every<Count>;
  return db.customer
       | hash_join<"c_custkey">.left(counts | keyed_by<"o_custkey">)
       | derive<"c_count">(coalesce("count"_f, 0))
       | group_by<"c_count"> | every<Count>
       | sort_by<desc<"count">, desc<"c_count">>;
}

auto q14(database const& db) {
  return db.lineitem
       | filter("l_shipdate"_f >= 1995y / 9 / 1 && "l_shipdate"_f < 1995y / 10 / 1)
       | hash_join<"l_partkey">(db.part | keyed_by<"p_partkey">)
       | derive<"revenue">(discounted_price)
       | group_by<> | every<Sum<"revenue">, as<where<Sum<"revenue">, starts_with("p_type"_f, "PROMO")>, "promo">>
       | derive<"share">(100 * "promo"_f / "sum"_f) | retain<"share">;
}

auto q15(database const& db) {
  auto best = db.lineitem
            | filter("l_shipdate"_f >= 1996y / 1 / 1 && "l_shipdate"_f < 1996y / 4 / 1)
            | derive<"revenue">(discounted_price)
            | group_by<"l_suppkey"> | every<Sum<"revenue">>
            | group_by<> | every<over<Max<"sum">>>
            | filter("sum"_f == "max"_f);
  return db.supplier
       | hash_join<"s_suppkey">(best | keyed_by<"l_suppkey">)
       | sort_by<"s_suppkey"> | retain<"s_suppkey", "s_name", "s_address", "s_phone", "sum">;
}

auto q16(database const& db) {
  auto parts = db.part | filter("p_brand"_f != "Brand#45" && !like("p_type"_f, "MEDIUM POLISHED%"))
             | filter(is_in("p_size"_f, 49, 14, 23, 45, 19, 3, 36, 9));
  auto complaints = db.supplier | filter(like("s_comment"_f, "%Customer%Complaints%"));
  return db.partsupp
       | hash_join<"ps_partkey">(parts | keyed_by<"p_partkey">)
       | hash_join<"ps_suppkey">.anti(complaints | keyed_by<"s_suppkey">)
       | group_by<"p_brand", "p_type", "p_size"> | every<CountDistinct<"ps_suppkey">>
       | sort_by<desc<"distinct">>;
}

auto q17(database const& db) {
  auto parts = db.part | filter("p_brand"_f == "Brand#23" && "p_container"_f == "MED BOX");
  return db.lineitem
       | hash_join<"l_partkey">(parts | keyed_by<"p_partkey">)
       | group_by<"l_partkey"> | every<over<Average<"l_quantity">>>
       | filter(cast<double>("l_quantity"_f) < 0.2 * "average"_f)
       | group_by<> | every<Sum<"l_extendedprice">>
       | derive<"sum">("sum"_f / 7);
}

auto q18(database const& db) {
  auto large = db.lineitem | group_by<"l_orderkey"> | every<Sum<"l_quantity">> | filter("sum"_f > 300);
  auto orders = db.orders | hash_join<"o_orderkey">(large | keyed_by<"l_orderkey">);
  return db.customer
       | hash_join<"c_custkey">(orders | keyed_by<"o_custkey">)
       | sort_by<desc<"o_totalprice">, "o_orderdate"> | limit(100)
       | retain<"c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "sum">;
}

auto q19(database const& db) {
  auto is_offer = [](std::string_view brand, int min_quantity, int max_size, auto... containers) {
    return "p_brand"_f == brand && is_in("p_container"_f, containers...) &&
           between("l_quantity"_f, min_quantity, min_quantity + 10) && between("p_size"_f, 1, max_size);
  };
  return db.lineitem
       | filter(is_in("l_shipmode"_f, "AIR", "AIR REG") && "l_shipinstruct"_f == "DELIVER IN PERSON")
       | hash_join<"l_partkey">(db.part | keyed_by<"p_partkey">)
             .where(is_offer("Brand#12", 1, 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG") ||
                    is_offer("Brand#23", 10, 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK") ||
                    is_offer("Brand#34", 20, 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG"))
       | derive<"revenue">(discounted_price)
       | group_by<> | every<Sum<"revenue">>;
}

auto q20(database const& db) {
  auto shipped = db.lineitem
               | filter("l_shipdate"_f >= 1994y / 1 / 1 && "l_shipdate"_f < 1995y / 1 / 1)
               | hash_join<"l_partkey">.semi(db.part | filter(starts_with("p_name"_f, "forest")) | keyed_by<"p_partkey">)
               | group_by<"l_partkey", "l_suppkey"> | every<Sum<"l_quantity">>;
  auto excess = db.partsupp | hash_join<"ps_partkey", "ps_suppkey">.semi(shipped | keyed_by<"l_partkey", "l_suppkey">)
                                  .where("ps_availqty"_f > 0.5_dec * "sum"_f);
  return db.supplier
       | hash_join<"s_nationkey">(db.nation | filter("n_name"_f == "CANADA") | keyed_by<"n_nationkey">)
       | hash_join<"s_suppkey">.semi(excess | keyed_by<"ps_suppkey">)
       | sort_by<"s_name"> | retain<"s_name", "s_address">;
}

auto q21(database const& db) {
  auto suppliers = db.supplier | hash_join<"s_nationkey">(db.nation | filter("n_name"_f == "SAUDI ARABIA") | keyed_by<"n_nationkey">);
  auto late = db.lineitem | filter("l_receiptdate"_f > "l_commitdate"_f);
  constexpr auto is_other_supplier = "other_l_suppkey"_f != "l_suppkey"_f;
  return late
       | hash_join<"l_suppkey">(suppliers | keyed_by<"s_suppkey">)
       | hash_join<"l_orderkey">(db.orders | filter("o_orderstatus"_f == "F") | keyed_by<"o_orderkey">)
       | hash_join<"l_orderkey">.semi(db.lineitem | with_prefix<"other_">).where(is_other_supplier)
       | hash_join<"l_orderkey">.anti(late | with_prefix<"other_">).where(is_other_supplier)
       | group_by<"s_name"> | every<Count>
       | sort_by<desc<"count">> | limit(100);
}

auto q22(database const& db) {
  auto customers = db.customer
                 | derive<"code">(substring("c_phone"_f, 0, 2))
                 | filter(is_in("code"_f, "13", "31", "23", "29", "30", "18", "17"));
  return customers
       | cross_join(customers | filter("c_acctbal"_f > 0) | group_by<> | every<Average<"c_acctbal">>)
       | filter(cast<double>("c_acctbal"_f) > "average"_f)
       | hash_join<"c_custkey">.anti(db.orders | keyed_by<"o_custkey">)
       | group_by<"code"> | every<Count, Sum<"c_acctbal">>;
}
// clang-format on

template <auto Query>
auto make_job(char const* name) {
  return named_job(name, [](job const& files) {
    return Query(database{files.inputs(1, "DIRECTORY")[0]}) | files.sink();
  });
}

}  // namespace

int main(int argc, char** argv) {
  return job_main(argc, argv, make_job<q1>("q1"), make_job<q2>("q2"), make_job<q3>("q3"),
                  make_job<q4>("q4"), make_job<q5>("q5"), make_job<q6>("q6"), make_job<q7>("q7"),
                  make_job<q8>("q8"), make_job<q9>("q9"), make_job<q10>("q10"),
                  make_job<q11>("q11"), make_job<q12>("q12"), make_job<q13>("q13"),
                  make_job<q14>("q14"), make_job<q15>("q15"), make_job<q16>("q16"),
                  make_job<q17>("q17"), make_job<q18>("q18"), make_job<q19>("q19"),
                  make_job<q20>("q20"), make_job<q21>("q21"), make_job<q22>("q22"));
}
