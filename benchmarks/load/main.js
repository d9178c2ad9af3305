// The load generator, which benchmarks/rig/load.py starts with a plan as JSON. It ends when its input closes.
// It prints a line once every table is in play, and answers each line of input with the figures since the last.

const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { Metronome, Tally, Turns } = require("./turns");

const PLAYERS = { paizhuo: require("./paizhuo"), boardgame: require("./boardgame") };
const OPENING_AT_ONCE = 50;
// While paced tables are being opened, the first ones move just often enough to stay clear of their clocks.
const OPENING_INTERVAL = 15;

const plan = JSON.parse(process.argv[2]);
const tally = new Tally();
let metronome;

async function playForEver(turns) {
  const players = new PLAYERS[plan.protocol](plan, turns);
  for (;;) {
    await players.playTable();
    tally.rounds++;
  }
}

// Both ways of opening spread the tables over the round, so that a short window has its fair share of set-up.
async function openUnpaced() {
  const first = new Turns(tally);
  playForEver(first);
  for (let table = 1; table < plan.tables; table++) {
    while (first.moves < (plan.spread * table) / plan.tables) await sleep(1);
    playForEver(new Turns(tally));
  }
}

async function openPaced() {
  const tables = Array.from({ length: plan.tables }, () => new Turns(tally, Math.floor(Math.random() * plan.spread)));
  metronome = new Metronome(tables, OPENING_INTERVAL);
  const unopened = tables.values();
  const openInTurn = async () => {
    for (const turns of unopened) {
      playForEver(turns);
      await new Promise((resolve) => (turns.onPaced = resolve));
      turns.onPaced = null;
    }
  };
  await Promise.all(Array.from({ length: OPENING_AT_ONCE }, openInTurn));
  metronome.seconds = plan.interval;
}

async function main() {
  const input = readline.createInterface({ input: process.stdin });
  input.on("close", () => process.exit());
  input.on("line", async (line) => {
    if (line === "pause") await metronome.stop();
    console.log(JSON.stringify(tally.take()));
  });
  setTimeout(() => process.exit(1), plan.limitSeconds * 1e3);
  await (plan.interval ? openPaced() : openUnpaced());
  console.log("{}");
}

main();
