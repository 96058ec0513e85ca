// Puts ClickHouse's HTTP interface in front of chdb, which is the real engine but cannot listen on a port.
// SQL, parameters and data pass through untouched. scripts/clickhouse-bridge starts it.
import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { buffer } from "node:stream/consumers";

type Connection = object;

/** The addon itself: chdb's own wrapper runs one query with parameters at a time. */
interface Engine {
  CreateConnection(path: string, args: string[]): Connection;
  CloseConnection(connection: Connection): void;
  QueryAsyncConnection(
    connection: Connection,
    sql: string,
    format: string,
    parameters?: Record<string, string>,
  ): Promise<{ bytes: Buffer }>;
}

const [packages = "", dataDir = "", port = "0"] = process.argv.slice(2);
const engine: Engine = createRequire(`${packages}/`)("./node_modules/chdb/dist/loader.js").loadNative();
const connect = () =>
  engine.CreateConnection(dataDir, [`--config-file=${import.meta.dirname}/clickhouse.xml`]);

/** A server's defaults for the fields of a request, so that what it would refuse fails here too. */
const maxFields = 1000;
const maxFieldBytes = 128 * 1024;
/** These are for the HTTP interface, and are no settings. */
const ownFields = ["query", "database", "default_format", "wait_end_of_query"];

async function read(request: IncomingMessage): Promise<{ fields: Map<string, string>; body: Buffer }> {
  const fields = new Map(new URL(request.url ?? "/", "http://localhost").searchParams);
  const body = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/form-data")) return { fields, body };
  const form = await new Response(new Uint8Array(body), { headers: { "content-type": type } }).formData();
  form.forEach((value, name) => {
    fields.set(name, String(value));
  });
  return { fields, body: Buffer.alloc(0) };
}

async function run(connection: Connection, fields: Map<string, string>, body: Buffer): Promise<Buffer> {
  const parameters: Record<string, string> = {};
  const settings: string[] = [];
  if (fields.size > maxFields) throw new Error("Too many form fields");
  for (const [name, value] of fields) {
    if (Buffer.byteLength(value) > maxFieldBytes) throw new Error(`Field value too long: ${name}`);
    if (name.startsWith("param_")) parameters[name.slice("param_".length)] = value;
    else if (!ownFields.includes(name)) settings.push(`${name} = '${value}'`);
  }
  if (fields.has("database"))
    await engine.QueryAsyncConnection(connection, `USE ${fields.get("database")}`, "Null");
  if (settings.length > 0)
    await engine.QueryAsyncConnection(connection, `SET ${settings.join(", ")}`, "Null");
  const sql = fields.get("query");
  if (sql !== undefined && body.length > 0) {
    // Data that follows a statement would end at its first empty line.
    const file = `${tmpdir()}/dogear-insert-${randomUUID()}`;
    await writeFile(file, body, { mode: 0o600 });
    const insert = sql.replace(/ FORMAT \w+$/, ` FROM INFILE '${file}'$&`);
    return (await engine.QueryAsyncConnection(connection, insert, "Null").finally(() => rm(file))).bytes;
  }
  const format = fields.get("default_format") ?? "TabSeparated";
  return (await engine.QueryAsyncConnection(connection, sql ?? body.toString(), format, parameters)).bytes;
}

const server = createServer({ keepAliveTimeout: 30_000 }, async (request, response) => {
  const connection = connect();
  try {
    const { fields, body } = await read(request);
    response.end(await run(connection, fields, body));
  } catch (error) {
    const { message } = error as Error;
    console.error(message.slice(0, 2000));
    response
      .writeHead(500, { "X-ClickHouse-Exception-Code": /Code: (\d+)/.exec(message)?.[1] ?? "1000" })
      .end(message);
  } finally {
    engine.CloseConnection(connection);
  }
});

// The engine, with its merges, lasts for as long as one connection does.
connect();
server.listen(Number(port), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
