"""The tables of TPC-H as tpch_generate writes them, and the queries in SQL."""

import re
from pathlib import Path

COLUMNS = {
    "region": "r_regionkey r_name r_comment",
    "nation": "n_nationkey n_name n_regionkey n_comment",
    "part": "p_partkey p_name p_mfgr p_brand p_type p_size p_container p_retailprice p_comment",
    "partsupp": "ps_partkey ps_suppkey ps_availqty ps_supplycost ps_comment",
    "supplier": "s_suppkey s_name s_address s_nationkey s_phone s_acctbal s_comment",
    "customer": "c_custkey c_name c_address c_nationkey c_phone c_acctbal c_mktsegment c_comment",
    "orders": "o_orderkey o_custkey o_orderstatus o_totalprice o_orderdate o_orderpriority o_clerk o_shippriority o_comment",
    "lineitem": """l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax l_returnflag l_linestatus
                   l_shipdate l_commitdate l_receiptdate l_shipinstruct l_shipmode l_comment""",
}
COLUMN_TYPES = {"key$": "BIGINT", "date$": "DATE", "(size|availqty|linenumber|shippriority)$": "INTEGER",
                "(price|acctbal|cost|quantity|discount|tax)$": "DECIMAL(15, 2)", "": "VARCHAR"}


def get_schema(table: str) -> dict[str, str]:
    return {name: next(kind for pattern, kind in COLUMN_TYPES.items() if re.search(pattern, name))
            for name in COLUMNS[table].split()}


def read_queries(file_name: str, pattern: str) -> dict[str, str]:
    return dict(re.findall(pattern, (Path(__file__).parent / file_name).read_text(), re.DOTALL))


STATEMENTS = read_queries("queries.sql", r"-- (q\d+)\n(.*?);")
