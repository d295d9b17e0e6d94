import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { PARTS_HEADER } from "../../src/contract/parts.js";

export interface Balancer {
  url: string;
  /** Each request that has passed. */
  seen: { path?: string; parts?: string; body: string }[];
  close(): void;
}

/** A load balancer on loopback that gives each request to the next of these servers. */
export async function roundRobin(urls: string[]): Promise<Balancer> {
  const seen: Balancer["seen"] = [];
  const server = createServer(async (incoming, outgoing) => {
    const { url: path, method, headers } = incoming;
    const body = await text(incoming);
    const turn = seen.push({ path, parts: headers[PARTS_HEADER]?.toString(), body }) % urls.length;
    request(`${urls[turn]}${path}`, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    )
      .on("error", () => outgoing.destroy())
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, close: () => void server.close() };
}
