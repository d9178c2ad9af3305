// When a table's moves are sent, and what is counted. The same for every server.

const { performance } = require("node:perf_hooks");
const { setTimeout: sleep } = require("node:timers/promises");

class Tally {
  constructor() {
    this.reset();
  }

  reset() {
    this.since = performance.now();
    this.cpu = process.cpuUsage();
    this.moves = this.rounds = 0;
    this.waits = [];
  }

  take() {
    const { user, system } = process.cpuUsage(this.cpu);
    const seconds = (performance.now() - this.since) / 1e3;
    const waits = Float64Array.from(this.waits).sort();
    const quantile = (share) => waits[Math.floor(share * (waits.length - 1))] ?? null;
    const { moves, rounds } = this;
    this.reset();
    return { seconds, moves, rounds, load_cpu: (user + system) / 1e6, p50_ms: quantile(0.5), p99_ms: quantile(0.99) };
  }
}

class Turns {
  // A paced table makes `headStart` moves at once, calls `onPaced`, and from then on makes one for each beat.
  constructor(tally, headStart = Infinity) {
    this.tally = tally;
    this.allowed = headStart;
    this.moves = 0;
    this.onPaced = null;
    this.unseated = 0;
    this.offers = [];
    this.sentAt = 0;
  }

  expectSeats(count) {
    this.unseated = count;
    this.offers = [];
    this.sentAt = 0;
  }

  seated() {
    this.unseated--;
    this.release();
  }

  // A seat has learnt that it may move, and `send` makes the move.
  offer(send) {
    if (this.sentAt) this.tally.waits.push(performance.now() - this.sentAt);
    this.sentAt = 0;
    this.offers.push(send);
    this.release();
  }

  accepted() {
    this.moves++;
    this.tally.moves++;
  }

  beat() {
    if (this.allowed > 0) return;
    this.allowed = 1;
    this.release();
  }

  release() {
    while (!this.unseated && this.offers.length) {
      if (!this.allowed) return this.onPaced?.();
      this.allowed--;
      this.sentAt = performance.now();
      this.offers.shift()();
    }
  }
}

// Gives each table a beat every `seconds`, at a random phase of its own, however slowly the server answers.
class Metronome {
  constructor(tables, seconds) {
    this.tables = tables;
    this.seconds = seconds;
    const phases = Float64Array.from(tables, () => Math.random()).sort();
    let [position, next, last] = [0, 0, performance.now()];
    setInterval(() => {
      const now = performance.now();
      position += (now - last) / 1e3 / this.seconds;
      last = now;
      for (; Math.floor(next / tables.length) + phases[next % tables.length] <= position; next++) {
        tables[next % tables.length].beat();
      }
    }, 1);
  }

  // Resolves once every table is in play and waits for a beat.
  async stop() {
    this.seconds = Infinity;
    while (!this.tables.every((turns) => turns.offers.length && !turns.unseated)) await sleep(10);
  }
}

module.exports = { Metronome, Tally, Turns };
