// Plays one boardgame.io match after another: its lobby API, then socket.io over WebSocket as its own client speaks it.

const { Pool, TextSocket } = require("./connections");

const GAME = "doudizhu";
const EVENT = `42/${GAME},`;
const SEATS = ["0", "1", "2"];

function lowestSingle({ landlord, hand, toBeat }) {
  if (landlord === null) return { type: "bid", args: [3] };
  const card = hand.find((held) => toBeat === null || rank(held) > rank(toBeat));
  return card === undefined ? { type: "pass", args: [] } : { type: "play", args: [card] };
}

const rank = (card) => (card < 52 ? card >> 2 : card - 39);

class Player {
  constructor(port, playerID, turns) {
    this.port = port;
    this.playerID = playerID;
    this.turns = turns;
    this.myTurn = `"currentPlayer":"${playerID}"`;
    this.socket = this.matchID = this.credentials = this.onOver = null;
    this.moved = false;
  }

  play(matchID, credentials) {
    this.matchID = matchID;
    this.credentials = credentials;
    if (this.socket) this.sync();
    else this.socket = new TextSocket(this.port, "/socket.io/?EIO=4&transport=websocket", (text) => this.read(text));
    return new Promise((resolve) => (this.onOver = resolve));
  }

  close() {
    this.socket.close();
    this.socket = null;
  }

  sync() {
    this.emit("sync", this.matchID, this.playerID, this.credentials, SEATS.length);
  }

  emit(...message) {
    this.socket.send(EVENT + JSON.stringify(message));
  }

  read(text) {
    if (text.startsWith('["update"', EVENT.length)) {
      if (this.moved) this.turns.accepted();
      this.moved = false;
      if (text.includes('"gameover"')) this.onOver();
      else if (text.includes(this.myTurn)) this.answer(JSON.parse(text.slice(EVENT.length))[2]);
    } else if (text.startsWith('["sync"', EVENT.length)) {
      const { state } = JSON.parse(text.slice(EVENT.length))[2];
      if (state.ctx.currentPlayer === this.playerID) this.answer(state);
      this.turns.seated();
    } else if (text === "2") this.socket.send("3");
    else if (text.startsWith("0")) this.socket.send(`40/${GAME},`);
    else if (text.startsWith("40")) this.sync();
  }

  answer(state) {
    const payload = { ...lowestSingle(state.G), playerID: this.playerID, credentials: this.credentials };
    this.turns.offer(() => {
      this.moved = true;
      this.emit("update", { type: "MAKE_MOVE", payload }, state._stateID, this.matchID, this.playerID);
    });
  }
}

class BoardgamePlayers {
  constructor(plan, turns) {
    this.plan = plan;
    this.turns = turns;
    this.lobby = new Pool(plan.port);
    this.players = SEATS.map((playerID) => new Player(plan.port, playerID, turns));
  }

  async playTable() {
    const { matchID } = await this.lobby.call("POST", `/games/${GAME}/create`, null, { numPlayers: SEATS.length });
    const credentials = [];
    for (const playerID of SEATS) {
      const request = { playerID, playerName: `player ${playerID}` };
      credentials.push((await this.lobby.call("POST", `/games/${GAME}/${matchID}/join`, null, request)).playerCredentials);
    }
    this.turns.expectSeats(SEATS.length);
    await Promise.all(this.players.map((player, seat) => player.play(matchID, credentials[seat])));
    if (this.plan.reconnect) for (const player of this.players) player.close();
  }
}

module.exports = BoardgamePlayers;
