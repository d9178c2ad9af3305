// Singles-only Doudizhu on boardgame.io, as cheap as it can be made: `node server.js [POSTGRESQL_URL] PORT`.
// A card is a number from 0 to 53. There are no combinations, hints, scores, clocks or undo history.

const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");
const { original } = require("immer");

const DECK = Array.from({ length: 54 }, (_, card) => card);
const rank = (card) => (card < 52 ? card >> 2 : card - 39);
const sorted = (cards) => cards.sort((a, b) => a - b);

const doudizhu = {
  name: "doudizhu",
  disableUndo: true,

  setup({ random }) {
    const deck = random.Shuffle(DECK);
    const hands = [0, 17, 34].map((start) => sorted(deck.slice(start, start + 17)));
    return { hands, bottom: deck.slice(51), landlord: null, toBeat: null, passes: 0 };
  },

  // Quicker than calling `events.endTurn` and `events.endGame` from the moves.
  turn: { maxMoves: 1 },
  endIf: ({ G, ctx }) => (G.hands.some((hand) => !hand.length) ? { winner: ctx.currentPlayer } : undefined),

  moves: {
    bid: {
      noLimit: true,
      move({ G, playerID }) {
        if (G.landlord !== null) return INVALID_MOVE;
        G.landlord = playerID;
        G.hands[playerID] = sorted([...G.hands[playerID], ...G.bottom]);
      },
    },
    // These two return the next state, which is quicker than changing Immer's draft.
    play({ G: draft, playerID }, card) {
      const G = original(draft);
      const hand = G.hands[playerID];
      if (!hand.includes(card) || (G.toBeat !== null && rank(card) <= rank(G.toBeat))) return INVALID_MOVE;
      return { ...G, hands: G.hands.with(playerID, hand.toSpliced(hand.indexOf(card), 1)), toBeat: card, passes: 0 };
    },
    pass({ G: draft }) {
      const G = original(draft);
      if (G.toBeat === null) return INVALID_MOVE;
      return G.passes ? { ...G, toBeat: null, passes: 0 } : { ...G, passes: 1 };
    },
  },

  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID],
    handSizes: G.hands.map((hand) => hand.length),
    bottom: G.landlord === null ? null : G.bottom,
    landlord: G.landlord,
    toBeat: G.toBeat,
  }),
};

const [port, databaseUrl] = process.argv.slice(2).reverse();
const db = databaseUrl && new (require("bgio-postgres").PostgresStore)(databaseUrl, { logging: false });
Server({ games: [doudizhu], origins: [Origins.LOCALHOST], db })
  .run({ port: { host: "127.0.0.1", port: Number(port) } })
  // As long as paizhuo's. Node's 5 s would close the lobby's connections between rounds.
  .then(({ appServer }) => (appServer.keepAliveTimeout = 75_000));
