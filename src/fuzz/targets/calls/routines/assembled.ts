// "npm run interpreter" writes this file. A test assembles the sources again, and compares.

export const ASSEMBLED: unknown = [];
