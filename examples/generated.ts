// A whole game on the typed event stream of a client from @hey-api/openapi-ts. See docs/clients.md.
// Usage: node generated.js URL doudizhu|mahjong
import { client } from "./client/client.gen.js";
import { act, createTable, joinTable, streamEvents, type TableSetup } from "./client/index.js";

declare const process: { argv: string[] };

async function play(setup: TableSetup): Promise<{ id: string; totals: number[] }> {
  const { data: table } = await createTable({ body: setup, throwOnError: true });
  const path = { id: table.id };
  const { data: seated } = await joinTable({ path, body: { name: "TypeScript" }, throwOnError: true });
  const auth = seated.token;

  // The generated iterator resumes after a broken connection, but ends when a server stops cleanly.
  for (let after = 0; ; ) {
    const { stream } = await streamEvents({ path, auth, query: { after } });
    for await (const event of stream) {
      if (event.type === "hint") {
        const [option] = event.options;
        const { error } = await act({ path, auth, body: { ...option, hintId: event.id } });
        if (error && error.code !== "hint_closed") throw error;
      }
      if (event.type === "end") return { id: table.id, totals: event.totals };
      if (event.type !== "clock") after = event.id;
    }
  }
}

const [baseUrl, game] = process.argv.slice(2);
client.setConfig({ baseUrl });
const setup: TableSetup =
  game === "mahjong" ? { game, bots: 3 } : { game: "doudizhu", bots: 2, rules: { bidding: "rob", doubling: true } };
console.log(JSON.stringify(await play({ ...setup, pace: "instant" })));
