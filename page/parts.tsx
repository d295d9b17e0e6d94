import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FunctionStatus } from "../src/contract/page.js";
import { useShortcuts } from "./keys.js";

/** Each status has a sign as well as a colour. */
export const STATUSES: Record<FunctionStatus, { sign: string; label: string }> = {
  passing: { sign: "✓", label: "passing" },
  failing: { sign: "✕", label: "failing" },
  accepted: { sign: "≠", label: "different on purpose" },
  unproven: { sign: "?", label: "only in cases that fail for another cause" },
  called: { sign: "✓", label: "called" },
  unasked: { sign: "", label: "never asked" },
};

export const number = (value: number): string => value.toLocaleString("en");

/** Rounded down, so that 100% means all. */
export const percent = (part: number, whole: number): string => `${whole && Math.floor((100 * part) / whole)}%`;

export function Sign({ status }: { status: FunctionStatus }): JSX.Element {
  return (
    <span class={`sign ${status}`} role="img" aria-label={STATUSES[status].label}>
      {STATUSES[status].sign}
    </span>
  );
}

export function Masthead({ suite, children }: { suite: string; children: ComponentChildren }): JSX.Element {
  return (
    <header class="masthead">
      <a class="brand" href="#">
        dos-oracle
      </a>
      <span class="suite">{suite}</span>
      <span class="about">{children}</span>
    </header>
  );
}

interface CardProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Bar({ parts }: { parts: Partial<Record<FunctionStatus, number>> }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      {Object.entries(parts).map(([status, count]) => count > 0 && <i class={status} style={{ flexGrow: count }} />)}
    </span>
  );
}

/** The title of a view that has replaced another. It takes the focus, as a new page would. */
export function ViewTitle({ children }: { children: string }): JSX.Element {
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    title.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [children]);
  return (
    <h1 ref={title} tabIndex={-1}>
      {children}
    </h1>
  );
}

interface SearchProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
}

export function Search({ label, value = "", onChange }: SearchProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => field.current?.focus() });
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={`${label}  ( / )`}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** Text as it is. It scrolls sideways, so it can take the focus. */
export function Code({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <pre class="code" tabIndex={0} role="group" aria-label={label}>
      <code>{children}</code>
    </pre>
  );
}
