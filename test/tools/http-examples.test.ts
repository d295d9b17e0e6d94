import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { codeBlocks } from "../docs/service-pages.js";
import { serve } from "../http/serving.js";
import { scratchFolder } from "../support/scratch.js";

const { url, close } = await serve();
afterAll(close);

test("the curl commands of http.md answer", async () => {
  const cwd = scratchFolder({ "probe.asm": '%include "probe.inc"\nshow_paths "IN.TXT"\n', "in.txt": "" });
  await execa("tar", ["-czf", "files.tgz", "in.txt"], { cwd });
  const commands = codeBlocks("http.md", "sh", url).filter((block) => block.startsWith("curl"));
  const [json, form] = await Promise.all(commands.map((command) => execa("sh", ["-c", command], { cwd })));
  expect(JSON.parse(json?.stdout ?? "").output).toBe("hello\n");
  expect(form?.stdout.trim()).toBe("IN.TXT is a file");
});

test("the Python example of http.md prints the exit code", async () => {
  const cwd = scratchFolder({ "example.py": codeBlocks("http.md", "python", url).join("") });
  expect((await execa("python3", ["example.py"], { cwd })).stdout).toBe("2");
});
