// The printed board: its settings, and its PDF.
import { useState } from "preact/hooks";

import type { Board } from "../api/setup";
import { type Choice, NumberField, SelectField, TextField } from "../widgets/controls";

const USUAL: Board = { squares: "5x7", square_size: 0.2, marker_size: 0.15, dictionary: "DICT_4X4_50" };
const PAPERS: Choice[] = [
  ["a4", "A4"],
  ["letter", "Letter"],
  ["a3", "A3"],
  ["whole", "One page, for a print shop"],
];

type Draft = ReturnType<typeof useBoard>;

const scaled = (board: Board, square_size: number): Board => ({
  ...board,
  square_size,
  marker_size: Number(((square_size * board.marker_size) / board.square_size).toPrecision(4)),
});

// What is typed goes before the board that was last used. The marker follows the square until it is typed too.
export function useBoard(last = USUAL) {
  const [typed, setTyped] = useState<Partial<Record<keyof Board, string>>>({});
  const sized = typed.square_size ? scaled(last, Number(typed.square_size)) : last;
  const board: Board = {
    squares: (typed.squares ?? last.squares).trim(),
    square_size: sized.square_size,
    marker_size: typed.marker_size ? Number(typed.marker_size) : sized.marker_size,
    dictionary: (typed.dictionary ?? last.dictionary).trim(),
  };
  const bind = (key: keyof Board) => ({
    value: typed[key] ?? String(board[key]),
    onValue: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  return { board, bind };
}

// The same pattern, small enough for one sheet of A4 or Letter.
export function onOneSheet(board: Board) {
  const sides = board.squares.split("x").map(Number);
  const millimetres = Math.floor(Math.min(175 / Math.min(...sides), 245 / Math.max(...sides)));
  return millimetres > 0 ? scaled(board, millimetres / 1000) : board;
}

export const SquareField = ({ draft, hint }: { draft: Draft; hint?: string }) => (
  <NumberField label="Side of a square in metres" hint={hint} min={0.001} {...draft.bind("square_size")} />
);

interface Props {
  draft: Draft;
  // What the link prints.
  print: Board;
  title: string;
  hasSquare?: boolean;
}

export function BoardSettings({ draft, print, title, hasSquare }: Props) {
  const [paper, setPaper] = useState("a4");
  const query = new URLSearchParams(Object.entries({ ...print, paper }).map(([key, value]) => [key, String(value)]));
  return (
    <>
      <a href={`/api/board.pdf?${query}`} target="_blank">
        {title}
      </a>
      <details>
        <summary>Board settings</summary>
        <div class="stack">
          <TextField label="Squares" hint="Columns x rows, as printed on the board." {...draft.bind("squares")} />
          {hasSquare && <SquareField draft={draft} />}
          <NumberField label="Side of a marker in metres" min={0.001} {...draft.bind("marker_size")} />
          <TextField label="Dictionary" {...draft.bind("dictionary")} />
          <SelectField label="Paper" value={paper} onValue={setPaper} choices={PAPERS} />
        </div>
      </details>
    </>
  );
}
