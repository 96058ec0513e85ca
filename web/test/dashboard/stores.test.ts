import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { it, type TestContext } from "node:test";
import { barriers, enter, newTab, panel, password, signIn } from "../harness/dashboard.ts";
import { startServer } from "../harness/server.ts";

/** Opens the page on a server of its own, which has those flags. */
async function storesOf(t: TestContext, ...flags: string[]) {
  const server = await startServer(...flags);
  t.after(server.stop);
  const email = "admin@example.test";
  await server.graphql("mutation($input: CreateUserInput!) { createUser(input: $input) { id } }", {
    input: { email, password, role: "ADMIN" },
  });
  const page = await newTab(t, server.url);
  await page.goto(`${server.url}/settings/stores`);
  await enter(page, email);
  return page;
}

it("shows a healthy Redis, and that there is no Kafka", async (t) => {
  const page = await signIn(t, "/settings/stores");
  await panel(page, "Redis")
    .getByText(/^\d+ MiB$/)
    .first()
    .waitFor();
  await panel(page, "Kafka").getByText("None", { exact: true }).waitFor();
});

it("shows a Redis and a Kafka that hang up, and why", async (t) => {
  const rude = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(rude, "listening");
  t.after(() => rude.close());
  const address = `127.0.0.1:${(rude.address() as AddressInfo).port}`;
  const page = await storesOf(t, "--redis-url", `redis://${address}`, "--kafka-brokers", address);

  for (const [name, cause] of [
    ["Redis", /Redis cannot be reached/],
    ["Kafka", /broker hung up|No broker answers/],
  ] as const) {
    await panel(page, name).getByText(cause).waitFor();
    await panel(page, name).getByText("Unreachable", { exact: true }).waitFor();
  }
  assert.deepEqual(await barriers(page), []);
});

it("shows ClickHouse, and still shows the primary once that hangs", async (t) => {
  const clickHouse = new URL(process.env.DOGEAR_TEST_CLICKHOUSE_URL ?? "");
  const { hostname, port, origin, username, password: secret } = clickHouse;
  const database = `dogear_test_${Date.now()}`;
  const sockets: Socket[] = [];
  let hangs = false;
  const relay = createServer((near) => {
    const far = connect(Number(port), hostname);
    sockets.push(near, far);
    near.on("data", (data) => hangs || far.write(data));
    far.pipe(near);
    near.on("error", () => far.destroy());
    far.on("error", () => near.destroy());
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  t.after(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  clickHouse.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  clickHouse.pathname = database;
  const page = await storesOf(t, "--clickhouse-url", clickHouse.href);
  const headers = {
    Authorization: `Basic ${btoa(decodeURIComponent(`${username || "default"}:${secret}`))}`,
  };
  t.after(async () =>
    assert((await fetch(`${origin}/?query=DROP DATABASE ${database}`, { method: "POST", headers })).ok),
  );

  await panel(page, "ClickHouse").getByText("Healthy", { exact: true }).waitFor();
  await panel(page, "ClickHouse").getByText("1 MiB", { exact: true }).waitFor();
  hangs = true;
  await panel(page, "ClickHouse").getByText("did not answer within 3 seconds").waitFor({ timeout: 20_000 });
  await panel(page, "Primary").getByText("Healthy", { exact: true }).waitFor();
  assert.deepEqual(await barriers(page), []);
  hangs = false;
});
