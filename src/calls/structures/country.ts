import { shifted, type Member } from "./member.js";

export const COUNTRY_INFO: Member[] = [
  { name: "date_format", offset: 0, bytes: 2 },
  { name: "currency", offset: 2, bytes: 5, kind: "asciiz" },
  { name: "separators", offset: 7, bytes: 8, kind: "text" },
  { name: "formats", offset: 0x0f, bytes: 3, kind: "text" },
  { name: "list_separator", offset: 0x16, bytes: 2, kind: "asciiz" },
];

export const EXTENDED_COUNTRY_INFO: Member[] = [
  { name: "table_length", offset: 1, bytes: 2 },
  { name: "country_and_code_page", offset: 3, bytes: 4 },
  ...shifted(COUNTRY_INFO, 7),
];
