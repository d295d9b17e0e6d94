const NAMES_SHOWN = 10;

/** A heading, a message below it, and a diff below that. */
export function formatFinding(title: string, { message, diff }: { message: string; diff?: string }): string {
  return [title, indent(message, 2), ...(diff ? [indent(diff, 4)] : [])].join("\n");
}

export function listNames(names: string[], limit = NAMES_SHOWN): string {
  return names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${names.length - limit} more` : "");
}

export function indent(text: string, width: number): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(width));
}
