// What the server sends. `src/describe.rs` says how pieces and moves are written.

export type Side = "b" | "w";
export type Ending = { result: Side | "draw" | "truncated"; reason: string };
export type Participant = { name: string; id?: string };

/** A game in funjin's own format. */
export type GameRecord = {
  format: number;
  game: string;
  rules?: string[];
  definition?: string;
  start: string;
  moves: string[];
  ending?: Ending | null;
  black?: Participant;
  white?: Participant;
  note?: string;
};

export type Kind = {
  id: string;
  name: string;
  kanji: string;
  worth: number;
  royal: boolean;
  promotes_to: number | null;
  chart: { rows: string[]; key: [sign: string, meaning: string][] };
  /** Sentences about what the chart cannot show. */
  powers: string[];
  /** A sentence about its promotion. */
  promotion: string;
};

export type Rules = {
  title: string;
  files: number;
  ranks: number;
  zone: number;
  squares: string[];
  pieces: Kind[];
};

export type Effect = { arrives: number; burns: number[]; sweeps: number[] };
export type MoveTable = { moves: string[]; effects: Record<number, Effect> };
export type Choices = { ending: Ending | null; legal: MoveTable; waiting: MoveTable | null };

export type Preference = {
  move: string;
  share: number | null;
  /** In a review, the mover's expected score after the move. */
  chance?: number | null;
  lead?: number | null;
  mate?: number | null;
};
/** `chance` is Black's expected score. */
export type Opinion = { chance: number | null; moves: Preference[] };

/** `chance` is the mover's expected score before the move, and `cost` how much of it the move gave away. */
export type ReviewedMove = { chance: number; cost: number; mark: "?!" | "?" | "??" | null; better: string | null };
/** By ply. A review goes back from the end, and has yet to reach the first `remaining` moves. */
export type Review = { opinions: Record<number, Opinion>; moves: ReviewedMoves; remaining: number };
export type ReviewedMoves = (ReviewedMove | null)[];

export type Replay = {
  record: GameRecord;
  board: number[];
  turn: Side;
  effects: Record<number, Effect>;
  opinions: Record<number, Opinion>;
  /** Whether the opinions' chances are calibrated to real results. */
  is_calibrated: boolean;
};
/** `formats` are those in which it can be downloaded. */
export type OpenGame = { rules: Rules; replay: Replay; formats?: string[] };

export type PlayerEntry = { id: string; name: string; is_network: boolean; run?: string | null };
export type Level = { sims: number; depth: number };
export type PlayerList = { players: PlayerEntry[]; levels: Level[] };

export type GameEntry = {
  id: string;
  title: string;
  files: number;
  ranks: number;
  board: number[];
  record: GameRecord;
  options: [name: string, about: string][];
};
export type Item = {
  path: string;
  kind: "run" | "tournament" | "checkpoint" | "records" | "game-file";
  game?: string;
  fault?: string;
};
export type Library = { games: GameEntry[]; items: Item[] };

export type GameSummary = { black: number; white: number; ending: Ending | null; plies: number };
export type GameIndex = {
  game: string;
  players: Participant[];
  games: GameSummary[];
  has_more: boolean;
  is_cut_short: boolean;
};

export type Standing = {
  name: string;
  id: string;
  elo: number;
  elo_low: number;
  elo_high: number;
  anchor: string;
  bounded: boolean;
  games: number;
  points: number;
  total_cpu_seconds?: number | null;
};
export type Pairing = {
  a: string;
  b: string;
  wins: number;
  draws: number;
  losses: number;
  truncated: number;
  adjudicated: number;
  duplicates: number;
  score: number;
  score_low: number;
  score_high: number;
};
export type Standings = {
  players: Standing[];
  pairings: Pairing[];
  sprt: { elo0: number; elo1: number; llr: number; verdict: "H0" | "H1" | null } | null;
  /** The games of its schedule, if the folder says. */
  total_games?: number | null;
};

export type Estimate = { value: number; low: number; high: number };
export type Metrics = {
  generation: number;
  total_cpu_seconds?: number;
  total_games?: number;
  evaluation?: Record<string, { score: Estimate; elo: Estimate | null }>;
  elo?: number;
  elo_low?: number;
  elo_high?: number;
};
export type Run = {
  latest: Metrics | null;
  evaluated: Metrics[];
  evaluation_every: number | null;
  checkpoints: [generation: number, path: string][];
  games: string[];
};

// What the page makes of it.

export type Victim = { square: number; piece: number };
export type Move = {
  text: string;
  /** The origin, the squares captured in passing, and the destination. Empty for a pass. */
  path: number[];
  mover: number;
  /** The piece as it arrives; 0 if it is burned. */
  arrives: number;
  captures: Victim[];
  burns: Victim[];
  /** The pieces that it passes and removes, of either side. */
  sweeps: Victim[];
};

/** A file of games: on the server, dropped on the page, or inside a report. */
export type GameFile = {
  name: string;
  /** The parameters by which a link names it. */
  address: Record<string, string>;
  index(): Promise<GameIndex>;
  game(number: number): Promise<OpenGame>;
};

/** One showing of a view. Its signal fires when the user goes elsewhere. */
export type Visit = { params: URLSearchParams; signal: AbortSignal };
/** `game` is the one on the board, if there is a board. */
export type Screen = { title: string; nodes: Node[]; game?: GameRecord };

/** What an entry of the browser's history holds, beside its address. */
export type HistoryState = {
  /** A game that is in no file. */
  record?: GameRecord;
  /** A game in play that was left for this page. */
  suspended?: { game: string; address: string; record?: GameRecord };
};

/** Somebody's view of a whole game. */
export type Assessment = {
  /** Whose it is, in words. */
  source: string;
  /** Black's expected score by ply, where it is known. */
  chances: (number | null | undefined)[];
  opinions: Record<number, Opinion | undefined>;
  moves: ReviewedMoves;
};
