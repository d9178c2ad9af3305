// Plays one paizhuo table after another.

const { Pool, requestText } = require("./connections");

const any = (options) => options[Math.floor(Math.random() * options.length)];

// Plays come weakest first. The first seat bids 3, so the bidding is one move.
const lowestSingle = (options) =>
  options.find((option) => option.kind === "single" || option.points === 3) ??
  options.find((option) => option.type === "pass");

const WORKLOADS = {
  lowest: { game: "doudizhu", seats: 3, choose: lowestSingle },
  random: { game: "doudizhu", seats: 3, choose: any },
  mahjong: { game: "mahjong", seats: 4, choose: any },
};

const SHARED_CONNECTIONS = 400;
let sharedPool;

class PaizhuoPlayers {
  constructor(plan, turns) {
    this.plan = plan;
    this.turns = turns;
    this.workload = WORKLOADS[plan.workload];
    // Thousands of paced tables must stay within the open-file limit even when the server falls behind.
    this.requests = plan.sharedRequests
      ? (sharedPool ??= new Pool(plan.port, SHARED_CONNECTIONS))
      : new Pool(plan.port, plan.interval ? 1 : Infinity);
    this.lobby = plan.lobbyPort === plan.port ? this.requests : new Pool(plan.lobbyPort);
    this.feeds = new Pool(plan.port);
    this.path = "";
  }

  async playTable() {
    const { id } = await this.lobby.call("POST", "/v1/tables", null, { game: this.workload.game, pace: "instant" });
    this.path = `/v1/tables/${id}`;
    const seats = [];
    for (let seat = 0; seat < this.workload.seats; seat++) {
      seats.push(await this.requests.call("POST", `${this.path}/seats`, null, { name: `player ${seat}` }));
    }
    this.turns.expectSeats(seats.length);
    await Promise.all(seats.map((seat) => (this.plan.feed === "poll" ? this.poll(seat) : this.stream(seat))));
    if (this.plan.reconnect) this.feeds.close();
  }

  stream(seat) {
    let unread = "";
    let ended = false;
    const read = (chunk) => {
      unread += chunk;
      let start = 0;
      for (let end; (end = unread.indexOf("\n\n", start)) >= 0; start = end + 2) {
        const name = unread.indexOf("event: ", start) + 7;
        if (name < 7 || name > end) continue;
        const data = () => JSON.parse(unread.slice(unread.indexOf("data: ", name) + 6, end));
        if (unread.startsWith("hint\n", name)) this.answer(seat, data());
        else if (unread.startsWith("end\n", name)) ended = true;
        else if (unread.startsWith("snapshot\n", name)) this.sitDown(seat, data().table);
      }
      unread = unread.slice(start);
    };
    return new Promise((resolve, reject) => {
      const done = (status, body) => (ended ? resolve() : reject(new Error(`A stream ended early: ${status} ${body}`)));
      this.feeds.send(requestText("GET", seat.streamUrl), done, read);
    });
  }

  async poll(seat) {
    const table = await this.feeds.call("GET", this.path, seat.token);
    this.sitDown(seat, table);
    for (let after = table.lastEventId; ; ) {
      const { events } = await this.feeds.call("GET", `${this.path}/events?after=${after}&waitSeconds=30`, seat.token);
      for (const event of events) {
        if (event.type === "end") return;
        if (event.type === "hint") this.answer(seat, event);
        after = event.id;
      }
    }
  }

  sitDown(seat, table) {
    if (table.hint) this.answer(seat, table.hint);
    this.turns.seated();
  }

  answer(seat, hint) {
    const action = JSON.stringify({ hintId: hint.id, ...this.workload.choose(hint.options) });
    const request = requestText("POST", `${this.path}/actions`, seat.token, action);
    this.turns.offer(() => this.requests.send(request, (status, body) => this.check(status, body)));
  }

  check(status, body) {
    if (status === 204) return this.turns.accepted();
    // In Mahjong, another seat's higher claim closes a hint.
    const outranked = this.workload.game === "mahjong" && body.includes('"hint_closed"');
    if (!outranked) throw new Error(`An action was refused: ${status} ${body}`);
  }
}

module.exports = PaizhuoPlayers;
