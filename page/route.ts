import { useLayoutEffect, useState } from "preact/hooks";

/** What the page shows. It is the address's fragment, so every view has a link. */
export type Route = Partial<
  Record<"case" | "search" | "status" | "cause" | "function" | "folder" | "file" | "line", string>
>;

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function linkTo(route: Route): string {
  const given = Object.entries(route).filter(([, value]) => value);
  // An empty fragment would scroll to the top.
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/") || "all"}`;
}

export function go(route: Route): void {
  location.hash = linkTo(route);
}

/** Changes the view without a new step for the browser's Back button. */
export function replace(route: Route): void {
  history.replaceState(undefined, "", linkTo(route));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
