import { useLayoutEffect } from "preact/hooks";

/** Keys that work anywhere on the page but in a field. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      const action = actions[event.key];
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

/** Has the arrow keys, Home and End move the focus among the elements inside that match `selector`. */
export function arrowKeys(selector: string): (event: KeyboardEvent) => void {
  return (event) => {
    const items = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)];
    const at = items.indexOf(event.target as HTMLElement);
    const isField = event.target instanceof HTMLInputElement;
    const moves: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      ...(!isField && { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 }),
    };
    const next = items[moves[event.key] ?? -1];
    if (at < 0 || !next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
  };
}
