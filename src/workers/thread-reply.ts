import { OracleError, type ErrorBody } from "../contract/errors.js";
import { buffersOf, pack, unpack, type Packed } from "./slices.js";

/** What a thread sends back. An error goes as data, which keeps its code. */
export type ThreadReply<Result> = { result: Packed<Result> } | { error: ErrorBody };

/** In a thread: does the work, and gives what to send back. */
export async function replyWith<Result>(work: () => Promise<Result>): Promise<ThreadReply<Result>> {
  try {
    return { result: await pack(await work()) };
  } catch (error) {
    return { error: OracleError.from(error).toJSON() };
  }
}

/** For the transfer list of the message that carries a reply. */
export function transferablesOf(reply: ThreadReply<unknown>): ArrayBuffer[] {
  return "result" in reply ? buffersOf(reply.result) : [];
}

export async function readReply<Result>(reply: ThreadReply<Result>, signal?: AbortSignal): Promise<Result> {
  if ("error" in reply) throw OracleError.fromJSON(reply.error);
  return unpack(reply.result, signal);
}
