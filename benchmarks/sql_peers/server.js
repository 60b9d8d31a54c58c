// Runs SQL in DuckDB or ClickHouse: node server.js ENGINE
// It prints the engine's version, and then answers each line of standard input with one line, all as JSON.
import { createInterface } from "node:readline";

async function measure(job) {
  const start = performance.now();
  await job();
  return (performance.now() - start) / 1000;
}

async function openDuckDB() {
  const { DuckDBInstance, version } = await import("@duckdb/node-api");
  const run = async ({ sql, config }) => {
    const instance = await DuckDBInstance.create(":memory:", config);
    const connection = await instance.connect();
    try {
      return await measure(() => connection.run(sql));
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  };
  return { version: version().replace(/^v/, ""), run };
}

async function openClickHouse() {
  const { Session } = await import("chdb");
  const session = new Session();
  process.on("exit", () => session.cleanup());
  const run = ({ sql }) => measure(() => session.query(sql));
  return { version: session.query("SELECT version()", "TSV").trim(), run };
}

const reply = (message) => console.log(JSON.stringify(message));
const engine = await { DuckDB: openDuckDB, ClickHouse: openClickHouse }[process.argv[2]]();
reply({ version: engine.version });
for await (const line of createInterface({ input: process.stdin })) {
  try {
    reply({ seconds: await engine.run(JSON.parse(line)) });
  } catch (error) {
    reply({ error: error.message });
  }
}
