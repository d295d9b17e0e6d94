import { useEffect, useState } from "preact/hooks";
import type { PageData } from "../src/contract/page.js";

export function readData(): PageData {
  return JSON.parse(textOf("data")) as PageData;
}

/** One of the page's packs. It is undefined until it has been unpacked. */
export function usePack<Pack>(index: number): Pack | undefined {
  const [unpacked, setUnpacked] = useState<{ index: number; pack: Pack }>();
  useEffect(() => {
    let isWanted = true;
    void unpack(index).then((pack) => isWanted && setUnpacked({ index, pack: pack as Pack }));
    return () => void (isWanted = false);
  }, [index]);
  return unpacked?.index === index ? unpacked.pack : undefined;
}

function unpack(index: number): Promise<unknown> {
  const bytes = Uint8Array.from(atob(textOf(`pack-${index}`)), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body!.pipeThrough(new DecompressionStream("gzip"))).json();
}

function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}
