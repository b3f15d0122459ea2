// Usage: node client.js redis|ioredis URL
// Does the same work with either library at its default settings, and prints the replies.
const [library, url] = process.argv.slice(2);

async function withNodeRedis() {
  const client = await require("redis").createClient({ url }).connect();
  await client.watch("tag:a");
  const transaction = await client.multi().setBit("tag:a", 1, 1).bitOp("NOT", "b", "tag:a").bitCount("b").exec();
  await client.pfAdd("visitors", ["x", "y"]);
  await client.geoAdd("cities", { member: "Berlin", longitude: 13.4, latitude: 52.5 });
  const replies = await Promise.all([
    client.sendCommand(["SEG.COUNT", "tag:a"]),
    client.pfCount("visitors"),
    client.get("none"),
    client.geoSearch("cities", { longitude: 13, latitude: 52 }, { radius: 100, unit: "km" }),
  ]);
  await client.close();
  return [transaction, ...replies];
}

async function withIORedis() {
  const client = new (require("ioredis").Redis)(url);
  await client.watch("tag:a");
  const transaction = await client.multi().setbit("tag:a", 1, 1).bitop("NOT", "b", "tag:a").bitcount("b").exec();
  await client.pfadd("visitors", "x", "y");
  await client.geoadd("cities", 13.4, 52.5, "Berlin");
  const replies = await Promise.all([
    client.call("SEG.COUNT", "tag:a"),
    client.pfcount("visitors"),
    client.get("none"),
    client.geosearch("cities", "FROMLONLAT", 13, 52, "BYRADIUS", 100, "km"),
  ]);
  await client.quit();
  return [transaction.map(([error, reply]) => error ?? reply), ...replies];
}

(library === "redis" ? withNodeRedis : withIORedis)().then((replies) => console.log(JSON.stringify(replies)));
