import { decodeCp437 } from "../../support/text.js";

/** On the screen, control codes are pictures. */
const PICTURES = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const DELETE = 0x7f;

export function decodeScreenRow(codes: Uint8Array): string {
  const shown = [...decodeCp437(codes)].map((character, column) => {
    const code = codes[column] ?? 0;
    return code === DELETE ? "⌂" : (PICTURES[code] ?? character);
  });
  return shown.join("").replace(/ +$/, "");
}
