export type Outcome = "win" | "draw" | "loss" | "unknown";
export type Side = "white" | "black";
/** By key, as in `{ flying: false, "no-progress": 100 }`. */
export type Rules = Record<string, string | number | boolean>;

/**
 * The address of a folder of tables or of a pack on a static server, or a function that gives the bytes of a
 * file of that folder, or null if there is no such file. In place of the whole file it may give a piece that has
 * the bytes from `start` up to `end`, or up to the file's end if that comes first.
 */
export type TableSource = string | URL | ((name: string, start: number, end: number) => Bytes | Promise<Bytes>);
export type Bytes = Uint8Array | ArrayBuffer | Piece | null | undefined;

/** A part of a file. */
export interface Piece {
  /** That of the whole file. */
  size: number;
  /** Where `bytes` begin in it. */
  offset: number;
  bytes: Uint8Array;
}

export interface Options {
  /** A built-in variant, or the name of `variantFile`. The default is `standard`. */
  variant?: string;
  /** The text of a variant file. */
  variantFile?: string;
  rules?: Rules;
  /** Without it there are only the embedded endgames. */
  tables?: TableSource;
  /** The bytes of `morris.wasm`, where it cannot be loaded from beside this module. */
  wasm?: BufferSource;
}

/** How the game came from the position. */
export interface Line {
  moves?: string | string[];
  /** The plies since the last placement or capture, before the moves. */
  clock?: number;
}

export interface SearchOptions extends Line {
  /** 1 to 8. The answer of `perfect` has only `move` and `perfect`. */
  level?: number | "perfect";
  depth?: number;
  /** 500 unless given, and at most 2,000. */
  time_ms?: number;
  seed?: number;
}

export interface Parameters {
  variant?: string;
  rules?: Rules;
  [name: string]: unknown;
}

/** A request of the HTTP API, with its parameters as pairs. */
export interface Call {
  topic: string;
  variant?: string;
  query: string[][];
  body?: string;
}

/** Under the rules in force, which include the move limit and repetition. */
export interface Value {
  value: Outcome;
  plies: number | null;
}

/** Valued for the side that makes it, counting its ply. */
export interface Move extends Value {
  move: string;
  /** Only under a move limit: the value in the ordinary tables. */
  unlimited?: Value;
  limited: Value | null;
}

export interface Probe extends Value {
  position: string;
  /** Only under a move limit: the value in the ordinary tables. */
  unlimited?: Value;
  limited: Value | null;
  clock: number;
  limit: number | null;
  /** Best first. */
  moves: Move[];
}

export interface Analysis extends Probe {
  side: Side;
  men: Record<Side, string[]>;
  hands: Record<Side, number>;
  ending: { text: string; winner: Side | null } | null;
  /** The move that the swing ban bars, if there is one. */
  banned?: { from: string; to: string; reason: string };
  /** A removal from a full board has neither `from` nor `to`. */
  moves: (Move & { from: string | null; to: string | null; captures: string[]; hand_captures?: number })[];
}

export interface Search extends Value {
  move: string | null;
  score: number;
  depth: number;
  nodes: number;
  pv: string[];
}

/** What is said of a move. Only a mistake has a better line, a refutation and a reason. */
export interface Lesson {
  mistake: boolean;
  better: string[];
  refutation: string[];
  reason: { kind: string; text: string; points: string[] } | null;
}

export interface ReviewedPly extends Lesson {
  move: string;
  side: Side;
  before: Outcome;
  after: Outcome;
  /** The engine's verdict, where no table covers the move. Scores are in hundredths of a man. */
  estimate: (Lesson & { before: number; after: number }) | null;
}

export interface Review {
  error: string | null;
  plies: ReviewedPly[];
}

/** `status` is as in the HTTP API: 400 for bad input, and 404 where a needed table is missing. */
export class MorrisError extends Error {
  constructor(message: string, status: number);
  status: number;
}

/** A table's file is damaged. The next question fetches it again. */
export class CorruptTableError extends MorrisError {
  file: string;
}

/** A game with its tables. Answers are those of docs/reference/api.md. A failed download rejects, and can be tried again. */
export class Morris {
  private constructor();
  static open(options?: Options): Promise<Morris>;
  /** The value for the side to move. */
  value(position?: string, line?: Line): Promise<Value>;
  /** That value, and those of all legal moves. */
  probe(position?: string, line?: Line): Promise<Probe>;
  /** The same with all that a board shows. */
  analyse(position?: string, line?: Line): Promise<Analysis>;
  /** The move of the engine or of the perfect player. It holds its thread while it thinks. */
  search(position?: string, options?: SearchOptions): Promise<Search>;
  svg(position?: string, line?: Line): Promise<string>;
  /** A verdict on each move of one of the games in a text. */
  review(records: string, game?: number): Promise<Review>;
  /** Any request of the API but those about builds. */
  ask(topic: string, parameters?: Parameters, body?: string): Promise<unknown>;
  /** The same, with the answer as text. The signal ends it between two fetches. */
  send(call: Call, signal?: AbortSignal): Promise<string>;
  /** Looks again for files that were missing, or that have changed. */
  refresh(): void;
}
