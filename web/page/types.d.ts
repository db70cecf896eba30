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
  chart: { rows: string[]; key: [sign: string, meaning: string][]; notes: string[] };
};

export type Rules = {
  title: string;
  files: number;
  ranks: number;
  zone: number;
  squares: string[];
  pieces: Kind[];
  has_kif: boolean;
};

export type Effect = { arrives: number; burns: number[] };
export type MoveTable = { moves: string[]; effects: Record<number, Effect> };
export type Choices = { ending: Ending | null; legal: MoveTable; waiting: MoveTable | null };

export type Preference = { move: string; share: number | null; lead?: number | null; mate?: number | null };
/** `chance` is Black's expected score. */
export type Opinion = { chance: number | null; moves: Preference[] };

export type Replay = {
  record: GameRecord;
  board: number[];
  turn: Side;
  effects: Record<number, Effect>;
  opinions: Record<number, Opinion>;
};
export type OpenGame = { rules: Rules; replay: Replay };

export type PlayerEntry = { id: string; name: string; is_network: boolean; run?: string | null };
export type Level = { sims: number; depth: number };
export type Roster = { players: PlayerEntry[]; levels: Level[] };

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
export type GameIndex = { game: string; players: Participant[]; games: GameSummary[]; has_more: boolean };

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
};

export type Metrics = {
  generation: number;
  total_cpu_seconds?: number;
  total_games?: number;
  evaluation?: Record<string, { elo: { value: number; low: number; high: number } | null }>;
};
export type Run = {
  latest: Metrics | null;
  evaluated: Metrics[];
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
};

/** A file of games: on the server, dropped on the page, or inside a report. */
export type Shelf = {
  name: string;
  /** The parameters by which a link names it. */
  address: Record<string, string>;
  index(): Promise<GameIndex>;
  game(number: number): Promise<OpenGame>;
};

/** One showing of a view. Its signal fires when the user goes elsewhere. */
export type Visit = { params: URLSearchParams; signal: AbortSignal };
export type Screen = { title: string; nodes: Node[]; isTable?: boolean };
